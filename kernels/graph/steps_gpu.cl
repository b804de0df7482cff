// Gather, apply and scatter in the GPU shape. The arguments are those of steps_cpu.cl.
//
// An item takes one vertex. One with HUB arcs or more would stall it, so the whole group then works on each such hub,
// reading adjacent arcs and reducing in a fixed tree. Lists are appended to through local memory, with one global
// atomic for each group and round. No lockstep is assumed: every item reaches every barrier.
//
// Launch:  any number of groups.
// Checked: against serial algorithms, in tests/graph/engine_test.cpp.

#define HUB 96
#define QUEUE (8 * GROUP)

typedef struct {
    uint size, start;
    uint entries[QUEUE];
} Queue;

// An entry that does not fit goes straight to the list.
INLINE void enqueue(local Queue* queue, uint entry, global uint* list, global uint* length)
{
    const uint at = atomic_inc(&queue->size);
    if (at < QUEUE)
        queue->entries[at] = entry;
    else
        list[atomic_inc(length)] = entry;
}

// Every item must call it.
INLINE void flushQueue(local Queue* queue, global uint* list, global uint* length)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint size = LOWER(queue->size, (uint)QUEUE);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        queue->start = size > 0 ? atomic_add(length, size) : 0;
        queue->size = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < size; i += GROUP)
        list[queue->start + i] = queue->entries[i];
}

kernel void gatherApply(GRAPH_ARGUMENTS, int everyVertex)
{
    local Queue queue;
    local uint hubs[GROUP], hubCount, tally[2];
    local Gather tree[GROUP], hubSums[GROUP];
    OPEN_GRAPH;
    const uint item = get_local_id(0);
    const uint count = counters[IS_DONE] ? 0 : everyVertex ? endOwn - firstOwn : counters[ACTIVE_COUNT];
    if (item == 0)
        queue.size = tally[0] = tally[1] = 0;

    uint staying = 0, arcs = 0;
    for (ulong top = get_group_id(0) * GROUP; top < count; top += get_global_size(0)) {
        if (item == 0)
            hubCount = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint v = top + item >= count ? 0 : everyVertex ? firstOwn + top + item : active[top + item];
        const bool works = top + item < count && !isSettled(states + v);
        const bool isHub = works && degreeOf(along, against, bothWays, v) >= HUB;
        const uint slot = isHub ? atomic_inc(&hubCount) : 0;
        if (isHub)
            hubs[slot] = v;
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint hubsHere = hubCount;
        for (uint hub = 0; hub < hubsHere; ++hub) {
            tree[item] = gatherVertex(c, along, against, bothWays, states, hubs[hub], item, GROUP);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint span = GROUP / 2; span > 0; span /= 2) {
                if (item < span)
                    tree[item] = combine(tree[item], tree[item + span]);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (item == 0)
                hubSums[hub] = tree[0];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (works) {
            const Gather sum = isHub ? hubSums[slot] : gatherVertex(c, along, against, bothWays, states, v, 0, 1);
            const int raised = applyVertex(c, states, next, flags, v, sum);
            if (raised >= 0) {
                enqueue(&queue, v, updates, counters + UPDATE_COUNT);
                staying += (raised & STAY) != 0;
                arcs += raised & SIGNAL ? degreeOf(against, along, bothWays, v) : 0;
            }
        }
        flushQueue(&queue, updates, counters + UPDATE_COUNT);
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(tally, staying);
    atomic_add(tally + 1, arcs);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        atomic_add(counters + STAY_COUNT, tally[0]);
        atomic_add(counters + SIGNAL_ARCS, tally[1]);
    }
}

// Wakes the heads of every `stride`-th arc of `vertex`, from the `first` on.
#define SCATTER_ARCS(vertex, first, stride)                                                                            \
    for (int side = 0; side <= bothWays; ++side) {                                                                     \
        const Arcs arcs = side == 0 ? against : along;                                                                 \
        for (ulong arc = (ulong)arcs.offsets[vertex] + (first); arc < arcs.offsets[(vertex) + 1]; arc += (stride))     \
            if (wakes(c, arcs, arc, states, vertex, firstOwn, endOwn) && claim(stamps, stepIndex, arcs.neighbours[arc])) \
                enqueue(&queue, arcs.neighbours[arc], active, counters + ACTIVE_COUNT);                                \
    }

kernel void scatterUpdates(GRAPH_ARGUMENTS, uint count)
{
    local Queue queue;
    local uint hubs[GROUP], hubCount;
    OPEN_GRAPH;
    const uint item = get_local_id(0);
    if (item == 0)
        queue.size = 0;

    for (ulong top = get_group_id(0) * GROUP; top < count; top += get_global_size(0)) {
        if (item == 0)
            hubCount = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (top + item < count) {
            const uint v = updates[top + item];
            if ((flags[v] & STAY) && v >= firstOwn && v < endOwn && claim(stamps, stepIndex, v))
                enqueue(&queue, v, active, counters + ACTIVE_COUNT);
            if ((flags[v] & SIGNAL) && degreeOf(against, along, bothWays, v) >= HUB)
                hubs[atomic_inc(&hubCount)] = v;
            else if (flags[v] & SIGNAL)
                SCATTER_ARCS(v, 0, 1)
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint hub = 0; hub < hubCount; ++hub)
            SCATTER_ARCS(hubs[hub], item, GROUP)
        flushQueue(&queue, active, counters + ACTIVE_COUNT);
    }
}
