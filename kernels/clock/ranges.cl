// MTIE: the largest range of m + 1 adjacent samples, at many m in one launch.
//
// The windows that start in a run of up to BLOCK samples have a middle in common. Each adds to that the rest of the
// run, and as much of the run m samples later: a running extreme backwards, and one forwards (van Herk 1992). The
// middle's extremes come from a table for whole blocks. The same table bounds all the windows of a block at once, and
// most blocks cannot beat the largest range so far.
//
// Table:   entry level * blocks + b holds the highest and the lowest sample of 2^level blocks from block b on.
// Launch:  any grid for the first two kernels. For the last, dimension 1 picks the factor.
// Output:  a range and a count of windows for each group.
// Checked: against the plain definition, in tests/compute/analyses/clock/deviations_test.cpp.

// Sample i is phase[i] + slope * i. NaN is a gap, which moves no extreme.
typedef struct {
    global const double* phase;
    double slope;
    global const double2* table;
    ulong blocks;
} Record;

#define NO_EXTREMES ((double2)(-INFINITY, INFINITY))

INLINE double2 joined(double2 some, double2 others)
{
    return (double2)(MAX(others.x, some.x), MIN(others.y, some.y));
}

INLINE double2 withSample(double2 extremes, Record record, ulong i)
{
    return joined(extremes, (double2)(record.phase[i] + record.slope * (long)i));
}

INLINE double2 withSamples(double2 extremes, Record record, ulong begin, ulong end)
{
    for (ulong i = begin; i < end; ++i)
        extremes = withSample(extremes, record, i);
    return extremes;
}

INLINE double2 ofBlocks(Record record, ulong begin, ulong end)
{
    const ulong level = 63 - clz(end - begin);
    global const double2* row = record.table + level * record.blocks;
    return joined(row[begin], row[end - (1UL << level)]);
}

INLINE double2 ofSamples(Record record, ulong begin, ulong end)
{
    const ulong first = (begin + BLOCK - 1) / BLOCK, last = end / BLOCK;
    if (first >= last)
        return withSamples(NO_EXTREMES, record, begin, end);
    return withSamples(withSamples(ofBlocks(record, first, last), record, begin, first * BLOCK), record, last * BLOCK,
                       end);
}

kernel void startTable(global const double* phase, ulong count, double slope, global double2* table)
{
    const Record record = {phase, slope, table, (count + BLOCK - 1) / BLOCK};
    FOR_EACH(b, record.blocks)
    table[b] = withSamples(NO_EXTREMES, record, b * BLOCK, MIN((b + 1) * BLOCK, count));
}

kernel void extendTable(global double2* table, ulong blocks, ulong level)
{
    global const double2* below = table + (level - 1) * blocks;
    FOR_EACH(b, blocks + 1 - (1UL << level))
    table[level * blocks + b] = joined(below[b], below[b + (1UL << (level - 1))]);
}

enum { NO_GAPS, GAPS_IN_PHASE, GAPS_IN_FREQUENCY };

// A window needs some phase, or all its frequencies. breaks[i] counts the missing readings before reading i.
INLINE bool isCounted(int gaps, global const uint* breaks, ulong i, ulong m)
{
    return gaps == NO_GAPS || (gaps == GAPS_IN_PHASE ? breaks[i + m + 1] - breaks[i] <= m : breaks[i + m] == breaks[i]);
}

// Of the windows that start from `begin` to before `end`, which are at most m and at most BLOCK.
INLINE double largestRange(Record record, ulong begin, ulong end, ulong m, int gaps, global const uint* breaks)
{
    double2 starts[BLOCK], extremes = ofSamples(record, end, begin + m);
    for (ulong i = end; i-- > begin;)
        starts[i - begin] = extremes = withSample(extremes, record, i);
    double largest = 0;
    extremes = NO_EXTREMES;
    for (ulong i = begin; i < end; ++i) {
        extremes = withSample(extremes, record, i + m);
        const double2 whole = joined(starts[i - begin], extremes);
        if (gaps != GAPS_IN_FREQUENCY || isCounted(gaps, breaks, i, m))
            largest = MAX(largest, whole.x - whole.y);
    }
    return largest;
}

#define JOINED_TOTALS(a, b) ((double2)(MAX((a).x, (b).x), (a).y + (b).y))
DEFINE_SLICE_TOTAL(totalOfGroup, double2, JOINED_TOTALS)

kernel void totalRanges(global const double* phase, ulong count, double slope, global const double2* table,
                        global const ulong* factors, int gaps, global const uint* breaks, global double* partial)
{
    local double2 scratch[GROUP];
    const Record record = {phase, slope, table, (count + BLOCK - 1) / BLOCK};
    const ulong m = factors[gridIndex(1)], windows = count - m;
    double largest = 0;
    ulong counted = 0;
    FOR_EACH(b, (windows + BLOCK - 1) / BLOCK)
    {
        const ulong begin = b * BLOCK, end = MIN(begin + BLOCK, windows);
        const int own = gaps != NO_GAPS && breaks[end + m] != breaks[begin] ? gaps : NO_GAPS;
        for (ulong i = begin; i < end && own != NO_GAPS; ++i)
            counted += isCounted(own, breaks, i, m);
        counted += own == NO_GAPS ? end - begin : 0;

        const double2 bound = ofBlocks(record, b, (end + m + BLOCK - 1) / BLOCK);
        for (ulong run = begin; run < end && bound.x - bound.y > largest; run += m) {
            const double range = largestRange(record, run, MIN(run + m, end), m, own, breaks);
            largest = MAX(largest, range);
        }
    }
    const double2 total = totalOfGroup(scratch, (double2)(largest, counted), GROUP);
    if (get_local_id(0) == 0)
        vstore2(total, gridIndex(1) * gridSize(0) + gridIndex(0), partial);
}
