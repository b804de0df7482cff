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

#if !GPU_SHAPE
// M' M V for 16 vectors in one read of a sparse M, whose rows are centred by subtracting `offsets` from their products.
// An item leaves in `partial` its sums for each column, and then the sum of its rows' centred products. It adds floats in
// `scratch`, which stays in its cache, and moves them to the doubles every few hundred rows.
kernel void sparseGramTimes(global const ulong* starts, global const uint* indices, global const float* values, ulong rows,
                            global const float* block, global const float* offsets, ulong columns, global float* scratch,
                            global double* partial)
{
    global float* sums = scratch + get_global_id(0) * 16 * columns;
    global double* totals = partial + get_global_id(0) * 16 * (columns + 1);
    for (ulong j = 0; j < 16 * columns; ++j)
        sums[j] = totals[j] = 0;
    double16 ofRows = 0;
    const ulong last = partStart(rows, get_global_id(0) + 1, get_global_size(0));
    for (ulong row = partStart(rows, get_global_id(0), get_global_size(0)), since = row; row < last; ++row) {
        const ulong first = starts[row] - starts[0], end = starts[row + 1] - starts[0];
        float16 parts[4] = {0, 0, 0, 0};
        ulong e = first;
        for (; e + 4 <= end; e += 4) {
            PREFETCH(indices + e + 512);
            PREFETCH(values + e + 512);
            UNROLL for (int i = 0; i < 4; ++i)
                parts[i] += values[e + i] * LOAD(16, block + 16ul * indices[e + i]);
        }
        for (; e < end; ++e)
            parts[0] += values[e] * LOAD(16, block + 16ul * indices[e]);
        const float16 product = (parts[0] + parts[1]) + (parts[2] + parts[3]) - LOAD(16, offsets);
        ofRows += CONVERT(double16, product);
        for (e = first; e < end; ++e) {
            global float* sum = sums + 16ul * indices[e];
            STORE(16, LOAD(16, sum) + values[e] * product, sum);
        }
        if (row + 1 < last && (row < since + 256 || starts[row] < starts[since] + 32 * columns))
            continue;
        since = row;
        for (ulong j = 0; j < 16 * columns; j += 16) {
            STORE(16, LOAD(16, totals + j) + CONVERT(double16, LOAD(16, sums + j)), totals + j);
            STORE(16, (float16)0, sums + j);
        }
    }
    STORE(16, ofRows, totals + 16 * columns);
}
#endif
