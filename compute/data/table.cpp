#include "data/table.h"

namespace spectau {

Table Table::relabelled(const std::vector<std::uint32_t>& rows, Array newValues) const
{
    Table result = *this;
    result.ids = ids.picked(rows);
    result.values = std::move(newValues);
    for (Annotation& annotation : result.rowAnnotations)
        annotation.values = annotation.values.picked(rows);
    return result;
}

Table Table::picked(const std::vector<std::uint32_t>& rows, const std::vector<std::uint32_t>& columns) const
{
    Table result = relabelled(rows, values.picked({rows, columns}));
    result.names = names.picked(columns);
    if (bands)
        result.bands = bands->picked(columns);
    for (Annotation& annotation : result.columnAnnotations)
        annotation.values = annotation.values.picked(columns);
    return result;
}

Table Table::transposed() const
{
    Table result{"id", names, ids, values.reversedAxes(), columnAnnotations, rowAnnotations};
    if (geneAxis != GeneAxis::Unstated)
        result.geneAxis = geneAxis == GeneAxis::Rows ? GeneAxis::Columns : GeneAxis::Rows;
    return result;
}

} // namespace spectau
