// The kernels of the Gather-Apply-Scatter engine. docs/vertex-programs.md has the model.
//
// Every block holds all states, and computes those of its own range of vertices. `updates` lists the vertices that
// changed or raised flags in the last step. From there a step goes in one of three directions:
//   push  their offers are combined into the `inbox` of each head that stands to gain, which then applies its inbox
//   wake  they list their heads in `active`, each once, and those gather over all their arcs
//   pull  every vertex gathers
// Gathering reads `states` and writes `next`, which is then committed. With several blocks the updates are exchanged
// first. The order of the lists varies from run to run, and no result depends on it: sums are never pushed, and each
// vertex reduces its arcs in a fixed order. A step that does not pull touches nothing of size n.
//
// Launch:  any number of groups, unless a kernel says otherwise.
// Checked: against a serial engine, in tests/compute/analyses/graph/engine_test.cpp.

typedef struct {
    Vertex state;
    uint vertex, flags;
} GasUpdate;

// As Engine::Sizes. One group.
kernel void gasReadSizes(global ulong* sizes)
{
    if (gridItem() > 0)
        return;
    sizes[0] = sizeof(Vertex);
    sizes[1] = sizeof(GasUpdate);
    sizes[2] = sizeof(Gather);
    sizes[3] = GAS_MAY_PUSH && sizeof(Gather) == 4;
#ifdef cl_khr_int64_base_atomics
    sizes[3] |= GAS_MAY_PUSH && sizeof(Gather) == 8;
#endif
}

// Runs init on all vertices, own or not. It counts those with flags, and lists them if it is asked to.
kernel void gasStart(GAS_ARGUMENTS, int lists)
{
    GAS_SHARE;
    GAS_OPEN(false);
    GasTally tally = {0, 0};
    uint unlisted = 0;
    FOR_EACH(v, w->at.n) {
        Vertex state = {0};
        const int raised = init(&w->context, v, &state) & (SIGNAL | STAY);
        w->states[v] = state;
#if defined(GAS_USES_PRIORITY) || defined(GAS_USES_SETTLED)
        w->waits[v] = GAS_UNLISTED;
#endif
        if (GAS_FLOOD && !lists)
            unlisted += raised == SIGNAL;
        else if (raised != 0)
            gasEnlist(w, shared->queues, &tally, v, &state, raised);
    }
    if (unlisted > 0)
        atomic_add(w->counters + GAS_UPDATES, unlisted);
    gasAddTally(w, shared, tally);
}

// Before the first scatter, which many runs never take.
kernel void gasClearInboxes(GAS_ARGUMENTS)
{
    FOR_EACH(v, gasCursor.n) {
        gasStamps[v] = 0;
#if GAS_MAY_PUSH
        gasInbox[v] = identity();
#endif
    }
}

INLINE void gasClearCounters(const GasWork* w)
{
    for (int i = GAS_ACTIVE; i <= GAS_LARGE_HUBS && gridItem() == 0; ++i)
        w->counters[i] = 0;
}

// Also clears the counters for the step that follows.
kernel void gasCommit(GAS_ARGUMENTS, uint count)
{
    GAS_OPEN(false);
    FOR_EACH(i, count)
        w->states[w->updates[i]] = w->next[w->updates[i]];
    gasClearCounters(w);
}

kernel void gasScatterUpdates(GAS_ARGUMENTS, uint count, int pushes)
{
    GAS_SHARE;
    GAS_OPEN(false);
    gasScatterAll(w, shared, count, pushes);
}

// The groups take turns at the chunks of the large hubs that gasScatterUpdates has set aside.
kernel void gasScatterLargeHubs(GAS_ARGUMENTS, int pushes)
{
    GAS_SHARE;
    GAS_OPEN(false);
    const uint length = w->at.largeHub / 4, groups = gridSize(0);
    uint own = gridIndex(0); // The first chunk of the next large hub that falls to this group.
    for (uint i = 0; i < w->counters[GAS_LARGE_HUBS]; ++i) {
        const uint chunks = (gasDegree(w, true, w->largeHubs[i]) + length - 1) / length;
        for (; own < chunks; own += groups) {
            gasScatter(w, shared->queues, pushes, w->largeHubs[i], own * length + get_local_id(0), (own + 1) * length, GROUP);
            gasFlush(shared->queues, gasList(w, w->active, GAS_ACTIVE));
        }
        own -= chunks;
    }
}

#if GAS_LINEAR
// Of all vertices, own or not, before a pull.
kernel void gasListTerms(GAS_ARGUMENTS)
{
    GAS_OPEN(false);
    const Edge edge = {1};
    FOR_EACH(v, w->at.n) {
        const Vertex state = w->states[v];
        w->inbox[v] = gather(&w->context, &state, &state, &edge);
    }
}
#endif

#define GAS_CHUNK_ARGUMENTS uint largeHubs, global const uint *vertices, global const uint *firstChunks, global Gather *sums

kernel void gasGatherLargeHubs(GAS_ARGUMENTS, int direction, GAS_CHUNK_ARGUMENTS)
{
    GAS_SHARE;
    GAS_OPEN(false);
    w->hasTerms = GAS_LINEAR && direction == GAS_PULL;
    const uint length = w->at.largeHub / 4;
    for (uint chunk = gridIndex(0); chunk < firstChunks[largeHubs]; chunk += gridSize(0)) {
        const uint place = gasPlaceOf(firstChunks, largeHubs, chunk), v = vertices[place];
        const uint first = (chunk - firstChunks[place]) * length;
        const bool works = gasOwns(w, v) && (direction == GAS_PULL || w->stamps[v] == w->at.step + 1) && !gasIsSettled(w, v);
        const Gather sum = gasGatherTogether(w, shared, v, first, works ? first + length : 0);
        if (get_local_id(0) == 0)
            sums[chunk] = sum;
    }
}

kernel void gasGatherApply(GAS_ARGUMENTS, int direction, GAS_CHUNK_ARGUMENTS)
{
    GAS_SHARE;
    GAS_OPEN(false);
    w->hasTerms = GAS_LINEAR && direction == GAS_PULL;
    const GasChunks chunks = {largeHubs, vertices, firstChunks, sums};
    const uint count = direction == GAS_PULL ? w->at.endOwn - w->at.firstOwn : w->counters[GAS_ACTIVE];
    gasApplyAll(w, shared, w->counters[GAS_DONE] ? 0 : count, direction, chunks);
}

// Delta-stepping. A signal whose priority is past the threshold waits on the far bucket. When nothing else is left, the
// threshold moves to delta past the least that waits.

// Floats as words that order as they do.
INLINE uint gasKeyOf(float number)
{
    return as_uint(number) ^ (as_int(number) < 0 ? UINT_MAX : 0x80000000u);
}

// Leaves the least key, inverted, in GAS_NEAREST, and clears GAS_FAR.
INLINE void gasFindNearest(const GasWork* w, uint count)
{
    uint least = UINT_MAX;
    FOR_EACH(i, count) {
        const uint v = gasFarBucket(w).entries[i];
        const Vertex state = w->states[v];
        least = w->waits[v] == GAS_WAITING ? GAS_MIN(least, gasKeyOf(gasPriority(&state))) : least;
    }
    if (least != UINT_MAX)
        atomic_max(w->counters + GAS_NEAREST, ~least);
    if (gridItem() == 0)
        w->counters[GAS_FAR] = 0;
}

// Lists as updates what is now near, and moves the rest to the other half. The cursor follows.
INLINE void gasRelease(GasWork* w, GAS_SHARED GasShared* shared, uint count)
{
    const uint key = ~w->counters[GAS_NEAREST];
    global const uint* bucket = gasFarBucket(w).entries;
    if (key != UINT_MAX)
        w->at.threshold = as_float(key ^ (key >> 31 ? 0x80000000u : UINT_MAX)) + w->at.delta;
    w->at.side ^= 1;
    GasTally tally = {0, 0};
    FOR_EACH(i, count) {
        const uint v = bucket[i];
        const Vertex state = w->states[v];
        if (w->waits[v] == GAS_WAITING && gasPriority(&state) > w->at.threshold) {
            gasAppend(shared->queues + 1, gasFarBucket(w), v);
            continue;
        }
        if (w->waits[v] == GAS_WAITING)
            gasEnlist(w, shared->queues, &tally, v, &state, SIGNAL);
        w->waits[v] = GAS_UNLISTED;
    }
    gasFlush(shared->queues + 1, gasFarBucket(w));
    gasAddTally(w, shared, tally);
}

#ifdef GAS_USES_PRIORITY
kernel void gasSurveyFar(GAS_ARGUMENTS, uint count)
{
    GAS_OPEN(false);
    gasFindNearest(w, count);
}

kernel void gasReleaseFar(GAS_ARGUMENTS, uint count, global GasCursor* moved)
{
    GAS_SHARE;
    GAS_OPEN(false);
    gasRelease(w, shared, count);
    if (gridItem() == 0)
        *moved = w->at;
}
#endif

#if !defined(GAS_USES_TOTAL) && !defined(GAS_USES_DONE)
// One group takes steps for as long as the frontier has at most `narrow` arcs, but no more than `most`, and for a
// bounded time. It logs how many vertices each has changed, and leaves the states committed.
kernel void gasSmallSteps(GAS_ARGUMENTS, int commits, int canPush, uint most, uint narrow, global GasCursor* moved, global uint* log)
{
    GAS_SHARE;
    GAS_OPEN(true);
    const GasChunks none = {0, 0, 0, 0};
    uint taken = 0;
    for (long budget = GPU_SHAPE ? 1 << 21 : 1 << 23;;) {
        GAS_SYNC;
        const uint updates = w->counters[GAS_UPDATES], arcs = w->counters[GAS_SIGNAL_ARCS], far = w->counters[GAS_FAR];
        const bool pushes = canPush && w->counters[GAS_STAYING] == 0;
        for (uint i = get_local_id(0); commits && i < updates; i += GROUP)
            w->states[w->updates[i]] = w->next[w->updates[i]];
        const ulong work = updates > 0 ? (ulong)updates + arcs : far / 4;
        budget -= (work + 16) * (pushes ? 1 : 16) + (GPU_SHAPE ? 2048 : 0); // A GPU waits long for each phase.
        if (taken == most || work > narrow || updates + far == 0 || (budget < 0 && taken > 0))
            break;
        GAS_SYNC;
        gasClearCounters(w);
        GAS_SYNC;
        // With nothing to do each phase is empty, which spares the compiler barriers under conditions.
        gasScatterAll(w, shared, updates, pushes);
        GAS_SYNC;
        const uint active = w->counters[GAS_ACTIVE];
        gasApplyAll(w, shared, active, pushes ? GAS_PUSH : GAS_WAKE, none);
        commits = !pushes;
        GAS_SYNC;
        const uint changed = w->counters[GAS_UPDATES];
        if (GAS_MAY_PUSH ? changed > 0 : active > 0) {
            if (get_local_id(0) == 0)
                log[taken] = changed;
            ++taken;
            w->context.step = ++w->at.step;
        }
#ifdef GAS_USES_PRIORITY
        if (updates == 0) {
            if (get_local_id(0) == 0)
                w->counters[GAS_NEAREST] = 0;
            GAS_SYNC;
            gasFindNearest(w, far);
            GAS_SYNC;
            gasRelease(w, shared, far);
            GAS_SYNC;
            // As Engine::releaseFar.
            const ulong released = (ulong)w->counters[GAS_UPDATES] + w->counters[GAS_SIGNAL_ARCS];
            w->at.delta = GAS_MAX(w->at.leastDelta, w->at.delta * (released < 2ul * far ? 2 : released > 8ul * far ? 0.5f : 1));
            commits = false;
        }
#endif
    }
    if (get_local_id(0) == 0)
        *moved = w->at;
}
#endif

kernel void gasPack(GAS_ARGUMENTS, uint count, int isInPlace, global GasUpdate* packed)
{
    FOR_EACH(i, count) {
        const uint v = gasUpdates[i];
        const GasUpdate update = {(isInPlace ? gasStates : gasNext)[v], v, gasFlags[v]};
        packed[i] = update;
    }
}

kernel void gasUnpack(GAS_ARGUMENTS, uint count, global const GasUpdate* packed)
{
    FOR_EACH(i, count) {
        gasUpdates[i] = packed[i].vertex;
        gasNext[packed[i].vertex] = packed[i].state;
        gasFlags[packed[i].vertex] = packed[i].flags;
    }
}

#ifdef GAS_USES_TOTAL
// Each group's share of the total over the block's vertices.
kernel void gasSumTotals(GAS_ARGUMENTS, global Float64* partial)
{
    local WideSum scratch[GROUP];
    GAS_OPEN(false);
    WideSum sums[4] = {wideOf(0), wideOf(0), wideOf(0), wideOf(0)};
    FOR_EACH(i, w->at.endOwn - w->at.firstOwn) {
        const Vertex state = w->states[w->at.firstOwn + i];
        const real4 terms = total(&w->context, w->at.firstOwn + i, &state);
        sums[0] = wideAdd(sums[0], terms.x);
        sums[1] = wideAdd(sums[1], terms.y);
        sums[2] = wideAdd(sums[2], terms.z);
        sums[3] = wideAdd(sums[3], terms.w);
    }
    UNROLL for (int i = 0; i < 4; ++i)
        storeGroupSum(scratch, sums[i], partial + 4 * gridIndex(0) + i);
}
#endif

#ifdef GAS_USES_DONE
kernel void gasCheckDone(GAS_ARGUMENTS)
{
    GAS_OPEN(false);
    if (gridItem() == 0)
        w->counters[GAS_DONE] = done(&w->context);
}
#endif

// Of all vertices, own or not. `gasWhich` is 0 for value(), and counts the outputs from 1.
kernel void gasReadValues(uint n, uint gasWhich, global const Vertex* states, global Float64* values)
{
    FOR_EACH(v, n) {
        const Vertex state = states[v];
        values[v] = toFloat64(wideOf(GAS_OUTPUT(state, gasWhich)));
    }
}
