// The phases of a step in the CPU shape. Items take runs of vertices in turn, which evens out their degrees.

#define GAS_IN_TURN(i, count)                                                                                          \
    for (ulong length = w->alone ? (count) : 16 + (count) / (16 * get_global_size(0)), run = get_global_id(0) * length; \
         run < (count); run += get_global_size(0) * length)                                                            \
        for (ulong i = run, i##End = GAS_MIN(run + length, (ulong)(count)); i < i##End; ++i)

typedef struct {
    GasQueue queues[2];
} GasShared;

#define GAS_SHARE                                                                                                      \
    GasShared gasShared;                                                                                               \
    GasShared* const shared = &gasShared;                                                                              \
    shared->queues[0].size = shared->queues[1].size = 0

INLINE void gasAddTally(const GasWork* w, GasShared* shared, GasTally tally)
{
    gasFlush(shared->queues, gasList(w, w->updates, GAS_UPDATES));
    gasAdd(w->counters + GAS_STAYING, tally.staying, w->alone);
    gasAdd(w->counters + GAS_SIGNAL_ARCS, tally.arcs, w->alone);
}

INLINE Gather gasGatherTogether(const GasWork* w, GasShared* shared, uint v, uint first, uint end)
{
    return gasGather(w, v, first, end, 1);
}

INLINE void gasApplyAll(const GasWork* w, GasShared* shared, uint count, int direction, GasChunks chunks)
{
    GasTally tally = {0, 0};
    GAS_IN_TURN(i, count) {
        const uint v = direction == GAS_PULL ? w->at.firstOwn + i : w->active[i];
        if (direction != GAS_PULL && i + 16 < count)
            PREFETCH(w->against.offsets + w->active[i + 16]);
#ifdef GAS_REDUCE_ANY // It reads only the start of most lists.
        if (direction == GAS_PULL && i + 24 < count && !gasIsSettled(w, v + 24))
            PREFETCH(w->along.neighbours + w->along.offsets[v + 24]);
#endif
        if (GAS_MAY_PUSH && direction == GAS_PUSH)
            gasApply(w, shared->queues, &tally, v, gasTakeOffers(w, v), true);
        else if (gasIsSettled(w, v))
            continue;
        else if (chunks.count > 0 && gasDegree(w, false, v) >= w->at.largeHub)
            gasApply(w, shared->queues, &tally, v, gasSumChunks(chunks, v), false);
        else
            gasApply(w, shared->queues, &tally, v, gasGather(w, v, 0, UINT_MAX, 1), false);
    }
    gasAddTally(w, shared, tally);
}

INLINE void gasScatterAll(const GasWork* w, GasShared* shared, uint count, bool pushes)
{
    GAS_IN_TURN(i, count) {
        // A frontier's lists lie far apart, so they are asked for well before they are needed.
        if (i + 24 < count) {
            PREFETCH(w->against.offsets + w->updates[i + 24]);
            const uint soon = w->against.offsets[w->updates[i + 12]];
            PREFETCH(w->against.neighbours + soon);
            if (w->against.weights)
                PREFETCH(w->against.weights + soon);
        }
        if (gasSignals(w, shared->queues, w->updates[i]))
            gasScatter(w, shared->queues, pushes, w->updates[i], 0, UINT_MAX, 1);
    }
    gasFlush(shared->queues, gasList(w, w->active, GAS_ACTIVE));
    gasFlush(shared->queues + 1, gasFarBucket(w));
}
