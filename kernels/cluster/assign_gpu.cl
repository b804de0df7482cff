// The assignment step of k-means for one or two particles, in the GPU shape. The arguments are those of assign_cpu.cl.
//
// A group takes GROUP points at a time. Each item scores its point against the centres, a register tile at a time.
// Then, while those points are still in the cache, each item adds one column of them to the group's totals. No two
// items share a column, so there are no atomics, and the order of the sums is fixed.
//
// Launch:  any number of groups; each takes one run of points, and leaves particles × k totals.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

kernel void assign(global const float* points, ulong count, global const float* particles, Layout layout,
                   global Nearest* found, global double* partial)
{
    local float shared[TILE_LOCAL_FLOATS];
    local Nearest results[GROUP];
    const ulong item = get_local_id(0), part = get_group_id(0), end = partStart(count, part + 1, get_num_groups(0));
    const ulong pitch = PITCH(layout.padded), width = TOTALS(layout.padded), length = layout.particles * layout.k * width;
    for (ulong j = item; j < length; j += GROUP)
        partial[part * length + j] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);

    for (ulong top = partStart(count, part, get_num_groups(0)); top < end; top += GROUP) {
        global const float* rows = points + top * pitch;
        const ulong present = MIN((ulong)GROUP, end - top);
        for (ulong p = 0; p < layout.particles; ++p) {
            global const float* particle = particleAt(particles, layout, p);
            float best = INFINITY, second = INFINITY;
            uint label = 0;
            for (uint c = 0; c < layout.k; c += TILE_COLUMNS) {
                global const float* column = panelColumn(particle, layout, c);
                floatv tile[TILE_VECTORS];
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    tile[v] = loadv(column + layout.depth * PANEL + v * WIDTH);
                addTileProduct(tile, rows, pitch, present, column, PANEL, layout.depth, shared);
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
                    const float scores[WIDTH] = {tile[v].s0, tile[v].s1, tile[v].s2, tile[v].s3};
                    UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
                        second = MIN(second, MAX(best, scores[lane]));
                        label = scores[lane] < best ? c + v * WIDTH + lane : label;
                        best = MIN(best, scores[lane]);
                    }
                }
            }
            if (item < present) {
                const Nearest nearest = confirmed(rows + item * pitch, particle, layout, label, best, second);
                results[item] = nearest;
                found[p * count + top + item] = nearest;
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            global double* totals = partial + part * length + p * layout.k * width;
            for (ulong j = item; j < width; j += GROUP)
                for (ulong i = 0; i < present; ++i)
                    totals[results[i].label * width + j] += j < pitch        ? rows[i * pitch + j]
                                                            : j == pitch     ? 1
                                                            : j == pitch + 1 ? results[i].distance
                                                                             : results[i].margin;
        }
    }
}
