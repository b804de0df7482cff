// The assignment step of k-means for one or two particles, in one read of the points, in the CPU shape.
//
// A matrix product, vectorised across centres, is fused with the arg-min and with the clusters' totals.
// If no centre has moved by more than `drift` since the last call, a point whose own centre is still nearer than any
// other can have come needs no product (Hamerly 2010). Its margin is then a lower bound. A negative drift spares none.
// The n × k distances are never stored. The layout is described in points.cl.
//
// Launch:  any number of items; each takes one run of points, and leaves particles × k totals.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

constant int lanes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// Merges the two halves of best<from>, second<from> and label<from> into new variables of half the width.
#define HALVE(from, to)                                                                                                \
    const PASTE(float, to) best##to = MIN(best##from.lo, best##from.hi);                                             \
    const PASTE(float, to) second##to = MIN(MAX(best##from.lo, best##from.hi), MIN(second##from.lo, second##from.hi)); \
    const PASTE(int, to) label##to = best##from.lo < best##from.hi ? label##from.lo : label##from.hi

INLINE Scores scoresOfLanes(floatv PASTE(best, WIDTH), floatv PASTE(second, WIDTH), intv PASTE(label, WIDTH))
{
#if WIDTH == 16
    HALVE(16, 8);
#endif
    HALVE(8, 4);
    HALVE(4, 2);
    const Scores scores = {best2.x < best2.y ? label2.x : label2.y, MIN(best2.x, best2.y),
                           MIN(MAX(best2.x, best2.y), MIN(second2.x, second2.y))};
    return scores;
}

#define MOST_IN_STRETCH (TILE_ROWS * 64)

// Whether a point keeps its label for certain. If so, its distance and margin are brought up to date.
INLINE bool staysPut(global const float* point, global const float* particle, Layout layout, float drift, global Nearest* found)
{
    const uint label = found->label;
    const float distance = distanceTo(point, particle + layout.panelFloats + label * layout.padded, layout.padded);
    // A score is rounded in proportion to the squares of the point and the centre.
    const float rounding = 2e-5f * (panelColumn(particle, layout, label)[layout.depth * PANEL] + found->distance + found->margin);
    const float others = sqrt(MAX(found->distance + found->margin - rounding, 0.0f)) - drift;
    found->distance = distance;
    found->margin = others * others - distance;
    return (others > 0) & (others * others > distance);
}

// Finds the nearest centres of up to TILE_ROWS listed points.
INLINE void assignTile(global const float* points, const uint* listed, ulong present, global const float* particle, Layout layout,
                       global Nearest* found, global const float* next)
{
    const ulong pitch = PITCH(layout.padded);
    ulong offsets[TILE_ROWS];
    floatv best[TILE_ROWS], second[TILE_ROWS];
    intv label[TILE_ROWS];
    UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
        offsets[i] = listed[MIN((ulong)i, present - 1)] * pitch;
        best[i] = second[i] = INFINITY;
        label[i] = 0;
    }
    for (uint c = 0; c < layout.k; c += TILE_COLUMNS) {
        global const float* column = panelColumn(particle, layout, c);
        floatv tile[TILE_ROWS][TILE_VECTORS];
        UNROLL for (int i = 0; i < TILE_ROWS; ++i)
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                tile[i][v] = loadv(column + layout.depth * PANEL + v * WIDTH);
        addTileProduct(tile, points, offsets, 1, column, PANEL, layout.depth, next);
        UNROLL for (int i = 0; i < TILE_ROWS; ++i)
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
                const floatv score = tile[i][v], loser = MAX(best[i], score);
                second[i] = MIN(second[i], loser);
                label[i] = score < best[i] ? loadv(lanes) + (int)(c + v * WIDTH) : label[i];
                best[i] = MIN(score, best[i]);
            }
    }
    // Stage by stage, so that the long chains of the tile's points run side by side.
    Scores scores[TILE_ROWS];
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        scores[i] = scoresOfLanes(best[i], second[i], label[i]);
    for (ulong i = 0; i < present; ++i)
        found[listed[i]] = confirmed(points + listed[i] * pitch, particle, layout, scores[i].label, scores[i].best, scores[i].second);
}

kernel void assign(global const float* points, ulong count, global const float* particles, Layout layout, float drift,
                   global Nearest* found, global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(count, item + 1, get_global_size(0));
    const ulong pitch = PITCH(layout.padded), length = layout.particles * layout.k * TOTALS(layout.padded);
    for (ulong j = 0; j < length; ++j)
        partial[item * length + j] = 0;

    // The particles take turns at a stretch of points that stays in the cache.
    const ulong stretch = MIN((ulong)MOST_IN_STRETCH, TILE_ROWS * (1 + 16384 / TILE_ROWS / pitch));
    for (ulong first = partStart(count, item, get_global_size(0)); first < end; first += stretch) {
        global const float* rows = points + first * pitch;
        const uint size = MIN(stretch, end - first);
        for (ulong p = 0; p < layout.particles; ++p) {
            global const float* particle = particleAt(particles, layout, p);
            global Nearest* own = found + p * count + first;
            uint listed[MOST_IN_STRETCH], open = 0;
            for (uint i = 0; i < size; ++i) {
                listed[open] = i;
                open += drift < 0 || !staysPut(rows + i * pitch, particle, layout, drift, own + i);
            }
            for (uint top = 0; top < open; top += TILE_ROWS)
                assignTile(rows, listed + top, MIN((uint)TILE_ROWS, open - top), particle, layout, own, rows + (size + top) * pitch);
            for (uint i = 0; i < size; ++i) {
                global double* totals = partial + item * length + (p * layout.k + own[i].label) * TOTALS(layout.padded);
                for (ulong j = 0; j < pitch; j += WIDTH) {
                    PREFETCH_FAR(rows + (size + i) * pitch + j);
                    storev(loadv(totals + j) + widen(loadv(rows + i * pitch + j)), totals + j);
                }
                totals[pitch] += 1;
                totals[pitch + 1] += own[i].distance;
                totals[pitch + 2] += own[i].margin;
            }
        }
    }
}
