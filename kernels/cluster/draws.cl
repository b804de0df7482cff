// Ends a round of greedy k-means++: takes the best candidate, and draws the next eight, each point with a chance in
// proportion to its squared distance. So the host only queues rounds, and waits for none.
//
// Layout:  as in trials_cpu.cl. `errors` has each lane's sum over all points.
// Launch:  eight groups, one for each draw.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

typedef struct {
    Float64 share[8]; // Of the block's whole weight, at which a draw falls. Negative if it falls in another block.
} Draws;

// One lane of the sums of chunks or, if those are null, of the trials.
typedef struct {
    global const Float64* sums;
    global const float* trials;
    ulong count;
} Weights;

INLINE WideSum weightAt(Weights weights, ulong i)
{
    return weights.sums ? fromFloat64(weights.sums[8 * i]) : wideOf(weights.trials[8 * i]);
}

// Fills `pieces` with the sum of each item's piece of the weights, and returns their total. Every item must call it.
INLINE WideSum sumPieces(local WideSum* pieces, Weights weights)
{
    const uint item = get_local_id(0);
    WideSum sum = wideOf(0);
    for (ulong i = partStart(weights.count, item, GROUP); i < partStart(weights.count, item + 1, GROUP); ++i)
        sum = wideSum(sum, weightAt(weights, i));
    barrier(CLK_LOCAL_MEM_FENCE);
    pieces[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = wideOf(0);
    for (uint piece = 0; piece < GROUP; ++piece)
        sum = wideSum(sum, pieces[piece]);
    return sum;
}

// Sets `found` to the index at which the running sum of `weight` passes *rest, and leaves in that what falls within it.
// Whatever the rounding, it never takes a weight of 0.
#define FIND_PASSING(found, index, begin, end, weight)                                                                 \
    left = *rest;                                                                                                      \
    for (ulong index = (begin); index < (end) && wideRounded(left) >= 0; left = wideSum(left, -(weight)), ++index)     \
        if (wideRounded(weight) > 0)                                                                                   \
    found = index, *rest = left

INLINE ulong placeOfDraw(local const WideSum* pieces, Weights weights, WideSum* rest)
{
    ulong piece = 0, place = 0;
    WideSum left;
    FIND_PASSING(piece, each, 0, GROUP, pieces[each]);
    FIND_PASSING(place, i, partStart(weights.count, piece, GROUP), partStart(weights.count, piece + 1, GROUP), weightAt(weights, i));
    return place;
}

// A draw that falls in another block leaves zeros, so that the blocks' `candidates` and `drawn` can be added up.
kernel void drawCandidates(global const float* points, ulong firstPoint, ulong count, ulong padded, global const float* trials,
                           global const Float64* sums, global const ulong* errors, Draws draws, ulong round,
                           global Choice* choices, global ulong* drawn, global float* candidates)
{
    local WideSum pieces[GROUP];
    const uint d = gridIndex(0);
    // The bits of doubles that are not negative order as those do, so unlike devices agree.
    int lane = 0;
    for (int other = 1; other < 8; ++other)
        lane = errors[other] < errors[lane] ? other : lane;
    WideSum share = wideOf(0);
    UNROLL for (int each = 0; each < 8; ++each)
        share = each == d ? fromFloat64(draws.share[each]) : share;
    const bool isOwn = wideRounded(share) >= 0;

    const Weights ofChunks = {sums + lane, 0, (count + CHUNK - 1) / CHUNK};
    const WideSum total = sumPieces(pieces, ofChunks);
    WideSum rest = wideProduct(share, total);
    const ulong first = placeOfDraw(pieces, ofChunks, &rest) * CHUNK;
    const Weights ofPoints = {0, trials + 8 * first + lane, MIN((ulong)CHUNK, count - first)};
    sumPieces(pieces, ofPoints);
    const ulong point = first + placeOfDraw(pieces, ofPoints, &rest);

    for (ulong j = get_local_id(0); j < padded; j += GROUP)
        candidates[8 * j + d] = isOwn ? points[point * PITCH(padded) + j] : 0;
    if (get_local_id(0) == 0)
        drawn[8 * round + d] = isOwn ? firstPoint + point : 0;
    if (gridItem() == 0) {
        const Choice choice = {lane, errors[lane] == 0};
        choices[round] = choice;
    }
}
