// The phases of a step in the GPU shape. Every item must call each.
//
// An item takes one vertex, and its first GAS_PIECE arcs. The arcs beyond are cut into pieces, and the items share out the
// pieces of all the group's vertices. So they have about as many arcs each, whatever the degrees, and adjacent items read
// adjacent arcs. A vertex's pieces depend only on its degree, and it reduces them in order.
// No lockstep is assumed: every item reaches every barrier. A loop that has one runs at least once, since PoCL takes far
// longer to compile a barrier that may be skipped.

#define GAS_PIECE 8
// The values that the group holds at once: a power of two, which keeps a large Gather within local memory.
#define GAS_SLOTS                                                                                                      \
    (sizeof(Gather) <= 8 ? 512u : sizeof(Gather) <= 32 ? 256u : sizeof(Gather) <= 128 ? 128u : sizeof(Gather) <= 512 ? 32u : 1u)

typedef struct {
    GasQueue queues[2];
    uint tally[2];
    uint listed; // In its upper half the vertices that have pieces, and in its lower half those pieces.
    uint vertices[GROUP], firstPieces[GROUP];
    Gather sums[GAS_SLOTS];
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
    const uint item = get_local_id(0), lanes = GAS_MIN(GAS_SLOTS, (uint)GROUP);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < lanes)
        shared->sums[item] = gasGather(w, v, first + item, end, lanes);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = lanes / 2; span > 0; span /= 2) {
        if (item < span)
            shared->sums[item] = combine(shared->sums[item], shared->sums[item + span]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shared->sums[0];
}

// Lists the pieces of each item's vertex, and returns their range. Every item must call it.
INLINE uint2 gasListPieces(local GasShared* shared, uint v, uint degree)
{
    const uint pieces = degree > GAS_PIECE ? GAS_MIN((degree - 1) / GAS_PIECE, (uint)GROUP) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        shared->listed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = 0;
    if (pieces > 0) {
        before = atomic_add(&shared->listed, 1 << 16 | pieces);
        shared->vertices[before >> 16] = v;
        shared->firstPieces[before >> 16] = before & 0xffff;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint2)(before & 0xffff, (before & 0xffff) + pieces);
}

// Every `stride`-th arc of a vertex, from the `first` on.
typedef struct {
    uint vertex, first, stride;
} GasPiece;

INLINE GasPiece gasPieceAt(local const GasShared* shared, uint index)
{
    const uint vertices = shared->listed >> 16;
    uint place = 0;
    for (uint span = GROUP / 2; span > 0; span /= 2)
        place += place + span < vertices && shared->firstPieces[place + span] <= index ? span : 0;
    const uint first = shared->firstPieces[place];
    const uint end = place + 1 < vertices ? shared->firstPieces[place + 1] : shared->listed & 0xffff;
    const GasPiece piece = {shared->vertices[place], GAS_PIECE + index - first, end - first};
    return piece;
}

INLINE void gasApplyAll(const GasWork* w, local GasShared* shared, uint count, int direction, GasChunks chunks)
{
    const uint item = get_local_id(0);
    const bool isPushed = GAS_MAY_PUSH && direction == GAS_PUSH;
    GasTally tally = {0, 0};
    ulong top = gridIndex(0) * GROUP;
    do {
        const uint v = top + item >= count ? 0 : direction == GAS_PULL ? w->at.firstOwn + top + item : w->active[top + item];
        const bool works = top + item < count && !gasIsSettled(w, v);
        uint degree = works && !isPushed ? gasDegree(w, false, v) : 0;
        Gather sum = identity();
        if (works && isPushed) {
            sum = gasTakeOffers(w, v);
        } else if (chunks.count > 0 && degree >= w->at.largeHub) {
            sum = gasSumChunks(chunks, v);
            degree = 0;
        } else if (degree > 0) {
            sum = gasGather(w, v, 0, GAS_PIECE, 1);
        }
#ifdef GAS_REDUCE_ANY
        degree = sum != identity() ? 0 : degree;
#endif

        const uint2 own = gasListPieces(shared, v, degree);
        const uint pieces = shared->listed & 0xffff;
        uint first = 0;
        do {
            const uint end = GAS_MIN(first + GAS_SLOTS, pieces);
            for (uint index = first + item; index < end; index += GROUP) {
                const GasPiece piece = gasPieceAt(shared, index);
                shared->sums[index - first] = gasGather(w, piece.vertex, piece.first, UINT_MAX, piece.stride);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint index = GAS_MAX(own.x, first); index < GAS_MIN(own.y, end); ++index) {
                const Gather term = shared->sums[index - first];
                sum = combine(sum, term);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        } while ((first += GAS_SLOTS) < pieces);

        if (works)
            gasApply(w, shared->queues, &tally, v, sum, isPushed);
        gasFlush(shared->queues, gasList(w, w->updates, GAS_UPDATES));
    } while ((top += gridItems()) < count);
    gasAddTally(w, shared, tally);
}

INLINE void gasScatterAll(const GasWork* w, local GasShared* shared, uint count, bool pushes)
{
    const uint item = get_local_id(0);
    ulong top = gridIndex(0) * GROUP;
    do {
        const uint v = top + item < count ? w->updates[top + item] : 0;
        const bool signals = top + item < count && gasSignals(w, shared->queues, v);
        gasListPieces(shared, v, signals ? gasDegree(w, true, v) : 0);
        if (signals)
            gasScatter(w, shared->queues, pushes, v, 0, GAS_PIECE, 1);
        for (uint index = item; index < (shared->listed & 0xffff); index += GROUP) {
            const GasPiece piece = gasPieceAt(shared, index);
            gasScatter(w, shared->queues, pushes, piece.vertex, piece.first, UINT_MAX, piece.stride);
        }
        gasFlush(shared->queues, gasList(w, w->active, GAS_ACTIVE));
#ifdef GAS_USES_PRIORITY
        gasFlush(shared->queues + 1, gasFarBucket(w));
#endif
    } while ((top += gridItems()) < count);
}
