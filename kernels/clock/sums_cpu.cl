// The terms of terms.cl, totalled in the CPU shape.
//
// An item serves BATCH tasks from each tile of TILE terms before it moves on. Neighbouring factors read nearly the
// same samples, so all but the first task of a batch find them in the first cache.
//
// Launch:  dimension 0 cuts the terms into segments of `span`; dimension 1 picks a batch of tasks.
// Output:  a total and a count for each segment and task. The host combines them in index order.
// Checked: against the plain definitions, in tests/compute/analyses/clock/deviations_test.cpp.

#define TILE 512

#define LAG_BATCH 4
#define STRETCH 8

typedef PASTE(double, HALF_WIDTH) doublev;

#define SAMPLES_AT(x, j) loadv((x) + (j) * lag)
DEFINE_TERM(termsAt, widev, SAMPLES_AT)

INLINE double totalOfVectors(global const double* a, global const double* b, ulong lag, ulong count)
{
    widev even = 0, odd = 0;
    for (ulong i = 0; i < count; i += 2 * WIDTH) {
        const widev x = termsAt(a + i, b + i, lag), y = termsAt(a + i + WIDTH, b + i + WIDTH, lag);
        even = x * x + even;
        odd = y * y + odd;
    }
    return sumWide(even + odd);
}

// The totals of LAG_BATCH tasks whose lags rise by HALF_WIDTH, so that most of the vectors that one reads another reads too.
// Each sum is one register, and the compiler loads each vector of an unrolled stretch once.
INLINE void totalLagBatch(global const double* a, global const double* b, ulong lag, double totals[LAG_BATCH])
{
    doublev sums[LAG_BATCH];
    UNROLL for (int t = 0; t < LAG_BATCH; ++t)
        sums[t] = 0;
    for (ulong i = 0; i < TILE; i += STRETCH * HALF_WIDTH) {
        global const double *ofA[4], *ofB[4];
        UNROLL for (int j = 0; j < 4; ++j)
            ofA[j] = a + i + j * lag, ofB[j] = b + i + j * lag;
        UNROLL for (int v = 0; v < STRETCH; ++v)
            UNROLL for (int t = 0; t < LAG_BATCH; ++t) {
#define LAG_AT(x, j) LOAD(HALF_WIDTH, x[j] + (v + (j) * t) * HALF_WIDTH)
                const doublev term = TERM(LAG_AT, ofA, ofB);
                sums[t] = term * term + sums[t];
            }
    }
    UNROLL for (int t = 0; t < LAG_BATCH; ++t)
        totals[t] = PASTE(SUM, HALF_WIDTH)(sums[t]);
}

// Whether the tasks from `first` on are one lag batch, and have no term to leave out in the whole tile from `begin` on.
INLINE bool areOneLagBatch(int hasGaps, global const Task* first, ulong begin, global const uint* breaks)
{
    bool are = true;
    for (int t = 0; t < LAG_BATCH && are; ++t) {
        const Task task = first[t * HALF_WIDTH];
        const ulong i = task.first + begin;
        are = task.first == first->first && task.stride == 1 && task.lag == first->lag + t * HALF_WIDTH &&
              begin + TILE <= task.count && (!hasGaps || task.reach == 0 || breaks[i + TILE - 1 + task.reach] == breaks[i]);
    }
    return are;
}

INLINE double2 totalOfTile(int hasGaps, Task task, ulong begin, ulong end, global const double* a,
                           global const double* b, global const uint* breaks)
{
    const ulong whole = task.stride > 1 ? 0 : (end - begin) / (2 * WIDTH) * (2 * WIDTH), i = task.first + begin;
    global const double* second = b + i + (KIND == ENDS ? task.reach : 0);

    // Most tiles of a record with gaps have no term to leave out, or nothing else. The counts of breaks never fall.
    bool isWhole = !hasGaps;
    if (hasGaps && whole > 0) {
        const ulong last = task.first + end - 1;
        if (task.reach > last - i && breaks[i + task.reach] != breaks[last])
            return 0;
        isWhole = breaks[last + task.reach] == breaks[i] || task.reach == 0;
    }
    double2 sum = (double2)(isWhole ? totalOfVectors(a + i, second, task.lag, whole) : 0, whole);
    const bool isClean = isWhole && sum.x == sum.x;
    sum = isClean ? sum : 0;
    for (ulong index = begin + (isClean ? whole : 0); index < end; ++index)
        sum = withTerm(sum, hasGaps, task, index, a, b, breaks);
    return sum;
}

kernel void totalTerms(global const Task* tasks, ulong taskCount, ulong span, int hasGaps,
                       global const double* a, global const double* b, global const uint* breaks,
                       global double* partial)
{
    const ulong segment = get_group_id(0), firstTask = get_group_id(1) * BATCH;
    const ulong size = MIN((ulong)BATCH, taskCount - firstTask);
    double2 sums[BATCH];
    ulong longest = 0;
    for (ulong t = 0; t < size; ++t) {
        sums[t] = 0;
        longest = MAX(longest, tasks[firstTask + t].count);
    }

    const ulong stop = MIN((segment + 1) * span, longest);
    for (ulong begin = segment * span; begin < stop; begin += TILE) {
        bool isDone[BATCH] = {false};
        for (ulong t = 0; t + (LAG_BATCH - 1) * HALF_WIDTH < size && KIND != ENDS && begin + TILE <= stop; ++t) {
            global const Task* first = tasks + firstTask + t;
            if (t % (LAG_BATCH * HALF_WIDTH) >= HALF_WIDTH || !areOneLagBatch(hasGaps, first, begin, breaks))
                continue;
            double totals[LAG_BATCH];
            totalLagBatch(a + first->first + begin, b + first->first + begin, first->lag, totals);
            for (int k = 0; k < LAG_BATCH; ++k)
                if (totals[k] == totals[k]) {
                    sums[t + k * HALF_WIDTH] += (double2)(totals[k], TILE);
                    isDone[t + k * HALF_WIDTH] = true;
                }
        }
        for (ulong t = 0; t < size; ++t) {
            const Task task = tasks[firstTask + t];
            const ulong end = MIN(MIN(begin + TILE, stop), task.count);
            if (begin >= end || isDone[t])
                continue;
            sums[t] += totalOfTile(hasGaps, task, begin, end, a, b, breaks);
        }
    }
    for (ulong t = 0; t < size; ++t)
        vstore2(sums[t], segment * taskCount + firstTask + t, partial);
}

// The totals of tasks whose lags are multiples of `period`, in a record with no gaps. Each starts at 0, with a stride of 1.
//
// A long lag reads samples that have left the cache. But with the record cut into rows of one period, such a term lies
// within one column. So an item copies COLUMN neighbouring columns to its `scratch`, and serves all the tasks from there.
//
// Launch:  any number of items. Each has room for 2 * rows * COLUMN samples, and leaves a total for each task.
kernel void totalColumns(global const Task* tasks, ulong taskCount, ulong period, ulong length, global const double* a,
                         global const double* b, global double* scratch, global double* partial)
{
    const ulong rows = (length + period - 1) / period;
    global double *ofA = scratch + get_global_id(0) * 2 * rows * COLUMN, *ofB = ofA + rows * COLUMN;
    global double* totals = partial + get_global_id(0) * taskCount;
    for (ulong t = 0; t < taskCount; ++t)
        totals[t] = 0;
    FOR_EACH(column, period / COLUMN) {
        for (ulong start = column * COLUMN, at = 0; start < length; start += period, at += COLUMN) {
            for (ulong i = 0; i < COLUMN; i += 8) {
                PREFETCH(a + start + 2 * period + i);
                if (a != b)
                    PREFETCH(b + start + 2 * period + i);
            }
            const ulong size = MIN((ulong)COLUMN, length - start);
            for (ulong i = 0; i < size; ++i)
                ofA[at + i] = a[start + i];
            for (ulong i = 0; i < size && a != b; ++i)
                ofB[at + i] = b[start + i];
        }
        for (ulong t = 0; t < taskCount; ++t) {
            const ulong left = tasks[t].count - MIN(tasks[t].count, column * COLUMN), lag = tasks[t].lag / period * COLUMN;
            const ulong count = left / period * COLUMN + MIN(left % period, (ulong)COLUMN), whole = count / (2 * WIDTH) * (2 * WIDTH);
            double total = totalOfVectors(ofA, ofB, lag, whole);
            for (ulong i = whole; i < count; ++i) {
                const double term = termAt(ofA + i, ofB + i, lag);
                total += term * term;
            }
            totals[t] += total;
        }
    }
}
