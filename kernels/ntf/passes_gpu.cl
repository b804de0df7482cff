// The passes of a CP sweep over the tensor, in the GPU shape. The arguments are those of passes_cpu.cl.
//
// Launch:  any number of groups in dimension 0. For project, dimension 1 covers the bands, GROUP at a time.
// Numbers: project sums 1,024 pixels in floats and the rest in doubles.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

kernel void contract(global const float* x, ulong pixels, ulong bands, global const float* last, global float* contracted)
{
    local float shared[TILE_LOCAL_FLOATS];
    for (ulong top = get_group_id(0) * GROUP; top < pixels; top += get_global_size(0)) {
        const ulong p = top + get_local_id(0);
        for (int r = 0; r < PADDED; r += TILE_COLUMNS) {
            floatv tile[TILE_VECTORS];
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                tile[v] = 0;
            addTileProduct(tile, x + top * bands, bands, pixels - top, last + r, PADDED, bands, shared);
            if (p < pixels) {
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    storev(tile[v], contracted + p * PADDED + r + v * WIDTH);
            }
        }
    }
}

// An item owns one band, so that adjacent items read adjacent values. The weights of RUN pixels are shared.
kernel void project(global const float* x, ulong pixels, ulong columns, ulong bands, global const float* first,
                    global const float* middle, double scale, global float* work, global double* partial,
                    ulong firstRow)
{
    first += firstRow * PADDED;
    local float weights[RUN * TILE_COLUMNS];
    const ulong part = get_group_id(0), k = get_group_id(1) * GROUP + get_local_id(0);
    const ulong begin = partStart(pixels, part, get_num_groups(0)), end = partStart(pixels, part + 1, get_num_groups(0));

    for (int r = 0; r < PADDED; r += TILE_COLUMNS) {
        floatv tile[TILE_VECTORS];
        widev sums[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
            tile[v] = 0;
            sums[v] = 0;
        }
        for (ulong top = begin; top < end; top += RUN) {
            const uint count = MIN((ulong)RUN, end - top);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint e = get_local_id(0); e < count * TILE_VECTORS; e += GROUP) {
                const ulong p = top + e / TILE_VECTORS, i = p / columns, at = r + e % TILE_VECTORS * WIDTH;
                storev(loadv(first + i * PADDED + at) * loadv(middle + (p - i * columns) * PADDED + at), weights + e * WIDTH);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint q = 0; q < count && k < bands; ++q) {
                const float value = x[(top + q) * bands + k];
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    tile[v] += value * loadv(weights + q * TILE_COLUMNS + v * WIDTH);
            }
            if ((top - begin) % 1024 == 0 || top + RUN >= end) {
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
                    sums[v] += widen(tile[v]);
                    tile[v] = 0;
                }
            }
        }
        if (k < bands) {
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                storev(scale * sums[v], partial + (part * bands + k) * PADDED + r + v * WIDTH);
        }
    }
}

kernel void residual(global const float* x, ulong pixels, ulong columns, ulong bands, ulong rank,
                     global const float* first, global const float* middle, global const float* last,
                     global const float* lastTransposed, float scale, global double* partial, ulong firstRow)
{
    first += firstRow * PADDED;
    local double scratch[GROUP];
    double total = 0;
    FOR_EACH(e, pixels * bands) {
        const ulong p = e / bands, k = e - p * bands, i = p / columns, j = p - i * columns;
        float difference = -scale * x[e];
        for (ulong r = 0; r < rank; ++r)
            difference += first[i * PADDED + r] * middle[j * PADDED + r] * lastTransposed[r * bands + k];
        total += difference * difference;
    }
    storeGroupSum(scratch, total, partial + get_group_id(0));
}
