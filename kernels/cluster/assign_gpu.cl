// The assignment step of k-means for one or two particles, in the GPU shape. The layout is described in points.cl.
//
// `assign` is a matrix product in tiles of GROUP points by PANEL centres, fused with the arg-min. `totalClusters` then sorts
// runs of points by their labels, so that each sum has one owner and a fixed order, with no atomics.
//
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

INLINE Scores withScore(Scores scores, float score, uint label)
{
    const Scores next = {score < scores.best ? label : scores.label, MIN(scores.best, score),
                         MIN(scores.second, MAX(scores.best, score))};
    return next;
}

// Launch: dimension 0 has a group for each GROUP points, and dimension 1 picks the particle.
kernel void assign(global const float* points, ulong count, global const float* particles, Layout layout, global Nearest* found)
{
    local union {
        TileStage stage;
        Scores scores[TILE_ACROSS][GROUP];
    } shared;
    const uint item = get_local_id(0), pitch = PITCH(layout.padded), depth = layout.depth;
    const ulong top = gridIndex(0) * GROUP, p = gridIndex(1);
    global const float* particle = particleAt(particles, layout, p);

    const Scores none = {0, INFINITY, INFINITY};
    Scores scores[TILE_ROWS];
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        scores[i] = none;
    for (uint c = 0; c < layout.k; c += PANEL) {
        global const float* panel = panelColumn(particle, layout, c);
        float4 tile[TILE_ROWS];
        UNROLL for (int i = 0; i < TILE_ROWS; ++i)
            tile[i] = loadAligned(panel + depth * PANEL + TILE_COLUMN);
        addTileProduct(tile, points + top * pitch, pitch, count - top, panel, PANEL, PANEL, depth, &shared.stage);
        const uint label = c + TILE_COLUMN;
        UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
            scores[i] = withScore(withScore(scores[i], tile[i].x, label), tile[i].y, label + 1);
            scores[i] = withScore(withScore(scores[i], tile[i].z, label + 2), tile[i].w, label + 3);
        }
    }

    // Each item now takes one point, and joins what the items across the tile have found of it.
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        shared.scores[item % TILE_ACROSS][tileRow(i)] = scores[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    Scores all = none;
    UNROLL for (int across = 0; across < TILE_ACROSS; ++across) {
        const Scores some = shared.scores[across][item];
        all = withScore(all, some.best, some.label);
        all.second = MIN(all.second, some.second);
    }
    if (top + item < count)
        found[p * count + top + item] = confirmed(points + (top + item) * pitch, particle, layout, all.label, all.best, all.second);
}

// A bitonic sort. `size` is a power of two. Every item must call it.
INLINE void sortKeys(local uint* keys, uint size)
{
    for (uint sorted = 2; sorted <= size; sorted *= 2)
        for (uint span = sorted / 2; span > 0; span /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint pair = get_local_id(0); pair < size / 2; pair += GROUP) {
                const uint low = 2 * pair - (pair & (span - 1)), a = keys[low], b = keys[low + span];
                if ((a > b) == ((low & sorted) == 0)) {
                    keys[low] = b;
                    keys[low + span] = a;
                }
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// How many of the sorted keys are less than `key`. `size` is a power of two.
INLINE uint keysBefore(local const uint* keys, uint size, uint key)
{
    uint before = 0;
    for (uint span = size / 2; span > 0; span /= 2)
        before += keys[before + span - 1] < key ? span : 0;
    return before + (keys[before] < key);
}

// Launch: dimension 0 picks a part of the points, which leaves particles × k totals. The groups of dimension 1 share out
//         those totals, and dimension 2 picks the particle.
kernel void totalClusters(global const float* points, ulong count, Layout layout, global const Nearest* found,
                          global Float64* partial)
{
    local uint keys[SORTED_RUN]; // A point's label, and then its place in the run.
    local WideVector scratch[GROUP];
    const uint item = get_local_id(0), pitch = PITCH(layout.padded), quads = TOTALS(layout.padded) / 4, sums = layout.k * quads;
    const ulong part = gridIndex(0), p = gridIndex(2);
    const ulong begin = partStart(count, part, gridSize(0)), end = partStart(count, part + 1, gridSize(0));
    global Float64* totals = partial + (part * layout.particles + p) * sums * 4;
    for (ulong first = begin; first < end; first += SORTED_RUN) {
        const uint present = MIN((ulong)SORTED_RUN, end - first), size = 1 << (32 - clz(present | 1) - (popcount(present) == 1));
        global const Nearest* nearest = found + p * count + first;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = item; i < size; i += GROUP)
            keys[i] = i < present ? nearest[i].label * SORTED_RUN + i : UINT_MAX;
        sortKeys(keys, size);

        // The same for every run, so that a total keeps its owner.
        const uint slices = slicesFor(MIN((ulong)SORTED_RUN, end - begin) / layout.k), side = GROUP / slices;
        for (uint top = gridIndex(1) * side; top < sums; top += gridSize(1) * side) {
            const uint e = top + item % side, cluster = e / quads, column = e % quads * 4;
            const uint stop = e < sums ? keysBefore(keys, size, (cluster + 1) * SORTED_RUN) : 0;
            WideVector sum = wideZeros();
            for (uint at = keysBefore(keys, size, cluster * SORTED_RUN) + SLICE(slices); at < stop; at += slices) {
                const uint i = keys[at] % SORTED_RUN;
                sum = wideAddv(sum, column < pitch ? loadAligned(points + (first + i) * pitch + column)
                                                   : (float4)(1, nearest[i].distance, nearest[i].margin, 0));
            }
            sum = sliceTotalv(scratch, sum, slices);
            if (e < sums && SLICE(slices) == 0)
                storeFloat64v(first == begin ? sum : wideSumv(sum, loadFloat64v(totals + 4 * (ulong)e)), totals + 4 * (ulong)e);
        }
    }
}
