#include "analyses/common/observations.h"

#include "analyses/common/device_survey.h"
#include "base/error.h"
#include "base/text.h"
#include "data/gaps.h"
#include "data/moments.h"

#include <algorithm>
#include <cmath>

namespace spectau {
namespace {

constexpr std::size_t together = 8;

/// Running figures for each column. Counts are doubles so that the loop over a row is one of vectors.
struct ColumnTotals {
    explicit ColumnTotals(std::size_t size) : sums(size), counts(size), lows(size, HUGE_VAL), highs(size, -HUGE_VAL) {}

    SPECTAU_VECTORISED void add(std::span<const double> row)
    {
        for (std::size_t j = 0; j < row.size(); ++j) {
            const double value = row[j] + zeroOrGap(row[j]);
            sums[j] += value == value ? value : 0;
            counts[j] += value == value ? 1 : 0;
            lows[j] = value < lows[j] ? value : lows[j];
            highs[j] = value > highs[j] ? value : highs[j];
        }
    }

    /// Rows of floats, `together` at a time, but for any that are left over. A missing cell makes its column's sum NaN
    /// or infinite.
    SPECTAU_VECTORISED void addComplete(const float* __restrict values, std::size_t rows)
    {
        constexpr std::size_t line = 16;
        const std::size_t width = sums.size();
        std::vector<float> extremes(2 * width, HUGE_VALF);
        float* __restrict low = extremes.data();
        float* __restrict negatedHigh = extremes.data() + width;
        double* __restrict sum = sums.data();
        const auto addColumn = [&](std::size_t j) {
            double total = 0;
            for (std::size_t i = 0; i < together; ++i) {
                const float value = values[i * width + j];
                total += value;
                low[j] = value < low[j] ? value : low[j];
                negatedHigh[j] = -value < negatedHigh[j] ? -value : negatedHigh[j];
            }
            sum[j] += total;
        };
        std::ranges::fill(counts, double(rows - rows % together));
        for (; rows >= together; rows -= together, values += together * width) {
            std::size_t j = 0;
            for (; j + line <= width; j += line) {
                for (std::size_t i = 0; i < together; ++i)
                    __builtin_prefetch(values + together * (width + j) + i * line);
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 1
                for (std::size_t lane = 0; lane < line; ++lane)
                    addColumn(j + lane);
            }
            for (; j < width; ++j)
                addColumn(j);
        }
        std::copy_n(low, width, lows.begin());
        std::transform(negatedHigh, negatedHigh + width, highs.begin(), std::negate());
    }

    void add(const ColumnTotals& other)
    {
        for (std::size_t j = 0; j < sums.size(); ++j) {
            sums[j] += other.sums[j];
            counts[j] += other.counts[j];
            lows[j] = std::min(lows[j], other.lows[j]);
            highs[j] = std::max(highs[j], other.highs[j]);
        }
    }

    std::vector<double> sums, counts, lows, highs;
};

template <typename Totals>
Survey surveyFrom(const Totals& totals, const std::vector<char>& isUsed)
{
    Survey survey;
    survey.rows.reserve(isUsed.size());
    for (std::size_t i = 0; i < isUsed.size(); ++i)
        if (isUsed[i] != 0)
            survey.rows.push_back(i);
    for (std::size_t j = 0; j < totals.counts.size(); ++j) {
        survey.counts.push_back(std::size_t(totals.counts[j]));
        survey.spans.push_back(totals.counts[j] > 0 ? totals.highs[j] - totals.lows[j] : 0);
        // The mean of a constant is that constant, whatever the sum's rounding.
        survey.means.push_back(totals.highs[j] == totals.lows[j] ? totals.lows[j] : totals.sums[j] / totals.counts[j]);
        if (survey.counts[j] > 0) {
            survey.columns.push_back(j);
            survey.hasGaps |= survey.counts[j] < survey.rows.size();
        }
    }
    return survey;
}

} // namespace

void describeOrientation(Describer& describer, Orientation& orientation)
{
    describer
        .add(orientation,
             {"observations", "Compare",
              "Whether each row or each column of a table is one point; in a cube each pixel is"},
             {{"rows", "Rows"}, {"columns", "Columns"}})
        .onlyWith("kind", {"table"});
}

Observations Observations::of(const Dataset& dataset, Orientation orientation)
{
    if (const auto* table = std::get_if<Table>(&dataset)) {
        if (orientation == Orientation::Rows)
            return {table->values, table->ids, table->names, "row", "column"};
        return {table->values.reversedAxes(), table->names, table->ids, "column", "row"};
    }
    if (orientation == Orientation::Columns)
        throw UsageError("--observations columns is for tables; in a cube each pixel is a point");
    const Array& values = std::get<Tensor>(dataset).values;
    return {values, Labels::numbered(values.rows()), Labels::numbered(values.columns()), "pixel", "band"};
}

Survey Survey::of(const Array& values, const Run& run)
{
    const Pieces pieces(run.devices().ownPart(values.rows()), values.columns());
    std::vector<ColumnTotals> parts(pieces.size(), ColumnTotals(values.columns()));
    std::vector<char> isUsed(values.rows());
    pieces.forEach([&](std::size_t piece, Range range) {
        run.throwIfCancelled();
        if (const auto floats = values.packedFloats()) {
            parts[piece].addComplete(floats->data() + range.begin * values.columns(), range.size());
            const bool areComplete =
                std::ranges::all_of(parts[piece].sums, [](double sum) { return std::isfinite(sum); });
            for (std::size_t done = areComplete ? range.size() / together * together : 0; done > 0; --done)
                isUsed[range.begin++] = 1;
            if (!areComplete)
                parts[piece] = ColumnTotals(values.columns());
        }
        values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            parts[piece].add(row);
            isUsed[i] = hasValue(row) ? 1 : 0;
        });
    });
    ColumnTotals totals(values.columns());
    for (const ColumnTotals& part : parts)
        totals.add(part);
    const device::Ranks& ranks = run.devices().ranks();
    ranks.combine(totals.sums);
    ranks.combine(totals.counts);
    ranks.combine(totals.lows, device::Ranks::Combining::Least);
    ranks.combine(totals.highs, device::Ranks::Combining::Most);
    ranks.unite(std::as_writable_bytes(std::span(isUsed)));

    return surveyFrom(totals, isUsed);
}

Survey Survey::onDevices(const Array& values, const Run& run)
{
    const std::optional<ColumnSurvey> found = ColumnSurvey::onDevices(values, run);
    if (!found)
        return of(values, run);
    Survey survey = surveyFrom(*found, found->rowsWithValues(values));
    survey.isOnDevices = true;
    return survey;
}

void warnOfLeftOut(Run& run, const Labels& all, const std::vector<std::size_t>& kept, const std::string& noun,
                   const std::string& reason)
{
    std::vector<std::string> names;
    for (std::size_t i = 0, next = 0; i < all.size(); ++i) {
        if (next < kept.size() && kept[next] == i)
            ++next;
        else
            names.push_back(all[i]);
    }
    if (!names.empty())
        run.tell(done(Phrase::format("Left out {} {}: {}.", pluralise(names.size(), noun), reason, listed(names))));
}

void warnOfRawCounts(const Dataset& dataset, Run& run)
{
    if (const auto* table = std::get_if<Table>(&dataset); table && !table->bands && ValueScale::of(table->values).isRaw)
        run.warn("The values look like counts or raw intensities, so the few largest will decide the result. It is "
                 "usual to take --log2 first.",
                 "log2");
}

void forEachKeptRow(const Array& values, const Survey& survey, Range indices, const Run& run,
                    const std::function<void(std::size_t, std::span<double>)>& visit)
{
    Pieces(indices, values.columns()).forEach([&](std::size_t, Range range) {
        run.throwIfCancelled();
        std::size_t index = range.begin;
        values.forEachRow({survey.rows[range.begin], survey.rows[range.end - 1] + 1},
                          [&](std::size_t i, std::span<double> row) {
                              if (i != survey.rows[index])
                                  return;
                              if (survey.columns.size() < row.size())
                                  for (std::size_t j = 0; j < survey.columns.size(); ++j)
                                      row[j] = row[survey.columns[j]];
                              visit(index++, row.first(survey.columns.size()));
                          });
    });
}

std::vector<double> expanded(std::vector<double> values, const std::vector<std::size_t>& kept, std::size_t size)
{
    if (values.size() == size && kept.size() == size)
        return values;
    std::vector<double> result(size, missingValue);
    for (std::size_t i = 0; i < kept.size(); ++i)
        result[kept[i]] = values[i];
    return result;
}

} // namespace spectau
