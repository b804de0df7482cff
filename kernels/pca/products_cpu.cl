// Products of a dense matrix with a block of vectors, in the CPU shape. The layout is described in products.cl.
//
// Launch:  any number of items; each takes one run of rows.
// Checked: against a serial SVD, in tests/pca/solvers_test.cpp.

// out = matrix × block.
kernel void product(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* block,
                    ulong width, global float* out)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += TILE_ROWS) {
        global const float* own = matrix + top * pitch;
        ulong offsets[TILE_ROWS];
        tileOffsets(offsets, end - top, pitch);
        for (ulong c = 0; c < width; c += PANEL) {
            floatv tile[TILE_ROWS][TILE_VECTORS];
            clearTile(tile);
            addTileProduct(tile, own, offsets, 1, block + c, width, columns, own + TILE_ROWS * pitch);
            UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    if (top + i < end)
                        storev(tile[i][v], out + (top + i) * width + c + v * WIDTH);
        }
    }
}

// Each item leaves its rows' share of matrix' × block: columns × width sums. If the block is the matrix itself, the
// panels that lie wholly below the diagonal stay 0.
kernel void crossProduct(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* block,
                         ulong width, int isGram, global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    global double* sums = partial + item * columns * width;
    for (ulong e = 0; e < columns * width; ++e)
        sums[e] = 0;
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += RUN) {
        const ulong depth = LOWER((ulong)RUN, end - top);
        for (ulong j = 0; j < columns; j += TILE_ROWS) {
            ulong offsets[TILE_ROWS];
            tileOffsets(offsets, columns - j, 1);
            for (ulong c = isGram ? j / PANEL * PANEL : 0; c < width; c += PANEL) {
                floatv tile[TILE_ROWS][TILE_VECTORS];
                clearTile(tile);
                addTileProduct(tile, matrix + top * pitch + j, offsets, pitch, block + top * width + c, width, depth,
                               matrix + (top + RUN) * pitch + j * RUN);
                UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
                        global double* out = sums + (j + i) * width + c + v * WIDTH;
                        if (j + i < columns)
                            storev(loadv(out) + widen(tile[i][v]), out);
                    }
            }
        }
    }
}
