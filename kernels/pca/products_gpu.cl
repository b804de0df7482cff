// Products of a dense matrix with a block of vectors, in the GPU shape. The layout is described in products.cl.
// The matrix is always centred already, so `centring` and `work` are for the CPU shape alone.
//
// Checked: against a serial SVD, in tests/compute/analyses/pca/solvers_test.cpp.

// out = `rows` rows of the matrix, from `first` on, × block.
// Launch:  any number of groups; each takes GROUP rows at a time.
kernel void product(global const float* matrix, ulong first, ulong rows, ulong columns, ulong pitch,
                    global const float* centring, global float* work, ulong room, global const float* block, ulong width,
                    global float* out)
{
    matrix += first * pitch;
    local float shared[TILE_LOCAL_FLOATS];
    for (ulong top = get_group_id(0) * GROUP; top < rows; top += get_global_size(0)) {
        const ulong row = top + get_local_id(0);
        for (ulong c = 0; c < width; c += PANEL) {
            floatv tile[TILE_VECTORS];
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                tile[v] = 0;
            addTileProduct(tile, matrix + top * pitch, pitch, rows - top, block + c, width, columns, shared);
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                if (row < rows)
                    storev(tile[v], out + row * width + c + v * WIDTH);
        }
    }
}

// Each run of rows leaves its share of matrix' × block: columns × width sums. If the block is the matrix itself, the
// panels that lie wholly below the diagonal stay 0.
// Launch:  dimension 0 has a group for each run of rows, 1 for each GROUP columns, and 2 for each panel.
kernel void crossProduct(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* block,
                         ulong width, int isGram, global double* partial)
{
    local float shared[RUN * PANEL];
    const ulong part = get_group_id(0), j = get_group_id(1) * GROUP + get_local_id(0), c = get_group_id(2) * PANEL;
    const ulong end = isGram && c + PANEL <= get_group_id(1) * GROUP ? 0 : partStart(rows, part + 1, get_num_groups(0));
    widev totals[TILE_VECTORS];
    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
        totals[v] = 0;
    for (ulong top = partStart(rows, part, get_num_groups(0)); top < end; top += RUN) {
        const uint depth = MIN((ulong)RUN, end - top);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint e = get_local_id(0); e < depth * PANEL; e += GROUP)
            shared[e] = block[(top + e / PANEL) * width + c + e % PANEL];
        barrier(CLK_LOCAL_MEM_FENCE);
        floatv sums[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            sums[v] = 0;
        for (uint k = 0; k < depth && j < columns; ++k) {
            const float value = matrix[(top + k) * pitch + j];
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                sums[v] += value * loadv(shared + k * PANEL + v * WIDTH);
        }
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            totals[v] += widen(sums[v]);
    }
    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
        if (j < columns)
            storev(totals[v], partial + (part * columns + j) * width + c + v * WIDTH);
}
