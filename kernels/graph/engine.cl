// The Gather-Apply-Scatter engine: what both shapes share. docs/architecture.md has the model.
//
// Every block holds all states, and computes those of its own range of vertices. A step is:
//   gatherApply  reads `states`; for each vertex that changed or has flags, writes `next` and `flags`, and lists it
//   (exchange)   with several blocks, packUpdates and unpackUpdates give every block the whole list
//   commit       copies the listed states from `next`
//   scatter      fills `active`; a vertex is claimed through `stamps`, so n slots always suffice
// The order of the lists varies from run to run. No result depends on it: each vertex reduces its arcs in a fixed order.
// A sparse step touches nothing of size n.
//
// Checked: against serial algorithms, in tests/graph/engine_test.cpp.

// Indices into `counters`.
#define ACTIVE_COUNT 0
#define IS_DONE 1
#define UPDATE_COUNT 2
#define STAY_COUNT 3
#define SIGNAL_ARCS 4

// `numbers` holds the total, and then the parameters.
#define GRAPH_ARGUMENTS                                                                                                \
    uint n, uint stepIndex, uint firstOwn, uint endOwn, int bothWays, global const real *numbers,                      \
        global const uint *inOffsets, global const uint *inNeighbours, global const real *inWeights,                   \
        global const uint *outOffsets, global const uint *outNeighbours, global const real *outWeights,                \
        global const real *outWeightSums, int isWeighted, global Vertex *states, global Vertex *next,                  \
        global uchar *flags, global uint *updates, global uint *active, global uint *stamps, global uint *counters

typedef struct {
    global const uint* offsets;
    global const uint* neighbours;
    global const real* weights; // Null if every weight is 1.
} Arcs;

// Declares the context `c`, the arcs to gather over (`along`) and those to scatter over (`against`).
// With bothWays each is followed by the other.
#define OPEN_GRAPH                                                                                                     \
    Context context;                                                                                                   \
    context.n = n;                                                                                                     \
    context.step = stepIndex;                                                                                          \
    context.total = vload4(0, numbers);                                                                                \
    LOAD_PARAMETERS(context, (numbers + 4));                                                                           \
    context.inOffsets_ = inOffsets;                                                                                    \
    context.outOffsets_ = outOffsets;                                                                                  \
    context.outWeights_ = isWeighted ? outWeightSums : 0;                                                              \
    const Ctx c = &context;                                                                                            \
    const Arcs inArcs = {inOffsets, inNeighbours, isWeighted ? inWeights : 0};                                         \
    const Arcs outArcs = {outOffsets, outNeighbours, isWeighted ? outWeights : 0};                                     \
    const Arcs along = GATHER_OUT ? outArcs : inArcs, against = GATHER_OUT ? inArcs : outArcs

#if defined(REDUCE_SUM)
#define combine(a, b) ((a) + (b))
#elif defined(REDUCE_MIN)
#define combine(a, b) LOWER(a, b)
#elif defined(REDUCE_MAX)
#define combine(a, b) HIGHER(a, b)
#elif defined(REDUCE_ANY)
#define combine(a, b) ((a) != identity() ? (a) : (b))
#endif

INLINE uint degreeOf(Arcs first, Arcs second, int bothWays, uint v)
{
    return first.offsets[v + 1] - first.offsets[v] + (bothWays ? second.offsets[v + 1] - second.offsets[v] : 0);
}

INLINE bool isSettled(global const Vertex* state)
{
#ifdef USES_SETTLED
    const Vertex copy = *state;
    return settled(&copy);
#else
    return false;
#endif
}

// Reduces into `sum` every `stride`-th arc of v, from the `first` on.
INLINE Gather gatherArcs(Ctx c, Arcs arcs, global const Vertex* states, uint v, uint first, uint stride, Gather sum)
{
    const Vertex self = states[v];
    const uint end = arcs.offsets[v + 1];
    for (ulong arc = (ulong)arcs.offsets[v] + first; arc < end; arc += stride) {
#ifdef REDUCE_ANY
        if (sum != identity())
            break;
#endif
        const Vertex other = states[arcs.neighbours[arc]];
        const Edge edge = {arcs.weights ? arcs.weights[arc] : 1};
        const Gather value = gather(c, &self, &other, &edge);
        sum = combine(sum, value);
    }
    return sum;
}

INLINE Gather gatherVertex(Ctx c, Arcs along, Arcs against, int bothWays, global const Vertex* states, uint v,
                           uint first, uint stride)
{
    const Gather sum = gatherArcs(c, along, states, v, first, stride, identity());
    return bothWays ? gatherArcs(c, against, states, v, first, stride, sum) : sum;
}

// Applies, and stores the outcome. Returns the flags, or -1 if there are none and the state is as it was.
INLINE int applyVertex(Ctx c, global const Vertex* states, global Vertex* next, global uchar* flags, uint v, Gather sum)
{
    const Vertex before = states[v];
    Vertex after = before;
    const int raised = apply(c, v, &after, sum);
    bool differs = raised != 0;
    for (uint byte = 0; byte < sizeof(Vertex) && !differs; ++byte)
        differs = ((const uchar*)&before)[byte] != ((const uchar*)&after)[byte];
    if (!differs)
        return -1;
    next[v] = after;
    flags[v] = raised;
    return raised;
}

// Whether this call is the one that activates v for the next step.
INLINE bool claim(global uint* stamps, uint stepIndex, uint v)
{
#if !GPU_SHAPE
    if (stamps[v] == stepIndex + 1)
        return false; // A read is far cheaper than an atomic on a CPU.
#endif
    return atomic_xchg(stamps + v, stepIndex + 1) != stepIndex + 1;
}

// Whether the arc from a signalling vertex wakes its head, which must be in this block.
INLINE bool wakes(Ctx c, Arcs arcs, ulong arc, global const Vertex* states, uint v, uint firstOwn, uint endOwn)
{
    const uint head = arcs.neighbours[arc];
    if (head < firstOwn || head >= endOwn || isSettled(states + head))
        return false;
#ifdef USES_SCATTER
    const Vertex self = states[v], other = states[head];
    Edge edge = {arcs.weights ? arcs.weights[arc] : 1};
    return scatter(c, &self, &other, &edge);
#else
    return true;
#endif
}

// Runs init on the block's vertices, and lists them all as updates.
kernel void start(GRAPH_ARGUMENTS)
{
    OPEN_GRAPH;
    uint staying = 0, arcs = 0;
    FOR_EACH(i, endOwn - firstOwn) {
        const uint v = firstOwn + i;
        Vertex state = {0};
        const int raised = init(c, v, &state);
        next[v] = state;
        flags[v] = raised;
        updates[i] = v;
        staying += (raised & STAY) != 0;
        arcs += raised & SIGNAL ? degreeOf(against, along, bothWays, v) : 0;
    }
    if (staying + arcs > 0) {
        atomic_add(counters + STAY_COUNT, staying);
        atomic_add(counters + SIGNAL_ARCS, arcs);
    }
    if (get_global_id(0) == 0)
        counters[UPDATE_COUNT] = endOwn - firstOwn;
}

// Also clears the counters for the step that follows.
kernel void commit(GRAPH_ARGUMENTS, uint count)
{
    FOR_EACH(i, count)
        states[updates[i]] = next[updates[i]];
    if (get_global_id(0) == 0)
        counters[ACTIVE_COUNT] = counters[UPDATE_COUNT] = counters[STAY_COUNT] = counters[SIGNAL_ARCS] = 0;
}

typedef struct {
    Vertex state;
    uint vertex, flags;
} Update;

kernel void readSizes(global ulong* sizes)
{
    if (get_global_id(0) == 0) {
        sizes[0] = sizeof(Vertex);
        sizes[1] = sizeof(Update);
    }
}

kernel void packUpdates(GRAPH_ARGUMENTS, uint count, global Update* packed)
{
    FOR_EACH(i, count) {
        const Update update = {next[updates[i]], updates[i], flags[updates[i]]};
        packed[i] = update;
    }
}

kernel void unpackUpdates(GRAPH_ARGUMENTS, uint count, global const Update* packed)
{
    FOR_EACH(i, count) {
        updates[i] = packed[i].vertex;
        next[packed[i].vertex] = packed[i].state;
        flags[packed[i].vertex] = packed[i].flags;
    }
}

// Each group's share of the total over the block's vertices.
kernel void sumTotals(GRAPH_ARGUMENTS, global double* partial)
{
#ifdef USES_TOTAL
    local double scratch[GROUP];
    OPEN_GRAPH;
    real4 sum = 0;
    FOR_EACH(i, endOwn - firstOwn) {
        const Vertex state = states[firstOwn + i];
        sum += total(c, firstOwn + i, &state);
    }
    const real parts[4] = {sum.s0, sum.s1, sum.s2, sum.s3};
    for (int i = 0; i < 4; ++i)
        storeGroupSum(scratch, parts[i], partial + 4 * get_group_id(0) + i);
#endif
}

kernel void checkDone(GRAPH_ARGUMENTS)
{
#ifdef USES_DONE
    OPEN_GRAPH;
    if (get_global_id(0) == 0)
        counters[IS_DONE] = done(c);
#endif
}

kernel void readValues(GRAPH_ARGUMENTS, global double* values)
{
    FOR_EACH(i, endOwn - firstOwn) {
        const Vertex state = states[firstOwn + i];
        values[i] = value(&state);
    }
}
