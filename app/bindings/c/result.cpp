#include "result.h"

#include "base/text.h"
#include "errors.h"
#include "pipeline/export/result_files.h"

using namespace spectau;

namespace {

template <typename T>
const T* itemOf(const spectau_result* result, std::vector<T> spectau_result::*list, std::size_t index)
{
    return result && index < (result->*list).size() ? &(result->*list)[index] : nullptr;
}

spectau_fact plainFact(const SummaryField& field)
{
    if (const auto* text = std::get_if<std::string>(&field.value))
        return {field.key.c_str(), SPECTAU_TEXT, missingValue, text->c_str()};
    if (const auto* truth = std::get_if<bool>(&field.value))
        return {field.key.c_str(), SPECTAU_TRUTH, *truth ? 1.0 : 0.0, nullptr};
    if (const auto* whole = std::get_if<std::int64_t>(&field.value))
        return {field.key.c_str(), SPECTAU_WHOLE, double(*whole), nullptr};
    return {field.key.c_str(), SPECTAU_REAL, std::get<double>(field.value), nullptr};
}

} // namespace

spectau_result::spectau_result(pipeline::AnalysisRecord computed, const capi::Wording& wording)
    : record(std::move(computed)), json(pipeline::jsonOf(record))
{
    record.forgetValues();
    Result& result = record.result;
    std::ranges::transform(result.summary, std::back_inserter(fields), plainFact);
    for (const Message& warning : result.warnings)
        warnings.push_back(wording.textOf(warning));
    for (const Message& assumption : record.input.assumptions)
        assumptions.push_back(wording.textOf(assumption));
    for (const ResultTable& shown : result.tables)
        addTable(shown);
    for (ResultArray& array : result.arrays) {
        // A result's array may be a view of the input.
        const std::vector<double>& values = m_numbers.emplace_back(array.values.toVector());
        array.values = array.values.type() == ValueType::F32
                           ? Array(std::vector<float>(values.begin(), values.end()), array.values.shape())
                           : Array(SharedSpan<const double>(values, nullptr), array.values.shape());
        arrays.push_back({array.name.c_str(), array.values.shape().size(), array.values.shape().data(), values.data()});
    }
}

spectau_column spectau_result::columnOf(const std::string& name, const Labels& labels, bool mayBeNumbers)
{
    std::vector<double> numbers;
    for (std::size_t i = 0; mayBeNumbers && i < labels.size(); ++i) {
        const std::string label = labels[i];
        mayBeNumbers = !label.empty() && label.size() < 16 && std::ranges::all_of(label, isDigit) &&
                       (label[0] != '0' || label.size() == 1);
        numbers.push_back(double(toInteger(label).value_or(0)));
    }
    if (mayBeNumbers && !numbers.empty())
        return {name.c_str(), SPECTAU_WHOLE, m_numbers.emplace_back(std::move(numbers)).data(), nullptr};
    std::vector<const char*>& pointers = m_pointers.emplace_back();
    pointers.reserve(labels.size() + 1);
    for (const std::string& text : m_texts.emplace_back(labels.toVector()))
        pointers.push_back(text.c_str());
    return {name.c_str(), SPECTAU_TEXT, nullptr, pointers.data()};
}

void spectau_result::addTable(const ResultTable& shown)
{
    const Table& table = shown.table;
    const std::size_t rows = table.rows();
    std::vector<spectau_column>& columns = m_columns.emplace_back(1, columnOf(table.idName, table.ids, true));
    std::vector<double>& byColumns = m_numbers.emplace_back(rows * table.columns() + 1);
    table.values.forEachRow({0, rows}, [&](std::size_t i, std::span<double> row) {
        for (std::size_t j = 0; j < row.size(); ++j)
            byColumns[j * rows + i] = row[j];
    });
    for (std::size_t j = 0; j < table.columns(); ++j) {
        const std::string& name = m_names.emplace_back(table.names[j]);
        const auto values = std::span(byColumns).subspan(j * rows, rows);
        const bool isWhole = shown.holdsWholeNumbers &&
                             std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
        columns.push_back({name.c_str(), isWhole ? SPECTAU_WHOLE : SPECTAU_REAL, values.data(), nullptr});
    }
    for (const Annotation& annotation : table.rowAnnotations)
        columns.push_back(columnOf(annotation.name, annotation.values, false));
    tables.push_back({shown.name.c_str(), rows, columns.size(), columns.data()});
}

const spectau_fact* spectau_result_fact(const spectau_result* result, size_t index)
{
    return itemOf(result, &spectau_result::fields, index);
}

const spectau_table* spectau_result_table(const spectau_result* result, size_t index)
{
    return itemOf(result, &spectau_result::tables, index);
}

const spectau_array* spectau_result_array(const spectau_result* result, size_t index)
{
    return itemOf(result, &spectau_result::arrays, index);
}

const char* spectau_result_warning(const spectau_result* result, size_t index)
{
    const std::string* warning = itemOf(result, &spectau_result::warnings, index);
    return warning ? warning->c_str() : nullptr;
}

const char* spectau_result_assumption(const spectau_result* result, size_t index)
{
    const std::string* assumption = itemOf(result, &spectau_result::assumptions, index);
    return assumption ? assumption->c_str() : nullptr;
}

double spectau_result_number(const spectau_result* result, const char* key)
{
    for (std::size_t i = 0; const spectau_fact* field = spectau_result_fact(result, i); ++i)
        if (key && std::string_view(key) == field->key)
            return field->number;
    return missingValue;
}

const double* spectau_result_column(const spectau_result* result, const char* table, const char* column, size_t* rows)
{
    if (rows)
        *rows = 0;
    for (std::size_t i = 0; const spectau_table* each = spectau_result_table(result, i); ++i) {
        for (const spectau_column& found : std::span(each->columns, each->column_count)) {
            if (!table || !column || std::string_view(table) != each->name || std::string_view(column) != found.name)
                continue;
            if (rows && found.numbers)
                *rows = each->row_count;
            return found.numbers;
        }
    }
    return nullptr;
}

const char* spectau_result_json(const spectau_result* result)
{
    return result ? result->json.c_str() : nullptr;
}

spectau_status spectau_result_write(const spectau_result* result, const char* folder)
{
    return capi::statusOf([&] {
        capi::require(result, "result");
        capi::require(folder, "folder");
        pipeline::writeResult(result->record, folder);
    });
}

void spectau_result_free(spectau_result* result)
{
    delete result;
}
