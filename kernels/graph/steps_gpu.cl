// The phases of a step in the GPU shape. Every item must call each.
//
// An item takes one vertex. One with GAS_HUB arcs or more would stall it, so the whole group then works on each such
// hub, reading adjacent arcs and reducing in a fixed tree. No lockstep is assumed: every item reaches every barrier.

#define GAS_HUB 96

typedef struct {
    GasQueue queues[2];
    uint hubs[GROUP], hubCount, tally[2];
    Gather tree[GROUP], hubSums[GROUP];
} GasShared;

#define GAS_SHARE                                                                                                      \
    local GasShared gasShared;                                                                                         \
    local GasShared* const shared = &gasShared;                                                                        \
    if (get_local_id(0) == 0)                                                                                          \
        shared->queues[0].size = shared->queues[1].size = shared->tally[0] = shared->tally[1] = 0;                     \
    barrier(CLK_LOCAL_MEM_FENCE)

INLINE void gasAddTally(const GasWork* w, local GasShared* shared, GasTally tally)
{
    atomic_add(shared->tally, tally.staying);
    atomic_add(shared->tally + 1, tally.arcs);
    gasFlush(shared->queues, gasList(w, w->updates, GAS_UPDATES));
    if (get_local_id(0) == 0) {
        atomic_add(w->counters + GAS_STAYING, shared->tally[0]);
        atomic_add(w->counters + GAS_SIGNAL_ARCS, shared->tally[1]);
        shared->tally[0] = shared->tally[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The answer is item 0's.
INLINE Gather gasGatherTogether(const GasWork* w, local GasShared* shared, uint v, uint first, uint end)
{
    const uint item = get_local_id(0);
    shared->tree[item] = gasGather(w, v, first + item, end, GROUP);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = GROUP / 2; span > 0; span /= 2) {
        if (item < span)
            shared->tree[item] = combine(shared->tree[item], shared->tree[item + span]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shared->tree[item];
}

INLINE void gasApplyAll(const GasWork* w, local GasShared* shared, uint count, int direction, GasChunks chunks)
{
    const uint item = get_local_id(0);
    const bool isPushed = GAS_MAY_PUSH && direction == GAS_PUSH;
    GasTally tally = {0, 0};
    for (ulong top = get_group_id(0) * GROUP; top < count; top += get_global_size(0)) {
        if (item == 0)
            shared->hubCount = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint v = top + item >= count ? 0 : direction == GAS_PULL ? w->at.firstOwn + top + item : w->active[top + item];
        const bool works = top + item < count && !gasIsSettled(w, v);
        const uint degree = works && !isPushed ? gasDegree(w, false, v) : 0;
        const bool isLargeHub = chunks.count > 0 && degree >= w->at.largeHub, isHub = !isLargeHub && degree >= GAS_HUB;
        const uint slot = isHub ? atomic_inc(&shared->hubCount) : 0;
        if (isHub)
            shared->hubs[slot] = v;
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint hubs = shared->hubCount;
        for (uint hub = 0; hub < hubs; ++hub) {
            const Gather sum = gasGatherTogether(w, shared, shared->hubs[hub], 0, UINT_MAX);
            if (item == 0)
                shared->hubSums[hub] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (works)
            gasApply(w, shared->queues, &tally, v,
                     isPushed  ? gasTakeOffers(w, v)
                     : isLargeHub ? gasSumChunks(chunks, v)
                     : isHub   ? shared->hubSums[slot]
                               : gasGather(w, v, 0, UINT_MAX, 1),
                     isPushed);
        gasFlush(shared->queues, gasList(w, w->updates, GAS_UPDATES));
    }
    gasAddTally(w, shared, tally);
}

INLINE void gasScatterAll(const GasWork* w, local GasShared* shared, uint count, bool pushes)
{
    const uint item = get_local_id(0);
    for (ulong top = get_group_id(0) * GROUP; top < count; top += get_global_size(0)) {
        if (item == 0)
            shared->hubCount = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (top + item < count && gasSignals(w, shared->queues, w->updates[top + item])) {
            const uint v = w->updates[top + item];
            if (gasDegree(w, true, v) >= GAS_HUB)
                shared->hubs[atomic_inc(&shared->hubCount)] = v;
            else
                gasScatter(w, shared->queues, pushes, v, 0, UINT_MAX, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint hub = 0; hub < shared->hubCount; ++hub)
            gasScatter(w, shared->queues, pushes, shared->hubs[hub], item, UINT_MAX, GROUP);
        gasFlush(shared->queues, gasList(w, w->active, GAS_ACTIVE));
#ifdef GAS_USES_PRIORITY
        gasFlush(shared->queues + 1, gasFarBucket(w));
#endif
    }
}
