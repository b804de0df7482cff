// What the products of a matrix with a block of vectors share, and the sparse product.
//
// Layout:  a block has a row for each entry and `width` columns, a multiple of PANEL.
// Checked: against a serial SVD, in tests/compute/analyses/pca/solvers_test.cpp.

#define PANEL 16
#define TILE_VECTORS (PANEL / WIDTH)
// RUN terms at most are summed in float32, before the sum joins a wide total.

// out = a matrix in compressed rows × a block. `starts` has rows + 1 entries, and may begin above 0.
// Adjacent items of a GPU take adjacent vectors of one row; an item of a CPU takes a whole panel.
#define SPAN (GPU_SHAPE ? 1 : TILE_VECTORS)
kernel void sparseProduct(global const ulong* starts, global const uint* indices, global const float* values, ulong rows,
                          global const float* block, ulong width, global Float64* out)
{
    const ulong inRow = width / (SPAN * WIDTH);
    FOR_EACH(item, rows * inRow) {
        const ulong row = item / inRow, column = item % inRow * SPAN * WIDTH, end = starts[row + 1] - starts[0];
        WideVector totals[SPAN];
        UNROLL for (int v = 0; v < SPAN; ++v)
            totals[v] = wideZeros();
        for (ulong first = starts[row] - starts[0]; first < end; first += RUN) {
            floatv sums[SPAN];
            UNROLL for (int v = 0; v < SPAN; ++v)
                sums[v] = 0;
            for (ulong e = first; e < MIN(first + RUN, end); ++e)
                UNROLL for (int v = 0; v < SPAN; ++v)
                    sums[v] += values[e] * loadAligned(block + indices[e] * width + column + v * WIDTH);
            UNROLL for (int v = 0; v < SPAN; ++v)
                totals[v] = wideAddv(totals[v], sums[v]);
        }
        UNROLL for (int v = 0; v < SPAN; ++v)
            storeFloat64v(totals[v], out + row * width + column + v * WIDTH);
    }
}
