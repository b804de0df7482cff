// The assignment step of k-means for one or two particles, in one read of the points, in the CPU shape.
//
// A matrix product, vectorised across centres, is fused with the arg-min and with the clusters' totals.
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

kernel void assign(global const float* points, ulong count, global const float* particles, Layout layout,
                   global Nearest* found, global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(count, item + 1, get_global_size(0));
    const ulong pitch = PITCH(layout.padded), length = layout.particles * layout.k * TOTALS(layout.padded);
    for (ulong j = 0; j < length; ++j)
        partial[item * length + j] = 0;

    // The particles take turns at a stretch of points that stays in the second cache.
    const ulong stretch = TILE_ROWS * (1 + 32768 / TILE_ROWS / pitch), begin = partStart(count, item, get_global_size(0));
    for (ulong turn = 0; begin + turn / layout.particles * stretch < end; ++turn) {
        const ulong p = turn % layout.particles, first = begin + turn / layout.particles * stretch;
        global const float* particle = particleAt(particles, layout, p);
        for (ulong top = first; top < MIN(first + stretch, end); top += TILE_ROWS) {
            global const float* rows = points + top * pitch;
            ulong offsets[TILE_ROWS];
            tileOffsets(offsets, end - top, pitch);
            floatv best[TILE_ROWS], second[TILE_ROWS];
            intv label[TILE_ROWS];
            UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
                best[i] = second[i] = INFINITY;
                label[i] = 0;
            }
            for (uint c = 0; c < layout.k; c += TILE_COLUMNS) {
                global const float* column = panelColumn(particle, layout, c);
                floatv tile[TILE_ROWS][TILE_VECTORS];
                UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                        tile[i][v] = loadv(column + layout.depth * PANEL + v * WIDTH);
                addTileProduct(tile, rows, offsets, 1, column, PANEL, layout.depth, rows + TILE_ROWS * pitch);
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
            const ulong present = MIN((ulong)TILE_ROWS, end - top);
            for (ulong i = 0; i < present; ++i)
                found[p * count + top + i] =
                    confirmed(rows + i * pitch, particle, layout, scores[i].label, scores[i].best, scores[i].second);
            for (ulong i = 0; i < present; ++i) {
                global const float* point = rows + i * pitch;
                const Nearest nearest = found[p * count + top + i];
                global double* totals = partial + item * length + (p * layout.k + nearest.label) * TOTALS(layout.padded);
                for (ulong j = 0; j < pitch; j += WIDTH)
                    storev(loadv(totals + j) + widen(loadv(point + j)), totals + j);
                totals[pitch] += 1;
                totals[pitch + 1] += nearest.distance;
                totals[pitch + 2] += nearest.margin;
            }
        }
    }
}
