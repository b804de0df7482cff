// Steps of a monotone program by one CPU item, in place. With no other item at work an offer needs no atomic and no
// inbox: it is applied there and then, and later vertices of the same step already see it. That takes about a fifth of
// the time for each arc. The frontier and the far bucket are left as the other kernels expect them.
//
// Launch:  one item.
// Checked: against a serial engine, in tests/compute/analyses/graph/engine_test.cpp.

#if GAS_MAY_PUSH && !GPU_SHAPE && (defined(GAS_USES_PRIORITY) || defined(GAS_USES_SETTLED))

#define GAS_QUEUED 4 // In `waits`, while this kernel runs: it is listed to scatter.
#define GAS_FEW_ARCS 16
#define GAS_STRETCH 64
#define GAS_AHEAD 12 // The arcs of a vertex are asked for so many vertices before its turn.

// No branch could foresee which of a few arcs gain, or which way a vertex goes. So such answers are collected as the
// bits of a word, for up to 64 at a time, and then only the set bits are visited.
#define GAS_EACH_BIT(place, bits) for (ulong left = (bits), place; left != 0 && (place = LOWEST_BIT(left), true); left &= left - 1)

typedef struct {
    global uint *near, *far;
    uint nearCount, farCount;
} GasBuckets;

INLINE void gasListNear(const GasWork* w, GasBuckets* buckets, uint v)
{
    PREFETCH(w->against.offsets + v);
    buckets->near[buckets->nearCount++] = v;
}

// Lists those of 64 vertices whose bits are set: each once, as near or as far.
INLINE void gasFile(const GasWork* w, GasBuckets* buckets, const uint vertices[64], ulong bits)
{
    ulong toNear = 0, toFar = 0;
    GAS_EACH_BIT(place, bits) {
        const uint v = vertices[place], mark = w->waits[v];
        const Vertex state = w->states[v];
        const ulong isNear = !(gasPriority(&state) > w->at.threshold), isInFarBucket = (mark & ~GAS_QUEUED) != GAS_UNLISTED;
        toNear |= (isNear & (mark < GAS_QUEUED)) << place;
        toFar |= (~(isNear | isInFarBucket) & 1) << place;
        w->waits[v] = (mark & GAS_QUEUED) | (uchar)(isNear * (GAS_QUEUED + isInFarBucket * GAS_OVERTAKEN - GAS_WAITING) + GAS_WAITING);
    }
    GAS_EACH_BIT(place, toNear)
        gasListNear(w, buckets, vertices[place]);
    GAS_EACH_BIT(place, toFar)
        buckets->far[buckets->farCount++] = vertices[place];
}

// Moves the threshold on until something that waits is near, or nothing waits.
INLINE void gasReleaseSome(GasWork* w, GasBuckets* buckets)
{
    for (float from = w->at.threshold; buckets->nearCount == 0 && buckets->farCount > 0;) {
        w->at.threshold = from + w->at.delta;
        from = INFINITY;
        // From the end, so that the last entry can fill the place of each that leaves.
        for (uint end = buckets->farCount, first; end > 0; end = first) {
            first = end - GAS_MIN(end, 64u);
            ulong leaving = 0;
            for (uint i = first; i < end; ++i) {
                const Vertex state = w->states[buckets->far[i]];
                leaving = 2 * leaving + !(gasPriority(&state) > w->at.threshold);
                from = GAS_MIN(gasPriority(&state), from);
            }
            GAS_EACH_BIT(back, leaving) {
                const uint v = buckets->far[end - 1 - back];
                const bool waits = w->waits[v] == GAS_WAITING;
                buckets->far[end - 1 - back] = buckets->far[--buckets->farCount];
                w->waits[v] = waits ? GAS_QUEUED : GAS_UNLISTED;
                if (waits)
                    gasListNear(w, buckets, v);
            }
        }
    }
}

// Asks for some of the lines of a list.
INLINE void gasFetchArcs(GasArcs arcs, ulong first, ulong end)
{
    for (ulong arc = first; arc < end; arc += 8) {
        PREFETCH(arcs.neighbours + arc);
#ifdef GAS_USES_PRIORITY
        PREFETCH(arcs.weights + arc);
#endif
    }
}

INLINE void gasFetchList(const GasWork* w, uint v)
{
    const ulong first = w->against.offsets[v], end = GAS_MIN((ulong)w->against.offsets[v + 1], first + GAS_STRETCH);
    gasFetchArcs(w->against, first, first + 1);
    gasFetchArcs(w->against, first + 8, end);
    gasFetchArcs(w->against, end - 1, end);
}

// Applies one arc's offer to a copy of its head. Returns whether that gains.
INLINE bool gasTry(const GasWork* w, GasArcs arcs, ulong arc, const Vertex* self, Vertex* other)
{
    const Edge edge = gasEdge(w, arcs, arc, 0);
#ifdef GAS_USES_SETTLED
    if (settled(other))
        return false;
#endif
    return apply(&w->context, arcs.neighbours[arc], other, gather(&w->context, other, self, &edge)) & SIGNAL;
}

// Scatters from each listed vertex, and files the heads that gain. Returns how many gains there were.
INLINE uint gasRelax(const GasWork* w, GasBuckets* buckets, global const uint* frontier, uint count)
{
    uint heads[64], held = 0, gains = 0;
    ulong gained = 0;
#define GAS_FILE_GAINS gasFile(w, buckets, heads, gained), gains += popcount(gained), gained = held = 0
    for (uint i = 0; i < count; ++i) {
        if (i + GAS_AHEAD < count)
            gasFetchList(w, frontier[i + GAS_AHEAD]);
        const uint v = frontier[i];
        const Vertex self = w->states[v];
        w->waits[v] &= ~GAS_QUEUED;
        UNROLL for (int side = 0; side < 1 + GAS_GATHER_BOTH; ++side) {
            const GasArcs arcs = side == 0 ? w->against : w->along;
            ulong arc = arcs.offsets[v];
            const ulong stop = side <= GAS_BOTH_WAYS ? arcs.offsets[v + 1] : arc;
#ifdef GAS_USES_PRIORITY
            for (const bool areFew = stop - arc <= GAS_FEW_ARCS; areFew && arc < stop; ++arc) {
                const uint head = heads[held] = arcs.neighbours[arc];
                Vertex other = w->states[head];
                gained |= (ulong)gasTry(w, arcs, arc, &self, &other) << held++;
                w->states[head] = other;
            }
#endif
            while (arc < stop) {
                const ulong end = GAS_MIN(arc + GAS_STRETCH, stop);
                gasFetchArcs(arcs, end, GAS_MIN(end + GAS_STRETCH, stop));
                for (; arc < end; ++arc) {
                    const uint head = arcs.neighbours[arc];
                    Vertex other = w->states[head];
                    if (!gasTry(w, arcs, arc, &self, &other))
                        continue;
                    w->states[heads[held] = head] = other;
                    gained |= 1ul << held++;
                    if (held == 64)
                        GAS_FILE_GAINS;
                }
            }
            if (held > 64 - GAS_FEW_ARCS)
                GAS_FILE_GAINS;
        }
    }
    GAS_FILE_GAINS;
    return gains;
}

// As gasSmallSteps. It logs the gains of each step.
kernel void gasRelaxSteps(GAS_ARGUMENTS, int commits, uint most, uint narrow, global GasCursor* moved, global uint* log)
{
    GAS_OPEN(true);
    GasBuckets buckets = {w->active, gasFarBucket(w).entries, 0, w->counters[GAS_FAR]};
    global uint* frontier = w->updates;
    for (uint first = 0, count = w->counters[GAS_UPDATES]; first < count; first += 64) {
        uint vertices[64];
        const uint some = GAS_MIN(count - first, 64u);
        for (uint i = 0; i < some; ++i) {
            vertices[i] = frontier[first + i];
            if (commits)
                w->states[vertices[i]] = w->next[vertices[i]];
        }
        gasFile(w, &buckets, vertices, ULONG_MAX >> (64 - some));
    }
    uint taken = 0, arcs = 0;
    for (long budget = 1 << 24;;) {
        const uint far = buckets.nearCount == 0 ? buckets.farCount : 0;
        gasReleaseSome(w, &buckets);
        arcs = 0;
        for (uint i = 0; i < buckets.nearCount; ++i) {
            arcs += gasDegree(w, true, buckets.near[i]);
            if (i < GAS_AHEAD)
                gasFetchList(w, buckets.near[i]);
        }
        const ulong work = (ulong)buckets.nearCount + arcs;
        if (far > 0)
            w->at.delta = GAS_MAX(w->at.leastDelta, w->at.delta * (work < 2ul * far ? 2 : work > 8ul * far ? 0.5f : 1));
        if (taken == most || work > narrow || work == 0 || (budget < 0 && taken > 0))
            break;
        budget -= work + far + 16;

        global uint* const listed = buckets.near;
        const uint count = buckets.nearCount;
        buckets.near = frontier, buckets.nearCount = 0, frontier = listed;
        const uint gains = gasRelax(w, &buckets, frontier, count);
        if (gains > 0) {
            log[taken++] = GAS_MIN(gains, w->at.n);
            w->context.step = ++w->at.step;
        }
    }
    for (uint i = 0; i < buckets.nearCount; ++i) {
        const uint v = w->updates[i] = buckets.near[i];
        w->waits[v] &= ~GAS_QUEUED;
        w->flags[v] = SIGNAL;
    }
    gasClearCounters(w);
    w->counters[GAS_UPDATES] = buckets.nearCount;
    w->counters[GAS_SIGNAL_ARCS] = arcs;
    w->counters[GAS_FAR] = buckets.farCount;
    *moved = w->at;
}
#endif
