// Greedy k-means++: tries eight candidates for the next centre in one read of the points.
//
// Layout:  points are as in points.cl. `candidates` holds the eight coordinates of each dimension together.
//          trials[i] holds, for each candidate, point i's squared distance to the nearest centre if that one is taken.
//          So the lane that was chosen is also the state for the next round. Distances are taken by differences.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

#define AT_ONCE (GPU_SHAPE ? 1 : 4) // Points that an item works on together, to hide the latency of its sums.

// `chosen` is the lane that won the last round, or -1 in the first. `sums` gets the trials' sums over each CHUNK points.
// Launch: any number of groups.
kernel void tryCandidates(global const float* points, ulong count, ulong padded, ulong dimensions,
                          global const float* candidates, int chosen, global float* trials, global double* sums)
{
    local double scratch[GROUP];
    const ulong pitch = PITCH(padded), chunks = (count + CHUNK - 1) / CHUNK;
    const ulong lastChunk = partStart(chunks, get_group_id(0) + 1, get_num_groups(0));
    for (ulong chunk = partStart(chunks, get_group_id(0), get_num_groups(0)); chunk < lastChunk; ++chunk) {
        const ulong end = MIN((chunk + 1) * CHUNK, count);
        double8 total = 0;
        for (ulong top = chunk * CHUNK + get_local_id(0) * AT_ONCE; top < end; top += GROUP * AT_ONCE) {
            global const float* point[AT_ONCE];
            float8 squares[AT_ONCE];
            UNROLL for (int i = 0; i < AT_ONCE; ++i) {
                point[i] = points + MIN(top + i, end - 1) * pitch;
                squares[i] = 0;
            }
            for (ulong j = 0; j < dimensions; ++j) {
                PREFETCH(point[0] + (4 * pitch + j) * AT_ONCE);
                const float8 coordinates = LOAD(8, candidates + 8 * j);
                UNROLL for (int i = 0; i < AT_ONCE; ++i) {
                    float8 difference = point[i][j] - coordinates;
                    if (HAS_GAPS)
                        difference *= point[i][padded + j];
                    squares[i] += difference * difference;
                }
            }
            UNROLL for (int i = 0; i < AT_ONCE; ++i)
                if (top + i < end) {
                    const float8 before = chosen < 0 ? INFINITY : trials[(top + i) * 8 + chosen];
                    const float8 after = MIN(squares[i], before);
                    STORE(8, after, trials + 8 * (top + i));
                    total += CONVERT(double8, after);
                }
        }
        double lane[8];
        vstore8(total, 0, lane);
        for (int c = 0; c < 8; ++c)
            storeGroupSum(scratch, lane[c], sums + chunk * 8 + c);
    }
}

typedef struct {
    long chunk[8]; // -1 where the draw fell in another block.
    double weight[8];
} Draws;

// For each draw, the point of its chunk at which the running sum of lane `chosen` passes its weight.
// Never a point at distance 0. Launch: any grid.
kernel void locateDraws(global const float* trials, ulong count, int chosen, Draws draws, global ulong* located)
{
    FOR_EACH(d, 8) {
        ulong last = 0;
        double sum = 0;
        const ulong end = draws.chunk[d] < 0 ? 0 : MIN((ulong)(draws.chunk[d] + 1) * CHUNK, count);
        for (ulong i = MAX(draws.chunk[d], 0L) * CHUNK; i < end && sum <= draws.weight[d]; ++i) {
            sum += trials[i * 8 + chosen];
            last = trials[i * 8 + chosen] > 0 ? i : last;
        }
        located[d] = last;
    }
}
