// A flood in one step, by union-find: every vertex applies the best value of its weak component.
//
// It follows Afforest (Sutton, Ben-Nun and Barak 2018). Linking two neighbours of each vertex joins most of the largest
// component, whose vertices can then skip their other arcs. `stamps` holds the forest. A root is hooked under a lower
// one by compare-and-swap, and any other entry only ever moves to an ancestor, so items need no order.
//
// Launch:  any grid, in the order of this file.
// Checked: against a serial engine, in tests/compute/analyses/graph/engine_test.cpp.

#if GAS_FLOOD
INLINE uint gasRootOf(global uint* parents, uint v)
{
    for (uint parent = GAS_READ(parents + v); parent != v;) {
        const uint above = GAS_READ(parents + parent);
        if (above != parent)
            GAS_WRITE(parents + v, above);
        v = parent;
        parent = above;
    }
    return v;
}

INLINE void gasUnite(global uint* parents, uint a, uint b)
{
    for (;;) {
        a = gasRootOf(parents, a);
        b = gasRootOf(parents, b);
        const uint high = GAS_MAX(a, b), low = GAS_MIN(a, b);
        if (high == low)
            return;
        // If it is a root no longer, the swap tells its parent, which a cache might go on hiding.
        a = atomic_cmpxchg(parents + high, high, low);
        if (a == high)
            return;
        b = low;
    }
}

// Each vertex writes only its own entry, so the link to a lower first neighbour needs no compare-and-swap.
kernel void gasPlant(GAS_ARGUMENTS)
{
    FOR_EACH(v, gasCursor.n) {
        const uint first = gasOutOffsets[v];
        PREFETCH(gasOutNeighbours + gasOutOffsets[GAS_MIN(v + 32, (ulong)gasCursor.n)]);
        gasInbox[v] = identity();
        gasStamps[v] = first < gasOutOffsets[v + 1] ? GAS_MIN((uint)v, gasOutNeighbours[first]) : v;
    }
}

// The first neighbour and the last: files often list edges kind by kind, and two of one kind join little.
kernel void gasLinkSome(GAS_ARGUMENTS)
{
    FOR_EACH(i, gasCursor.endOwn - gasCursor.firstOwn) {
        const uint v = gasCursor.firstOwn + i, first = gasOutOffsets[v], end = gasOutOffsets[v + 1];
        const uint soon = gasOutOffsets[GAS_MIN(v + 32, gasCursor.n)];
        PREFETCH(gasOutNeighbours + soon - 1);
        PREFETCH(gasOutNeighbours + soon);
        if (first < end && gasOutNeighbours[first] > v)
            gasUnite(gasStamps, v, gasOutNeighbours[first]);
        if (first + 1 < end)
            gasUnite(gasStamps, v, gasOutNeighbours[end - 1]);
    }
}

// Leaves in GAS_NEAREST a root that most of a sample have, if there is one. One group.
kernel void gasVote(GAS_ARGUMENTS)
{
    local uint roots[255];
    for (uint i = get_local_id(0); i < 255; i += GROUP)
        roots[i] = gasRootOf(gasStamps, i * 2654435761ul % gasCursor.n);
    GAS_SYNC;
    uint votes = 0, leader = 0;
    for (uint i = 0; i < 255 && gridItem() == 0; ++i) {
        const uint root = roots[i];
        leader = votes == 0 ? root : leader;
        votes += root == leader ? 1 : -1;
    }
    if (gridItem() == 0) {
        gasCounters[GAS_NEAREST] = leader;
        gasCounters[GAS_UPDATES] = 0; // For gasSpread.
    }
}

// Blocks have forests of their own, so with several of them none may skip.
kernel void gasLinkRest(GAS_ARGUMENTS, int skips)
{
    GAS_OPEN(false);
    const uint leader = w->counters[GAS_NEAREST];
    FOR_EACH(i, w->at.endOwn - w->at.firstOwn) {
        const uint v = w->at.firstOwn + i;
        if (skips && (GAS_READ(w->stamps + v) == leader || gasRootOf(w->stamps, v) == gasRootOf(w->stamps, leader)))
            continue;
        for (uint side = 0; side <= GAS_BOTH_WAYS; ++side) {
            const GasArcs arcs = side == 0 ? w->along : w->against;
            for (uint arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc)
                gasUnite(w->stamps, v, arcs.neighbours[arc]);
        }
    }
}

kernel void gasLinkForest(GAS_ARGUMENTS, global const uint* others)
{
    FOR_EACH(v, gasCursor.n)
        gasUnite(gasStamps, v, others[v]);
}

kernel void gasPool(GAS_ARGUMENTS)
{
    GAS_OPEN(false);
    const Edge edge = {1};
    FOR_EACH(v, w->at.n) {
        const Vertex state = w->states[v];
        gasOffer(w, gasRootOf(w->stamps, v), gather(&w->context, &state, &state, &edge));
    }
}

// On all vertices, own or not.
kernel void gasSpread(GAS_ARGUMENTS)
{
    GAS_OPEN(false);
    uint changed = 0;
    FOR_EACH(v, w->at.n) {
        Vertex state = w->states[v];
        changed += apply(&w->context, v, &state, w->inbox[gasRootOf(w->stamps, v)]) != 0;
        w->states[v] = state;
    }
    if (changed > 0)
        atomic_add(w->counters + GAS_UPDATES, changed);
}
#endif
