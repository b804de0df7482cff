// The update of a factor, and the terms of the error, in the GPU shape. update_cpu.cl says what each gives.
//
// In an update each column waits for the one before, so an item takes a row. A group holds UPDATED_ROWS of them in local
// memory, which keeps the registers few at any rank, and lets it read and write global memory side by side.
//
// Launch:  any grid.
// Numbers: an update is in floats, which is all that its product is good for.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

#define ROW_PITCH (VECTORS + 1) // The 1 avoids bank conflicts.
#define GRAM_ROWS MIN(PADDED, 2048 / PADDED)
// A column that has died comes back as large as 1 over the root of this, and the square of that must fit a float.
#define LEAST_DIVISOR 1e-26f

kernel void update(global float* factor, global float* extrapolated, ulong rows, ulong rank, global const Float64* product,
                   global const Float64* gram, int halsRepeats, Float64 beta, ulong fixed)
{
    local float4 valueRows[UPDATED_ROWS * ROW_PITCH], targetRows[UPDATED_ROWS * ROW_PITCH], gramRows[GRAM_ROWS * VECTORS];
    local float *values = (local float*)valueRows, *targets = (local float*)targetRows, *grams = (local float*)gramRows;
    const uint item = get_local_id(0), own = item * ROW_PITCH * 4, vectors = (rank + 3) / 4;
    for (ulong top = gridIndex(0) * UPDATED_ROWS; top < rows; top += gridSize(0) * UPDATED_ROWS) {
        const uint count = MIN((ulong)UPDATED_ROWS, rows - top);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint e = item; e < count * PADDED; e += GROUP) {
            const uint at = e / PADDED * ROW_PITCH * 4 + e % PADDED;
            values[at] = extrapolated[top * PADDED + e];
            targets[at] = termOfFloat64(product[top * PADDED + e]);
        }
        for (int repeat = 0; repeat < MAX(halsRepeats, 1); ++repeat)
            for (uint first = fixed; first < rank; first += GRAM_ROWS) {
                const uint end = MIN(first + GRAM_ROWS, (uint)rank);
                barrier(CLK_LOCAL_MEM_FENCE);
                for (uint e = item; e < (end - first) * PADDED; e += GROUP)
                    grams[e] = termOfFloat64(gram[first * PADDED + e]);
                barrier(CLK_LOCAL_MEM_FENCE);
                for (uint r = first; item < count && r < end; ++r) {
                    float4 terms = 0;
                    for (uint v = 0; v < vectors; ++v)
                        terms += valueRows[item * ROW_PITCH + v] * gramRows[(r - first) * VECTORS + v];
                    const float value = values[own + r], target = targets[own + r], fitted = sumv(terms);
                    if (halsRepeats > 0)
                        values[own + r] = fmax(value + (target - fitted) / fmax(grams[(r - first) * PADDED + r], LEAST_DIVISOR), FLOOR);
                    else
                        targets[own + r] = fmax(value * (target / fmax(fitted, LEAST_DIVISOR)), FLOOR);
                }
            }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint e = item; e < count * PADDED; e += GROUP)
            if (e % PADDED >= fixed && e % PADDED < rank) {
                const float value = (halsRepeats > 0 ? values : targets)[e / PADDED * ROW_PITCH * 4 + e % PADDED];
                extrapolated[top * PADDED + e] = fmax(value + termOfFloat64(beta) * (value - factor[top * PADDED + e]), FLOOR);
                factor[top * PADDED + e] = value;
            }
    }
}

kernel void fitTerms(global const float* factor, ulong rows, ulong rank, global const Float64* product,
                     global const Float64* gram, global Float64* partial)
{
    local WideSum scratch[GROUP];
    WideSum cross = wideOf(0), squares = wideOf(0);
    FOR_EACH(e, rows * PADDED) {
        const uint r = e % PADDED;
        WideSum fitted = wideOf(0);
        for (uint s = 0; s < rank; ++s)
            fitted = wideSum(fitted, wideProduct(wideOf(factor[e - r + s]), fromFloat64(gram[s * PADDED + r])));
        cross = wideSum(cross, wideProduct(wideOf(factor[e]), fromFloat64(product[e])));
        squares = wideSum(squares, wideProduct(wideOf(factor[e]), fitted));
    }
    storeGroupSum(scratch, cross, partial + 2 * gridIndex(0));
    storeGroupSum(scratch, squares, partial + 2 * gridIndex(0) + 1);
}
