// The terms of terms.cl, totalled in the CPU shape.
//
// An item serves BATCH tasks from each tile of TILE terms before it moves on. Neighbouring factors read nearly the
// same samples, so all but the first task of a batch find them in the first cache.
//
// Launch:  dimension 0 cuts the terms into segments of `span`; dimension 1 picks a batch of tasks.
// Output:  a total and a count for each segment and task. The host combines them in index order.
// Checked: against the plain definitions, in tests/stability/deviations_test.cpp.

#define TILE 1024

DEFINE_TERM(termsAt, widev, loadv)

// `kind` is a constant wherever this is inlined, so each kind gets its own loop.
INLINE double totalOfVectors(int kind, global const double* a, global const double* b, ulong lag, ulong count)
{
    widev even = 0, odd = 0;
    for (ulong i = 0; i < count; i += 2 * WIDTH) {
        const widev x = termsAt(kind, a + i, b + i, lag), y = termsAt(kind, a + i + WIDTH, b + i + WIDTH, lag);
        even = x * x + even;
        odd = y * y + odd;
    }
    return sumWide(even + odd);
}

INLINE double2 totalOfTile(int kind, int hasGaps, Task task, ulong begin, ulong end, global const double* a,
                           global const double* b, global const uint* breaks)
{
    const ulong whole = task.stride > 1 ? 0 : (end - begin) / (2 * WIDTH) * (2 * WIDTH), i = task.first + begin;
    global const double* second = b + i + (kind == ENDS ? task.reach : 0);

    // Most tiles of a record with gaps have no term to leave out, or nothing else. The counts of breaks never fall.
    bool isWhole = !hasGaps;
    if (hasGaps && whole > 0) {
        const ulong last = task.first + end - 1;
        if (task.reach > last - i && breaks[i + task.reach] != breaks[last])
            return 0;
        isWhole = breaks[last + task.reach] == breaks[i] || task.reach == 0;
    }
    double2 sum = (double2)(isWhole ? totalOfVectors(kind, a + i, second, task.lag, whole) : 0, whole);
    const bool isClean = isWhole && sum.x == sum.x;
    sum = isClean ? sum : 0;
    for (ulong index = begin + (isClean ? whole : 0); index < end; ++index)
        sum = withTerm(sum, kind, hasGaps, task, index, a, b, breaks);
    return sum;
}

kernel void totalTerms(global const Task* tasks, ulong taskCount, ulong span, int kind, int hasGaps,
                       global const double* a, global const double* b, global const uint* breaks,
                       global double* partial)
{
    const ulong segment = get_group_id(0), firstTask = get_group_id(1) * BATCH;
    const ulong size = LOWER((ulong)BATCH, taskCount - firstTask);
    double2 sums[BATCH];
    ulong longest = 0;
    for (ulong t = 0; t < size; ++t) {
        sums[t] = 0;
        longest = HIGHER(longest, tasks[firstTask + t].count);
    }

    const ulong stop = LOWER((segment + 1) * span, longest);
    for (ulong begin = segment * span; begin < stop; begin += TILE)
        for (ulong t = 0; t < size; ++t) {
            const Task task = tasks[firstTask + t];
            const ulong end = LOWER(LOWER(begin + TILE, stop), task.count);
            if (begin >= end)
                continue;
#define TOTAL_AS(constantKind) totalOfTile(constantKind, hasGaps, task, begin, end, a, b, breaks)
            sums[t] += kind == FIRST    ? TOTAL_AS(FIRST)
                       : kind == SECOND ? TOTAL_AS(SECOND)
                       : kind == THIRD  ? TOTAL_AS(THIRD)
                       : kind == ENDS   ? TOTAL_AS(ENDS)
                                        : TOTAL_AS(THIRD_OF_PAIRS);
        }
    for (ulong t = 0; t < size; ++t)
        vstore2(sums[t], segment * taskCount + firstTask + t, partial);
}
