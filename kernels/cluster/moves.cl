// Lists Hartigan's moves: the points whose change of cluster would lower the sum of squares, means and all.
//
// Layout:  points as in points.cl. `table` has, for each dimension, three rows of `width` clusters: the centres, the
//          weights n / (n + 1) of joining, and the weights n / (n - 1) of leaving. `width` is a multiple of WIDTH.
// Launch:  any grid. An item takes TILE points at a time, so that it reads the table once for them all.
// Output:  for each point its best cluster, which is its own if no move gains.
// Checked: by the absence of any gaining move afterwards, in tests/compute/analyses/cluster/clustering_test.cpp.

#define TILE 4

constant int laneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

MANY_REGISTERS
kernel void listMoves(global const float* points, ulong count, ulong padded, ulong dimensions, global const float* table,
                      ulong k, ulong width, global const uint* labels, global uint* targets)
{
    FOR_EACH(tile, (count + TILE - 1) / TILE) {
        global const float* own[TILE];
        floatv best[TILE];
        intv chosen[TILE];
        int label[TILE];
        UNROLL for (int i = 0; i < TILE; ++i) {
            own[i] = points + MIN(tile * TILE + i, count - 1) * PITCH(padded);
            label[i] = labels[MIN(tile * TILE + i, count - 1)];
            best[i] = INFINITY;
            chosen[i] = 0;
        }
        for (int c = 0; c < k; c += WIDTH) {
            floatv costs[TILE];
            UNROLL for (int i = 0; i < TILE; ++i)
                costs[i] = 0;
            for (ulong j = 0; j < dimensions; ++j) {
                const floatv centre = loadAligned(table + 3 * j * width + c), weight = loadAligned(table + (3 * j + 1) * width + c);
                UNROLL for (int i = 0; i < TILE; ++i) {
                    const floatv difference = own[i][j] - centre;
                    costs[i] += (HAS_GAPS ? weight * own[i][padded + j] : weight) * difference * difference;
                }
            }
            const intv numbers = loadv(laneNumbers) + c;
            UNROLL for (int i = 0; i < TILE; ++i) {
                const intv isBetter = (costs[i] < best[i]) & (numbers != label[i]) & (numbers < (int)k);
                best[i] = isBetter ? costs[i] : best[i];
                chosen[i] = isBetter ? numbers : chosen[i];
            }
        }
        UNROLL for (int i = 0; i < TILE; ++i) {
            float least = 0;
            for (ulong j = 0; j < dimensions; ++j) {
                const float difference = own[i][j] - table[3 * j * width + label[i]];
                least += (HAS_GAPS ? own[i][padded + j] : 1) * table[(3 * j + 2) * width + label[i]] * difference * difference;
            }
            float costs[WIDTH];
            int numbers[WIDTH], target = label[i];
            storev(best[i], costs);
            storev(chosen[i], numbers);
            UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
                target = costs[lane] < least ? numbers[lane] : target;
                least = MIN(costs[lane], least);
            }
            if (tile * TILE + i < count)
                targets[tile * TILE + i] = target;
        }
    }
}
