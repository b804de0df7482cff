#include "io/table/gene_sets.h"

#include "base/text.h"
#include "io/reader.h"
#include "io/text/fields.h"

namespace spectau::io {
namespace {

std::vector<GeneSet> setsInText(std::string_view text)
{
    // A spreadsheet may have saved it with other separators than tabs.
    const char separator = contains(text, "\t")                                            ? '\t'
                           : std::ranges::count(text, ';') > std::ranges::count(text, ',') ? ';'
                                                                                           : ',';
    std::vector<GeneSet> sets;
    for (const std::string_view line : filledLines(text)) {
        const Fields fields = Dialect{separator}.split(line);
        if (fields.size() < 3 || line.starts_with('#'))
            continue;
        GeneSet set{textOf(fields[0]), {}};
        // Enrichr writes a weight after each gene.
        for (const std::string_view field : std::span(fields).subspan(2))
            if (const std::string_view gene = trimmed(field.substr(0, field.find(','))); !gene.empty())
                set.genes.emplace_back(gene);
        if (!set.genes.empty())
            sets.push_back(std::move(set));
    }
    return sets;
}

} // namespace

std::vector<GeneSet> readGeneSets(const std::filesystem::path& path)
{
    try {
        const Input input(path, {}, {});
        std::vector<GeneSet> sets = input.text() ? setsInText(input.text()->view()) : std::vector<GeneSet>();
        if (sets.empty())
            throw InputError(
                "it is no GMT file, which has a line for each set: its name, a note and its genes, with tabs between");
        return sets;
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

} // namespace spectau::io
