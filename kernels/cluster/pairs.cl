// Squared distances between points. Those of near points are taken by differences, so that they lose no digits.
//
// MEASURE 0: no cell is missing.
//         1: over the cells that both points have, times all dimensions over those.
//         2: 2 (1 - r) over those cells. It needs three, and neither point may be constant on them.
//         A pair that has no such distance gives NaN.
//
// Layout:  points come in panels of 16, and a panel is `depth` rows of 16 values. NaN marks a missing cell. So a vector
//          holds one coordinate of WIDTH points, and adjacent items read adjacent values.
// Launch:  any number of groups; each takes QUERIES points at a time, and its items share out all the others.
// Checked: against serial loops, in tests/compute/analyses/cluster/trees_test.cpp.

#define WHOLE_QUERIES (GPU_SHAPE || WIDTH == 16 ? 8 : 6) // Narrower vectors come with half as many registers.
#define QUERIES (MEASURE == 0 ? WHOLE_QUERIES : MEASURE == 1 ? 4 : 2)
#define SUMS (MEASURE == 0 ? 1 : MEASURE == 1 ? 2 : 6)
#define RUN 256 // Long sums are made of short ones, to keep their digits.
#define PLACE(point, depth) ((point) / 16 * 16 * (depth) + (point) % 16)

constant int laneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE void addTerms(floatv sums[SUMS], floatv a, floatv b)
{
    const floatv difference = a - b, zero = 0, one = 1;
#if MEASURE == 0
    sums[0] += difference * difference;
#elif MEASURE == 1
    const floatv kept = difference == difference ? difference : zero;
    sums[0] += kept * kept;
    sums[1] += difference == difference ? one : zero;
#else
    const floatv x = difference == difference ? a : zero, y = difference == difference ? b : zero;
    sums[0] += x * y;
    sums[1] += difference == difference ? one : zero;
    sums[2] += x;
    sums[3] += y;
    sums[4] += x * x;
    sums[5] += y * y;
#endif
}

INLINE floatv distanceFrom(const floatv sums[SUMS], ulong depth)
{
#if MEASURE == 0
    return sums[0];
#elif MEASURE == 1
    return sums[0] * (float)depth / sums[1];
#else
    const floatv xx = sums[4] - sums[2] * sums[2] / sums[1], yy = sums[5] - sums[3] * sums[3] / sums[1], zero = 0, none = NAN;
    const floatv distance = 2 - 2 * (sums[0] - sums[2] * sums[3] / sums[1]) / (sqrt(xx) * sqrt(yy));
    return (sums[1] > 2.5f) & (xx > 1e-5f * sums[4]) & (yy > 1e-5f * sums[5]) ? MAX(distance, zero) : none;
#endif
}

// The sums between each query and the WIDTH points from `first` on. With `centres`, `totals` holds such sums already, and
// each pair's values are now taken about their means.
INLINE void sumPairs(floatv totals[QUERIES][SUMS], global const float* points, ulong depth, const ulong queries[QUERIES], ulong first,
                     bool centres)
{
    floatv sums[QUERIES][SUMS], means[QUERIES][2];
    UNROLL for (int q = 0; q < QUERIES; ++q) {
        UNROLL for (int side = 0; side < 2; ++side) {
            means[q][side] = 0;
#if MEASURE == 2
            if (centres)
                means[q][side] = totals[q][2 + side] / totals[q][1];
#endif
        }
        UNROLL for (int s = 0; s < SUMS; ++s)
            totals[q][s] = 0;
    }
    for (ulong start = 0; start < depth; start += RUN) {
        UNROLL for (int q = 0; q < QUERIES; ++q)
            UNROLL for (int s = 0; s < SUMS; ++s)
                sums[q][s] = 0;
        for (ulong j = start; j < MIN(start + RUN, depth); ++j) {
            const floatv others = loadAligned(points + PLACE(first, depth) + 16 * j);
            UNROLL for (int q = 0; q < QUERIES; ++q)
                addTerms(sums[q], (floatv)points[PLACE(queries[q], depth) + 16 * j] - means[q][0], others - means[q][1]);
        }
        UNROLL for (int q = 0; q < QUERIES; ++q)
            UNROLL for (int s = 0; s < SUMS; ++s)
                totals[q][s] += sums[q][s];
    }
}

// From each query to the WIDTH points from `first` on.
INLINE void distancesTo(floatv out[QUERIES], global const float* points, ulong depth, const ulong queries[QUERIES], ulong first)
{
    floatv totals[QUERIES][SUMS];
    sumPairs(totals, points, depth, queries, first, false);
#if MEASURE == 2
    // Where the shared cells lie far from 0 beside their spread, the variance cancels, and a second pass is needed.
    floatv cancelled = 0;
    UNROLL for (int q = 0; q < QUERIES; ++q) {
        const floatv most = 0.95f * totals[q][1], zero = 0, one = 1;
        const intv isFar = (totals[q][2] * totals[q][2] > most * totals[q][4]) | (totals[q][3] * totals[q][3] > most * totals[q][5]);
        cancelled += isFar & (totals[q][1] > 2.5f) ? one : zero;
    }
    if (sumv(cancelled) > 0)
        sumPairs(totals, points, depth, queries, first, true);
#endif
    UNROLL for (int q = 0; q < QUERIES; ++q)
        out[q] = distanceFrom(totals[q], depth);
}

// Row i of `out` gets the distances from point first + i to the later ones. `padded` is the points, in whole panels.
kernel void distanceRows(global const float* points, ulong padded, ulong depth, ulong first, ulong count, global float* out)
{
    for (ulong top = gridIndex(0) * QUERIES; top < count; top += gridSize(0) * QUERIES) {
        ulong queries[QUERIES];
        UNROLL for (int q = 0; q < QUERIES; ++q)
            queries[q] = first + MIN(top + q, count - 1);
        for (ulong other = ((first + top) / WIDTH + get_local_id(0)) * WIDTH; other < padded; other += GROUP * WIDTH) {
            floatv distances[QUERIES];
            distancesTo(distances, points, depth, queries, other);
            UNROLL for (int q = 0; q < QUERIES; ++q)
                if (top + q < count)
                    storeAligned(distances[q], out + (top + q) * padded + other);
        }
    }
}

#if MEASURE == 0 && !GPU_SHAPE
#define ACROSS (WIDTH == 16 ? 3 : 2) // Vectors of points in a tile, which fills the registers.

// The products of each query with the WIDTH points from each of `others` on.
INLINE void multiplyPairs(floatv totals[QUERIES][ACROSS], global const float* points, ulong depth, const ulong queries[QUERIES],
                          const ulong others[ACROSS])
{
    for (ulong start = 0; start < depth; start += RUN) {
        floatv sums[QUERIES][ACROSS];
        UNROLL for (int q = 0; q < QUERIES; ++q)
            UNROLL for (int v = 0; v < ACROSS; ++v)
                sums[q][v] = 0;
        for (ulong at = 16 * start, end = 16 * MIN(start + RUN, depth); at < end; at += 16) {
            floatv row[ACROSS];
            UNROLL for (int v = 0; v < ACROSS; ++v) {
                if (WIDTH == 16 || v == 0)
                    PREFETCH(points + PLACE(others[v], depth) + at + 128);
                row[v] = loadv(points + PLACE(others[v], depth) + at);
            }
            PREFETCH(points + PLACE(queries[QUERIES - 1], depth) + at + 128);
            UNROLL for (int q = 0; q < QUERIES; ++q) {
                const floatv value = points[PLACE(queries[q], depth) + at];
                UNROLL for (int v = 0; v < ACROSS; ++v)
                    sums[q][v] = value * row[v] + sums[q][v];
            }
        }
        UNROLL for (int q = 0; q < QUERIES; ++q)
            UNROLL for (int v = 0; v < ACROSS; ++v)
                totals[q][v] = start == 0 ? sums[q][v] : totals[q][v] + sums[q][v];
    }
}

// As distanceRows, by |a|^2 + |b|^2 - 2 a.b, which takes half of the operations. An item keeps a few later points in its
// cache, and passes all the queries by them. A pair for which that sum cancels five bits is taken again by differences.
kernel void productRows(global const float* points, global const float* squares, ulong padded, ulong depth, ulong first,
                        ulong count, global float* out)
{
    const ulong begin = first / 16 * 16;
    FOR_EACH(tile, ((padded - begin) / WIDTH + ACROSS - 1) / ACROSS) {
        ulong others[ACROSS];
        UNROLL for (int v = 0; v < ACROSS; ++v)
            others[v] = MIN(begin + (tile * ACROSS + v) * WIDTH, padded - WIDTH);
        for (ulong top = 0; top < count && first + top < others[ACROSS - 1] + WIDTH; top += QUERIES) {
            ulong queries[QUERIES];
            UNROLL for (int q = 0; q < QUERIES; ++q)
                queries[q] = first + MIN(top + q, count - 1);
            UNROLL for (int q = 0; q < QUERIES; ++q)
                UNROLL for (int v = 0; v < ACROSS; ++v)
                    PREFETCH_FAR(out + (queries[q] - first) * padded + others[v]);
            floatv products[QUERIES][ACROSS];
            multiplyPairs(products, points, depth, queries, others);
            for (int v = 0; v < ACROSS; ++v) {
                floatv distances[QUERIES], floors[QUERIES], exact[QUERIES];
                intv cancels = 0;
                UNROLL for (int q = 0; q < QUERIES; ++q) {
                    const floatv both = loadv(squares + others[v]) + squares[queries[q]];
                    distances[q] = exact[q] = both - 2 * products[q][v];
                    floors[q] = both * (1.0f / 32);
                    cancels |= distances[q] < floors[q];
                }
                if (PASTE(SUM, WIDTH)(cancels) != 0)
                    distancesTo(exact, points, depth, queries, others[v]);
                UNROLL for (int q = 0; q < QUERIES; ++q)
                    storev(distances[q] < floors[q] ? exact[q] : distances[q], out + (queries[q] - first) * padded + others[v]);
            }
        }
    }
}
#endif

// The same rows from a library's products of the points. Launch: any grid.
kernel void distancesOfProducts(global const float* squares, ulong first, ulong count, ulong later, ulong padded,
                                global float* out)
{
    FOR_EACH(e, count * later) {
        global float* cell = out + e / later * padded + first + e % later;
        *cell = MAX(squares[first + e / later] + squares[first + e % later] - 2 * *cell, 0.0f);
    }
}

typedef struct {
    int index; // -1 if no point of another group has a distance.
    float cost;
    float farthest;
    int unrelated; // Points that have no distance to it.
} Neighbour;

INLINE Neighbour joinedNeighbours(Neighbour a, Neighbour b)
{
    const bool takesB = b.cost < a.cost || (b.cost == a.cost && b.index < a.index);
    const Neighbour both = {takesB ? b.index : a.index, takesB ? b.cost : a.cost, MAX(a.farthest, b.farthest), a.unrelated + b.unrelated};
    return both;
}
DEFINE_SLICE_TOTAL(neighbourOfGroup, Neighbour, joinedNeighbours)

// For each listed point, the one of another group with the least 2 m n / (m + n) × distance, where m and n are their
// sizes. Ties go to the lowest index. Padding is in the group -1.
kernel void nearestOthers(global const float* points, ulong padded, ulong depth, global const float* sizes,
                          global const int* groups, global const uint* listed, ulong count, global Neighbour* found)
{
    local Neighbour scratch[QUERIES][GROUP];
    for (ulong top = gridIndex(0) * QUERIES; top < count; top += gridSize(0) * QUERIES) {
        ulong queries[QUERIES];
        floatv best[QUERIES], farthest[QUERIES];
        intv chosen[QUERIES], unrelated[QUERIES];
        UNROLL for (int q = 0; q < QUERIES; ++q) {
            queries[q] = listed[MIN(top + q, count - 1)];
            best[q] = INFINITY;
            chosen[q] = -1;
            farthest[q] = 0;
            unrelated[q] = 0;
        }
        for (ulong other = get_local_id(0) * WIDTH; other < padded; other += GROUP * WIDTH) {
            floatv distances[QUERIES];
            distancesTo(distances, points, depth, queries, other);
            const floatv size = loadAligned(sizes + other);
            const intv group = loadv(groups + other);
            UNROLL for (int q = 0; q < QUERIES; ++q) {
                const floatv cost = 2 * (size * sizes[queries[q]]) / (size + sizes[queries[q]]) * distances[q];
                const intv isOther = (group >= 0) & (group != groups[queries[q]]), isBetter = isOther & (cost < best[q]);
                best[q] = isBetter ? cost : best[q];
                chosen[q] = isBetter ? loadv(laneNumbers) + (int)other : chosen[q];
                if (MEASURE > 0) {
                    farthest[q] = isOther & (cost > farthest[q]) ? cost : farthest[q];
                    unrelated[q] -= isOther & (cost != cost);
                }
            }
        }
        UNROLL for (int q = 0; q < QUERIES; ++q) {
            float costs[WIDTH], mosts[WIDTH];
            int indices[WIDTH], counts[WIDTH];
            storev(best[q], costs);
            storev(farthest[q], mosts);
            storev(chosen[q], indices);
            storev(unrelated[q], counts);
            Neighbour own = {-1, INFINITY, 0, 0};
            UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
                const Neighbour ofLane = {indices[lane], costs[lane], mosts[lane], counts[lane]};
                own = joinedNeighbours(own, ofLane);
            }
            scratch[q][get_local_id(0)] = own;
        }
        for (uint q = 0; q < QUERIES; ++q) {
            const Neighbour all = neighbourOfGroup(scratch[q], scratch[q][get_local_id(0)], GROUP);
            if (get_local_id(0) == 0 && top + q < count)
                found[top + q] = all;
        }
        if (GPU_SHAPE)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
}
