#include "io/grid/layouts.h"

#include "base/text.h"
#include "io/grid/grid.h"

#include <algorithm>

namespace spectau::io {
namespace {

const std::vector<KnownLayout>& knownLayouts()
{
    using enum Role;
    static const std::vector<KnownLayout> all{
        {.title = "STRING",
         .kind = Kind::Graph,
         .signature = "node1 node2 combinedscore",
         .roles = {{Source, "node1"}, {Target, "node2"}},
         .isUndirected = true},
        {.title = "STRING",
         .kind = Kind::Graph,
         .signature = "protein1 protein2 combinedscore",
         .roles = {{Source, "protein1"}, {Target, "protein2"}},
         .isUndirected = true},
        {.title = "BioGRID",
         .kind = Kind::Graph,
         .signature = "officialsymbolinteractora officialsymbolinteractorb",
         .roles = {{Source, "officialsymbolinteractora"}, {Target, "officialsymbolinteractorb"}},
         .isUndirected = true},
        {.title = "BioGRID",
         .kind = Kind::Graph,
         .signature = "officialsymbola officialsymbolb",
         .roles = {{Source, "officialsymbola"}, {Target, "officialsymbolb"}},
         .isUndirected = true},
        {.title = "PSI-MITAB",
         .kind = Kind::Graph,
         .signature = "idinteractora idinteractorb",
         .roles = {{Source, "idinteractora"}, {Target, "idinteractorb"}},
         .isUndirected = true},
        {.title = "OmniPath",
         .kind = Kind::Graph,
         .signature = "sourcegenesymbol targetgenesymbol",
         .roles = {{Source, "sourcegenesymbol"}, {Target, "targetgenesymbol"}}},
        {.title = "GENIE3 or GRNBoost",
         .kind = Kind::Graph,
         .signature = "tf target importance",
         .roles = {{Source, "tf"}, {Target, "target"}, {Weight, "importance"}}},
        {.title = "MaxQuant",
         .kind = Kind::Table,
         .signature = "proteinids peptidecounts*",
         .roles = {{Id, "proteinids"}, {Value, "lfqintensity* reporterintensitycorrected* intensity* intensity"}},
         .zeroIsMissing = true,
         .rejectedBy = "reverse potentialcontaminant contaminant onlyidentifiedbysite"},
        {.title = "MaxQuant",
         .kind = Kind::Table,
         .signature = "proteinids lfqintensity*",
         .roles = {{Id, "proteinids"}, {Value, "lfqintensity*"}},
         .zeroIsMissing = true,
         .rejectedBy = "reverse potentialcontaminant contaminant onlyidentifiedbysite"},
        {.title = "Salmon",
         .kind = Kind::Table,
         .signature = "name effectivelength tpm numreads",
         .roles = {{Id, "name"}, {Value, "numreads"}}},
        {.title = "kallisto",
         .kind = Kind::Table,
         .signature = "targetid efflength estcounts tpm",
         .roles = {{Id, "targetid"}, {Value, "estcounts"}}},
        {.title = "RSEM",
         .kind = Kind::Table,
         .signature = "effectivelength expectedcount tpm fpkm",
         .roles = {{Id, "transcriptid geneid"}, {Value, "expectedcount"}}},
        {.title = "STAR, as the GDC gives it",
         .kind = Kind::Table,
         .signature = "geneid unstranded strandedfirst strandedsecond",
         .roles = {{Id, "geneid"}, {Value, "unstranded"}}},
    };
    return all;
}

} // namespace

std::vector<std::size_t> columnsMatching(std::string_view pattern, const Grid& grid)
{
    const std::string_view start = pattern.substr(0, pattern.size() - 1);
    std::vector<std::size_t> found;
    for (std::size_t j = 0; j < grid.columns.size(); ++j) {
        const std::string& key = grid.columns[j].heading.key;
        if (pattern.ends_with('*') ? key.size() > start.size() && key.starts_with(start) : key == pattern)
            found.push_back(j);
    }
    return found;
}

const KnownLayout* knownLayoutOf(const Grid& grid)
{
    const auto isThere = [&](std::string_view pattern) { return !columnsMatching(pattern, grid).empty(); };
    for (const KnownLayout& layout : knownLayouts())
        if (std::ranges::all_of(split(layout.signature, " "), isThere))
            return &layout;
    return nullptr;
}

std::vector<Role> rolesBy(const KnownLayout& layout, const Grid& grid)
{
    std::vector<Role> roles(grid.columns.size(), Role::Annotation);
    for (const auto& [role, patterns] : layout.roles) {
        std::vector<std::size_t> columns;
        for (const std::string_view pattern : split(patterns, " "))
            if (columns.empty())
                columns = columnsMatching(pattern, grid);
        for (const std::size_t j : std::span(columns).first(role == Role::Value ? columns.size() : !columns.empty()))
            roles[j] = role;
    }
    return roles;
}

} // namespace spectau::io
