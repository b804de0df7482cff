// Greedy k-means++ in the CPU shape: tries eight candidates for the next centre in one read of the points.
//
// Layout:  points are as in points.cl. `candidates` holds the eight coordinates of each padded dimension together.
//          trials[i] holds, for each candidate, point i's squared distance to the nearest centre if that one is taken.
//          So the lane that was chosen is also the state for the next round. Distances are taken by differences.
// Launch:  any number of groups.
// Output:  `sums` gets the trials' sums over each CHUNK points.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

#define AT_ONCE (WIDTH / 2) // Points that an item works on together, to hide the latency of its sums.
// Two neighbouring values, for each of the eight candidates. It is one load.
#define PAIRS_AT(pointer) as_float16((long8)as_long(LOAD(2, pointer)))

kernel void tryCandidates(global const float* points, ulong count, ulong padded, ulong dimensions,
                          global const float* candidates, global const Choice* choices, ulong round, global float* trials,
                          global double* sums)
{
    const int chosen = round == 0 ? -1 : choices[round - 1].lane;
    const ulong pitch = PITCH(padded), chunks = (count + CHUNK - 1) / CHUNK;
    // Every other round starts at the far end, which the last has left in the cache.
    const ulong part = round % 2 == 0 ? gridIndex(0) : gridSize(0) - 1 - gridIndex(0);
    const ulong lastChunk = partStart(chunks, part + 1, gridSize(0));
    for (ulong chunk = partStart(chunks, part, gridSize(0)); chunk < lastChunk; ++chunk) {
        const ulong end = MIN((chunk + 1) * CHUNK, count);
        double8 total = 0;
        for (ulong top = chunk * CHUNK; top < end; top += AT_ONCE) {
            global const float* point[AT_ONCE];
            float16 squares[AT_ONCE];
            UNROLL for (int i = 0; i < AT_ONCE; ++i) {
                point[i] = points + MIN(top + i, end - 1) * pitch;
                squares[i] = 0;
            }
            for (ulong j = 0; j < dimensions; j += 2) {
                PREFETCH(point[0] + (3 * pitch + j) * AT_ONCE);
                const float16 coordinates = LOAD(16, candidates + 8 * j).s08192a3b4c5d6e7f;
                UNROLL for (int i = 0; i < AT_ONCE; ++i) {
                    float16 difference = PAIRS_AT(point[i] + j) - coordinates;
                    if (HAS_GAPS)
                        difference *= PAIRS_AT(point[i] + padded + j);
                    squares[i] += difference * difference;
                }
            }
            UNROLL for (int i = 0; i < AT_ONCE; ++i)
                if (top + i < end) {
                    const float8 before = chosen < 0 ? INFINITY : trials[(top + i) * 8 + chosen];
                    const float8 own = squares[i].even + squares[i].odd, after = MIN(own, before);
                    STORE(8, after, trials + 8 * (top + i));
                    total += CONVERT(double8, after);
                }
        }
        STORE(8, total, sums + chunk * 8);
    }
}
