// The terms of terms.cl, totalled in the GPU shape. The arguments and the launch are those of sums_cpu.cl.
//
// Adjacent items take adjacent terms. Each keeps a total for all BATCH tasks, whose samples lie side by side in the
// cache when their factors are neighbours.
//
// Checked: against the plain definitions, in tests/compute/analyses/clock/deviations_test.cpp.

DEFINE_SLICE_TOTAL(totalOfGroup, double2, wideSum)

kernel void totalTerms(global const Task* tasks, ulong taskCount, ulong span, int hasGaps,
                       global const double* a, global const double* b, global const uint* breaks, global double* partial)
{
    local double2 scratch[GROUP];
    local Task batch[BATCH];
    const ulong segment = gridIndex(0), firstTask = gridIndex(1) * BATCH;
    const ulong size = MIN((ulong)BATCH, taskCount - firstTask);
    for (ulong t = get_local_id(0); t < size; t += GROUP)
        batch[t] = tasks[firstTask + t];
    barrier(CLK_LOCAL_MEM_FENCE);

    double2 sums[BATCH];
    ulong longest = 0;
    UNROLL for (int t = 0; t < BATCH; ++t) {
        sums[t] = 0;
        longest = t < size ? MAX(longest, batch[t].count) : longest;
    }
    const ulong stop = MIN((segment + 1) * span, longest);
    for (ulong index = segment * span + get_local_id(0); index < stop; index += GROUP) {
        UNROLL for (int t = 0; t < BATCH; ++t)
            if (t < size && index < batch[t].count)
                sums[t] = withTerm(sums[t], hasGaps, batch[t], index, a, b, breaks);
    }

    UNROLL for (int t = 0; t < BATCH; ++t) {
        const double2 total = totalOfGroup(scratch, sums[t], GROUP);
        if (get_local_id(0) == 0 && t < size)
            vstore2(total, segment * taskCount + firstTask + t, partial);
    }
}
