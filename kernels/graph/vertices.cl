// What the engine does for one vertex or one arc, in both shapes. engine.cl says how a step is put together.

// Indices into `counters`, as Engine::Counters.
#define GAS_ACTIVE 0
#define GAS_UPDATES 1
#define GAS_STAYING 2
#define GAS_SIGNAL_ARCS 3
#define GAS_LARGE_HUBS 4
#define GAS_DONE 5
#define GAS_FAR 6
#define GAS_NEAREST 7

// As Direction.
#define GAS_PUSH 0
#define GAS_WAKE 1
#define GAS_PULL 2

// As Engine::Cursor.
typedef struct {
    uint n, firstOwn, endOwn, bothWays, isWeighted;
    uint largeHub; // A vertex with so many arcs is shared among the groups.
    uint step;
    uint side;       // Which half of `far` holds the far bucket.
    float threshold; // A signal of higher priority waits there.
    float delta, leastDelta;
} GasCursor;

typedef struct {
    global const uint* allOffsets; // For the degrees. A streamed block has only the arcs with an end in it.
    global const uint* offsets;
    global const uint* neighbours;
    global const Float64* weights; // Null if every weight is 1.
    global const uint* slots;   // Where the state of the arc to the neighbour is; that of the arc back is beside it.
} GasArcs;

typedef struct {
    GasContext context;
    GasCursor at;
    GasArcs along, against; // To gather over, and to scatter over. With bothWays each is followed by the other.
    global Vertex *states, *next;
    global Gather* inbox;
    global Float64* edgeStates;
    global uchar *flags, *waits;
    global uint *updates, *active, *stamps, *far, *largeHubs, *counters;
    bool alone;    // One group does all the work.
    bool hasTerms; // The inbox holds what a linear program gathers from each vertex over a unit of weight.
} GasWork;

// The arguments that every kernel starts with. Engine::launch() passes them in the same groups.
#define GAS_ARC_ARGUMENTS(way)                                                                                         \
    global const uint *gasAll##way##Offsets, global const uint *gas##way##Offsets,                                     \
        global const uint *gas##way##Neighbours, global const Float64 *gas##way##Weights, global const uint *gas##way##Slots
#define GAS_STATE_ARGUMENTS                                                                                            \
    global Vertex *gasStates, global Vertex *gasNext, global Gather *gasInbox, global Float64 *gasEdgeStates,             \
        global uchar *gasFlags
#define GAS_SCHEDULE_ARGUMENTS                                                                                         \
    global uchar *gasWaits, global uint *gasUpdates, global uint *gasActive, global uint *gasStamps,                   \
        global uint *gasFar, global uint *gasLargeHubs, global uint *gasCounters
// `gasNumbers` holds the total, the parameters, and the columns.
#define GAS_ARGUMENTS                                                                                                  \
    GasCursor gasCursor, global const Float64 *gasNumbers, global const Float64 *gasWeightSums, GAS_ARC_ARGUMENTS(In),       \
        GAS_ARC_ARGUMENTS(Out), GAS_STATE_ARGUMENTS, GAS_SCHEDULE_ARGUMENTS

// Declares `w`.
#define GAS_OPEN(isAlone)                                                                                              \
    TOUCH_CONSTANTS;                                                                                                   \
    GasWork gasWork;                                                                                                   \
    GasWork* const w = &gasWork;                                                                                       \
    w->context.n = gasCursor.n;                                                                                        \
    w->context.step = gasCursor.step;                                                                                  \
    w->context.total = (real4)(termOfFloat64(gasNumbers[0]), termOfFloat64(gasNumbers[1]),                             \
                               termOfFloat64(gasNumbers[2]), termOfFloat64(gasNumbers[3]));                                                                          \
    GAS_LOAD_PARAMETERS(w->context, (gasNumbers + 4));                                                                 \
    w->context.gasColumns = gasNumbers + 4 + GAS_PARAMETERS;                                                           \
    w->context.gasInOffsets = gasAllInOffsets;                                                                         \
    w->context.gasOutOffsets = gasAllOutOffsets;                                                                       \
    w->context.gasOutWeights = gasCursor.isWeighted ? gasWeightSums : 0;                                               \
    w->at = gasCursor;                                                                                                 \
    const GasArcs gasIn = {gasAllInOffsets, gasInOffsets, gasInNeighbours,                                             \
                           gasCursor.isWeighted ? gasInWeights : 0, gasInSlots};                                       \
    const GasArcs gasOut = {gasAllOutOffsets, gasOutOffsets, gasOutNeighbours,                                         \
                            gasCursor.isWeighted ? gasOutWeights : 0, gasOutSlots};                                    \
    w->along = GAS_GATHER_OUT ? gasOut : gasIn;                                                                        \
    w->against = GAS_GATHER_OUT ? gasIn : gasOut;                                                                      \
    w->states = gasStates, w->next = gasNext, w->inbox = gasInbox, w->edgeStates = gasEdgeStates;                      \
    w->flags = gasFlags, w->waits = gasWaits, w->updates = gasUpdates, w->active = gasActive, w->stamps = gasStamps;   \
    w->far = gasFar, w->largeHubs = gasLargeHubs, w->counters = gasCounters, w->alone = isAlone, w->hasTerms = false

#if defined(GAS_REDUCE_SUM)
#define combine(a, b) ((a) + (b))
#elif defined(GAS_REDUCE_MIN)
#define combine(a, b) GAS_MIN(a, b)
#elif defined(GAS_REDUCE_MAX)
#define combine(a, b) GAS_MAX(a, b)
#elif defined(GAS_REDUCE_ANY)
#define combine(a, b) ((a) != identity() ? (a) : (b))
#endif

#define GAS_BOTH_WAYS (GAS_GATHER_BOTH && w->at.bothWays)

INLINE GasList gasList(const GasWork* w, global uint* entries, int counter)
{
    const GasList list = {entries, w->counters + counter, w->alone};
    return list;
}

INLINE GasList gasFarBucket(const GasWork* w)
{
    return gasList(w, w->far + (ulong)w->at.side * w->at.n, GAS_FAR);
}

INLINE bool gasOwns(const GasWork* w, uint v)
{
    return v - w->at.firstOwn < w->at.endOwn - w->at.firstOwn;
}

INLINE uint gasDegree(const GasWork* w, bool scatters, uint v)
{
    global const uint* first = scatters ? w->against.allOffsets : w->along.allOffsets;
    global const uint* second = scatters ? w->along.allOffsets : w->against.allOffsets;
    return first[v + 1] - first[v] + (GAS_BOTH_WAYS ? second[v + 1] - second[v] : 0);
}

INLINE bool gasIsSettled(const GasWork* w, uint v)
{
#ifdef GAS_USES_SETTLED
    const Vertex copy = w->states[v];
    return settled(&copy);
#else
    return false;
#endif
}

INLINE float gasPriority(const Vertex* state)
{
#ifdef GAS_USES_PRIORITY
    return (float)priority(state);
#else
    return -INFINITY;
#endif
}

INLINE Edge gasEdge(const GasWork* w, GasArcs arcs, ulong arc, uint isBack)
{
    Edge edge;
    edge.weight = arcs.weights ? termOfFloat64(arcs.weights[arc]) : 1;
#if GAS_EDGE_STATE
    edge.state = termOfFloat64(w->edgeStates[arcs.slots[arc] ^ isBack]);
#endif
#if GAS_EDGE_COLUMNS
    GAS_LOAD_EDGE(edge, (w->context.gasColumns + (ulong)GAS_COLUMNS * w->at.n + (ulong)GAS_EDGE_COLUMNS * (arcs.slots[arc] / 2)));
#endif
    return edge;
}

#if GAS_LINEAR
// In four sums, so that no addition waits for the last.
INLINE Gather gasSumTerms(const GasWork* w, GasArcs arcs, ulong arc, ulong stop, uint stride)
{
    Gather sums[4] = {0, 0, 0, 0};
#define GAS_TERM(arc) SINGLY(Gather, w->inbox + arcs.neighbours[arc])
    if (arcs.weights) {
        for (; arc + 3 * stride < stop; arc += 4 * stride) {
            PREFETCH(arcs.neighbours + arc + 256);
            PREFETCH(arcs.weights + arc + 256);
            UNROLL for (int i = 0; i < 4; ++i)
                sums[i] += GAS_TERM(arc + i * stride) * termOfFloat64(arcs.weights[arc + i * stride]);
        }
    } else {
        for (; arc + 3 * stride < stop; arc += 4 * stride) {
            PREFETCH(arcs.neighbours + arc + 256);
            UNROLL for (int i = 0; i < 4; ++i)
                sums[i] += GAS_TERM(arc + i * stride);
        }
    }
    for (; arc < stop; arc += stride)
        sums[0] += GAS_TERM(arc) * (arcs.weights ? termOfFloat64(arcs.weights[arc]) : 1);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
#endif

// Reduces every `stride`-th arc of v from the `first` on, and before the `end`; these count within each of its lists.
INLINE Gather gasGather(const GasWork* w, uint v, uint first, uint end, uint stride)
{
    const Vertex self = w->states[v];
    Gather sum = identity();
    for (uint side = 0; side <= GAS_BOTH_WAYS; ++side) {
        const GasArcs arcs = side == 0 ? w->along : w->against;
        const ulong start = arcs.offsets[v], stop = GAS_MIN(start + end, (ulong)arcs.offsets[v + 1]);
#if GAS_LINEAR
        if (w->hasTerms) {
            sum += gasSumTerms(w, arcs, start + first, stop, stride);
            continue;
        }
#endif
        for (ulong arc = start + first; arc < stop; arc += stride) {
            const Vertex other = w->states[arcs.neighbours[arc]];
            const Edge edge = gasEdge(w, arcs, arc, 1);
            const Gather term = gather(&w->context, &self, &other, &edge);
            sum = combine(sum, term);
#ifdef GAS_REDUCE_ANY
            if (sum != identity())
                return sum;
#endif
        }
    }
    return sum;
}

// What the vertices of one item have raised.
typedef struct {
    uint staying, arcs;
} GasTally;

INLINE void gasEnlist(const GasWork* w, GAS_SHARED GasQueue* queue, GasTally* tally, uint v, const Vertex* state, int raised)
{
    w->flags[v] = raised;
    gasAppend(queue, gasList(w, w->updates, GAS_UPDATES), v);
    tally->staying += (raised & STAY) != 0;
    if (w->alone) { // It scatters next, and a narrow frontier fits in the cache.
        PREFETCH(w->against.neighbours + w->against.offsets[v] + 3);
        if (w->against.weights)
            PREFETCH(w->against.weights + w->against.offsets[v] + 3);
    }
    tally->arcs += (raised & SIGNAL) && !(gasPriority(state) > w->at.threshold) ? gasDegree(w, true, v) : 0;
}

// Applies, and lists the vertex if it has flags or has changed. Where nobody reads it, it changes in place.
INLINE void gasApply(const GasWork* w, GAS_SHARED GasQueue* queue, GasTally* tally, uint v, Gather sum, bool inPlace)
{
    const Vertex before = w->states[v];
    Vertex after = before;
    const int raised = apply(&w->context, v, &after, sum) & (SIGNAL | STAY);
    bool differs = raised != 0;
#if !GAS_MAY_PUSH // Such a program signals every change.
    for (uint byte = 0; byte < sizeof(Vertex) && !differs; ++byte)
        differs = ((const uchar*)&before)[byte] != ((const uchar*)&after)[byte];
#endif
    if (!differs)
        return;
    (inPlace || w->hasTerms ? w->states : w->next)[v] = after;
    gasEnlist(w, queue, tally, v, &after, raised);
}

INLINE Gather gasTakeOffers(const GasWork* w, uint v)
{
    const Gather sum = w->inbox[v];
    w->inbox[v] = identity();
    return sum;
}

#if GAS_MAY_PUSH
typedef union {
    ulong wide;
    uint narrow;
    Gather held;
} GasBits;

INLINE ulong gasBitsOf(Gather held)
{
    GasBits bits = {0};
    bits.held = held;
    return sizeof(Gather) == 4 ? bits.narrow : bits.wide;
}

INLINE Gather gasOfBits(ulong word)
{
    GasBits bits;
    if (sizeof(Gather) == 4)
        bits.narrow = word;
    else
        bits.wide = word;
    return bits.held;
}

// Combines an offer into a vertex's inbox. Returns whether it was the first.
INLINE bool gasOffer(const GasWork* w, uint v, Gather offer)
{
    // A look first spares most offers an atomic. What it sees may be old, but an inbox only ever gains.
    ulong seen = gasBitsOf(GPU_SHAPE && ON_SIMULATOR ? identity() : w->inbox[v]);
    for (;;) {
        const Gather held = gasOfBits(seen);
        const Gather best = combine(held, offer);
        ulong found = seen;
        if (gasBitsOf(best) == seen)
            return false;
        if (w->alone && !GPU_SHAPE)
            w->inbox[v] = best;
        else if (sizeof(Gather) == 4)
            found = atomic_cmpxchg((global uint*)(w->inbox + v), (uint)seen, (uint)gasBitsOf(best));
#ifdef cl_khr_int64_base_atomics
        else
            found = atom_cmpxchg((global ulong*)(w->inbox + v), seen, gasBitsOf(best));
#endif
        if (found == seen)
            return seen == gasBitsOf(identity());
        seen = found;
    }
}
#endif

// Activates v for the next step, unless that has been done.
INLINE void gasWake(const GasWork* w, GAS_SHARED GasQueue* queue, uint v)
{
    const uint stamp = w->at.step + 1;
    if (!(GPU_SHAPE && ON_SIMULATOR) && w->stamps[v] == stamp)
        return;
    if (w->alone && !GPU_SHAPE)
        w->stamps[v] = stamp;
    else if (atomic_xchg(w->stamps + v, stamp) == stamp)
        return;
    gasAppend(queue, gasList(w, w->active, GAS_ACTIVE), v);
}

// Scatters over the arcs that gasGather would name. Only heads in this block count.
INLINE void gasScatter(const GasWork* w, GAS_SHARED GasQueue* queue, bool pushes, uint v, uint first, uint end, uint stride)
{
    const Vertex self = w->states[v];
    for (uint side = 0; side <= GAS_BOTH_WAYS; ++side) {
        const GasArcs arcs = side == 0 ? w->against : w->along;
        const ulong start = arcs.offsets[v], stop = GAS_MIN(start + end, (ulong)arcs.offsets[v + 1]);
        for (ulong arc = start + first; arc < stop; arc += stride) {
            const uint head = arcs.neighbours[arc];
            if (!gasOwns(w, head))
                continue;
            Vertex other = w->states[head];
            Edge edge = gasEdge(w, arcs, arc, 0);
#ifdef GAS_USES_SCATTER
            const bool wakes = scatter(&w->context, &self, &other, &edge);
#if GAS_EDGE_STATE
            w->edgeStates[arcs.slots[arc]] = toFloat64(wideOf(edge.state));
#endif
            if (!wakes)
                continue;
#endif
            if (gasIsSettled(w, head))
                continue;
#if GAS_MAY_PUSH
            // Applying to a copy tells whether the head stands to gain.
            const Gather offer = gather(&w->context, &other, &self, &edge);
            const int raised = apply(&w->context, head, &other, offer) & (SIGNAL | STAY);
            if (raised == 0)
                continue;
            if (pushes) {
                if (gasOffer(w, head, offer))
                    gasAppend(queue, gasList(w, w->active, GAS_ACTIVE), head);
                continue;
            }
#endif
            gasWake(w, queue, head);
        }
    }
}

// In `waits`.
#define GAS_UNLISTED 0
#define GAS_WAITING 1
#define GAS_OVERTAKEN 2 // Still on the far bucket, though it has signalled since.

// Deals with a listed vertex, but for its arcs. Returns whether those are to be scattered over now.
INLINE bool gasSignals(const GasWork* w, GAS_SHARED GasQueue queues[2], uint v)
{
    if ((w->flags[v] & STAY) && gasOwns(w, v))
        gasWake(w, queues, v);
    if (!(w->flags[v] & SIGNAL))
        return false;
#ifdef GAS_USES_PRIORITY
    const Vertex state = w->states[v];
    const uchar waited = w->waits[v];
    if (gasPriority(&state) > w->at.threshold) {
        if (waited == GAS_UNLISTED)
            gasAppend(queues + 1, gasFarBucket(w), v);
        w->waits[v] = GAS_WAITING;
        return false;
    }
    if (waited == GAS_WAITING)
        w->waits[v] = GAS_OVERTAKEN;
#endif
    if (w->alone || gasDegree(w, true, v) < w->at.largeHub)
        return true;
    w->largeHubs[atomic_inc(w->counters + GAS_LARGE_HUBS)] = v;
    return false;
}

// The vertices that gather over `largeHub` arcs or more, each cut into chunks of a quarter of that.
typedef struct {
    uint count;
    global const uint* vertices;    // Rising.
    global const uint* firstChunks; // And after the last, their number.
    global Gather* sums;            // Of each chunk.
} GasChunks;

// The last place in a rising list whose entry is at most `sought`.
INLINE uint gasPlaceOf(global const uint* list, uint count, uint sought)
{
    uint low = 0;
    for (uint high = count; high - low > 1;) {
        const uint middle = (low + high) / 2;
        low = list[middle] <= sought ? middle : low;
        high = list[middle] <= sought ? high : middle;
    }
    return low;
}

INLINE Gather gasSumChunks(GasChunks chunks, uint v)
{
    const uint place = gasPlaceOf(chunks.vertices, chunks.count, v);
    Gather sum = identity();
    for (uint chunk = chunks.firstChunks[place]; chunk < chunks.firstChunks[place + 1]; ++chunk) {
        const Gather term = chunks.sums[chunk];
        sum = combine(sum, term);
    }
    return sum;
}
