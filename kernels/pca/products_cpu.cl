// Products of a dense matrix with a block of vectors, in the CPU shape. The layout is described in products.cl.
//
// With CENTRES the matrix is the data as they are stored, with no padding. Each item then centres RUN rows at a time
// into its own part of `work`, which stays in the cache, so that the data are never copied whole. `centring` has three
// rows of `pitch`: the means, what rounding took from those, and the scales.
//
// Launch:  any number of items; each takes one run of rows.
// Checked: against a serial SVD, in tests/pca/solvers_test.cpp.

// So many centred rows from `top` on, `pitch` apart.
INLINE global const float* slabAt(global const float* matrix, ulong top, ulong depth, ulong columns, ulong pitch,
                                  global const float* centring, global float* work)
{
    if (!CENTRES)
        return matrix + top * pitch;
    work += get_global_id(0) * RUN * pitch;
    for (ulong i = 0; i < depth; ++i) {
        global const float* row = matrix + (top + i) * columns;
        ulong j = 0;
        for (; j + WIDTH <= columns; j += WIDTH)
            storev(CENTRED(loadv, row, j), work + i * pitch + j);
        for (; j < pitch; ++j)
            work[i * pitch + j] = j < columns ? CENTRED(*, row, j) : 0;
    }
    return work;
}

// out = `rows` rows of the matrix, from `first` on, × block.
kernel void product(global const float* matrix, ulong first, ulong rows, ulong columns, ulong pitch,
                    global const float* centring, global float* work, global const float* block, ulong width,
                    global float* out)
{
    matrix += first * (CENTRES ? columns : pitch);
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += TILE_ROWS) {
        global const float* own = slabAt(matrix, top, LOWER((ulong)TILE_ROWS, end - top), columns, pitch, centring, work);
        ulong offsets[TILE_ROWS];
        tileOffsets(offsets, end - top, pitch);
        for (ulong c = 0; c < width; c += PANEL) {
            floatv tile[TILE_ROWS][TILE_VECTORS];
            clearTile(tile);
            addTileProduct(tile, own, offsets, 1, block + c, width, columns, matrix + (CENTRES ? (top + 2 * TILE_ROWS) * columns : (top + TILE_ROWS) * pitch));
            UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    if (top + i < end)
                        storev(tile[i][v], out + (top + i) * width + c + v * WIDTH);
        }
    }
}

// Each item leaves its rows' share of matrix' × block: columns × width sums. With `isGram` the block is the matrix
// itself, and only the upper triangle is of use.
kernel void crossProduct(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* centring,
                         global float* work, global const float* block, ulong width, int isGram, global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    global double* sums = partial + item * columns * width;
    for (ulong e = 0; e < columns * width; ++e)
        sums[e] = 0;
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += RUN) {
        const ulong depth = LOWER((ulong)RUN, end - top);
        global const float* slab = slabAt(matrix, top, depth, columns, pitch, centring, work);
        for (ulong c = 0; c < width; c += PANEL) {
            for (ulong j = 0; j < (isGram ? LOWER(c + PANEL, columns) : columns); j += TILE_ROWS) {
                // A tile that would pass the padding starts earlier, so that its offsets are constants.
                const ulong first = LOWER(j, pitch - TILE_ROWS);
                ulong offsets[TILE_ROWS];
                tileOffsets(offsets, TILE_ROWS, 1);
                floatv tile[TILE_ROWS][TILE_VECTORS];
                clearTile(tile);
                addTileProduct(tile, slab + first, offsets, pitch, (isGram ? slab : block + top * width) + c, width, depth,
                               matrix + (top + RUN) * (CENTRES ? columns : pitch) + j * RUN);
                UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v) {
                        global double* out = sums + (first + i) * width + c + v * WIDTH;
                        if (first + i >= j && first + i < columns)
                            storev(loadv(out) + widen(tile[i][v]), out);
                    }
            }
        }
    }
}
