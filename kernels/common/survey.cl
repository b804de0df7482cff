// The totals of each column of a matrix of floats, in the GPU shape. A value that is not finite is missing.
//
// Launch:  dimension 0 has any number of groups, and 1 a group for each `lanes` columns. `lanes` divides GROUP.
// Output:  each item leaves the totals of its own column, over its own rows.
// Checked: against the host's survey, in tests/compute/analyses/common/device_passes_test.cpp.

// As in compute/analyses/common/device_survey.cpp.
typedef struct {
    Float64 sum, squares; // About the column's centre.
    float low, high;
    uint count, negatives, positives;
} ColumnPart;

kernel void surveyColumns(global const float* values, ulong rows, ulong columns, ulong lanes, global const Float64* centres,
                          global ColumnPart* parts)
{
    const ulong j = gridIndex(1) * lanes + get_local_id(0) % lanes, slice = gridItem() / lanes;
    if (j >= columns)
        return;
    const WideSum centre = fromFloat64(centres[j]);
    WideSum sum = wideOf(0), squares = wideOf(0);
    ColumnPart part = {0, 0, INFINITY, -INFINITY, 0, 0, 0};
    _Pragma("unroll 4") for (ulong i = slice; i < rows; i += gridItems() / lanes) {
        const float x = values[i * columns + j], difference = isfinite(x) ? x - centre.x - centre.y : 0;
        sum = wideAdd(sum, difference);
        squares = wideAdd(squares, difference * difference);
        if (isfinite(x)) {
            part.low = MIN(part.low, x);
            part.high = MAX(part.high, x);
            part.count += 1;
            part.negatives += x < 0;
            part.positives += x > 0;
        }
    }
    part.sum = toFloat64(sum);
    part.squares = toFloat64(squares);
    parts[slice * columns + j] = part;
}
