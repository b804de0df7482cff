// Gather, apply and scatter in the CPU shape.
//
// Items take runs of RUN entries in turn, which evens out skewed degrees. Each collects what it lists in a private
// batch, so that the cores meet at one atomic for every BATCH entries.
//
// Launch:  any number of items.
// Checked: against serial algorithms, in tests/graph/engine_test.cpp.

#define RUN 64
#define BATCH 256

#define FOR_EACH_IN_TURN(i, count)                                                                                     \
    for (ulong run = get_global_id(0) * RUN; run < (count); run += get_global_size(0) * RUN)                           \
        for (ulong i = run; i < LOWER(run + RUN, (ulong)(count)); ++i)

typedef struct {
    uint size;
    uint entries[BATCH];
} Batch;

INLINE void flushBatch(Batch* batch, global uint* list, global uint* length)
{
    const uint at = batch->size > 0 ? atomic_add(length, batch->size) : 0;
    for (uint i = 0; i < batch->size; ++i)
        list[at + i] = batch->entries[i];
    batch->size = 0;
}

INLINE void append(Batch* batch, uint entry, global uint* list, global uint* length)
{
    batch->entries[batch->size++] = entry;
    if (batch->size == BATCH)
        flushBatch(batch, list, length);
}

// With `everyVertex` all of the block's vertices are active, and the list is not read.
kernel void gatherApply(GRAPH_ARGUMENTS, int everyVertex)
{
    OPEN_GRAPH;
    const uint count = counters[IS_DONE] ? 0 : everyVertex ? endOwn - firstOwn : counters[ACTIVE_COUNT];
    Batch batch;
    batch.size = 0;
    uint staying = 0, arcs = 0;
    FOR_EACH_IN_TURN(i, count) {
        const uint v = everyVertex ? firstOwn + i : active[i];
        if (isSettled(states + v))
            continue;
        const int raised = applyVertex(c, states, next, flags, v, gatherVertex(c, along, against, bothWays, states, v, 0, 1));
        if (raised < 0)
            continue;
        append(&batch, v, updates, counters + UPDATE_COUNT);
        staying += (raised & STAY) != 0;
        arcs += raised & SIGNAL ? degreeOf(against, along, bothWays, v) : 0;
    }
    flushBatch(&batch, updates, counters + UPDATE_COUNT);
    atomic_add(counters + STAY_COUNT, staying);
    atomic_add(counters + SIGNAL_ARCS, arcs);
}

kernel void scatterUpdates(GRAPH_ARGUMENTS, uint count)
{
    OPEN_GRAPH;
    Batch batch;
    batch.size = 0;
    FOR_EACH_IN_TURN(i, count) {
        const uint v = updates[i];
        if ((flags[v] & STAY) && v >= firstOwn && v < endOwn && claim(stamps, stepIndex, v))
            append(&batch, v, active, counters + ACTIVE_COUNT);
        for (int side = 0; side <= bothWays && (flags[v] & SIGNAL); ++side) {
            const Arcs arcs = side == 0 ? against : along;
            for (uint arc = arcs.offsets[v], end = arcs.offsets[v + 1]; arc < end; ++arc)
                if (wakes(c, arcs, arc, states, v, firstOwn, endOwn) && claim(stamps, stepIndex, arcs.neighbours[arc]))
                    append(&batch, arcs.neighbours[arc], active, counters + ACTIVE_COUNT);
        }
    }
    flushBatch(&batch, active, counters + ACTIVE_COUNT);
}
