// Greedy k-means++ in the CPU shape: tries eight candidates for the next centre in one read of the points.
//
// Layout:  points are as in points.cl. `candidates` holds the eight coordinates of each padded dimension together.
//          trials[i] holds, for each candidate, point i's squared distance to the nearest centre if that one is taken.
//          So the lane that was chosen is also the state for the next round. Distances are taken by differences.
// Launch:  any number of groups.
// Output:  `sums` gets the trials' sums over each CHUNK points.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

#define AT_ONCE 4 // Points that an item works on together, to hide the latency of its sums.

kernel void tryCandidates(global const float* points, ulong count, ulong padded, ulong dimensions,
                          global const float* candidates, global const Choice* choices, ulong round, global float* trials,
                          global double* sums)
{
    const int chosen = round == 0 ? -1 : choices[round - 1].lane;
    const ulong pitch = PITCH(padded), chunks = (count + CHUNK - 1) / CHUNK;
    const ulong lastChunk = partStart(chunks, gridIndex(0) + 1, gridSize(0));
    for (ulong chunk = partStart(chunks, gridIndex(0), gridSize(0)); chunk < lastChunk; ++chunk) {
        const ulong end = MIN((chunk + 1) * CHUNK, count);
        double8 total = 0;
        for (ulong top = chunk * CHUNK; top < end; top += AT_ONCE) {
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
        STORE(8, total, sums + chunk * 8);
    }
}
