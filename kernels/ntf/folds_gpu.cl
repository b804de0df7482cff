// The sums over the contracted tensor and over a factor, in the GPU shape. folds_cpu.cl says what each gives.
//
// They are few and long, so each is cut into slices, as wide.cl describes.
//
// Launch:  any grid.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

// The item's slice of the sum over k < count of a[k * stepOfA] * b[k * PADDED].
INLINE WideVector sliceOfProducts(global const float* a, ulong stepOfA, global const float* b, ulong count, uint slices)
{
    WideVector sums = wideZeros();
    for (ulong top = SLICE(slices); top < count; top += 4 * slices) {
        float4 run = 0;
        UNROLL for (int i = 0; i < 4; ++i) {
            const ulong k = top + i * slices;
            run += k < count ? loadAligned(a + k * stepOfA) * loadAligned(b + k * PADDED) : (float4)0;
        }
        sums = wideAddv(sums, run);
    }
    return sums;
}

kernel void foldRows(global const float* contracted, global const float* middle, ulong rows, ulong columns,
                     Float64 scale, global Float64* product, ulong firstRow, GRAM_ARGUMENTS)
{
    local WideVector scratch[GROUP];
    JOIN_GRAMS;
    const uint slices = slicesFor(columns);
    FOR_EACH_SUM(e, rows * VECTORS, slices) {
        const ulong r = e % VECTORS * 4, count = e < rows * VECTORS ? columns : 0;
        WideVector sums = sliceOfProducts(contracted + e / VECTORS * columns * PADDED + r, PADDED, middle + r, count, slices);
        sums = sliceTotalv(scratch, sums, slices);
        if (count > 0 && SLICE(slices) == 0)
            storeFloat64v(wideScaledv(sums, fromFloat64(scale)), product + firstRow * PADDED + e * 4);
    }
}

kernel void foldColumns(global const float* contracted, global const float* first, ulong rows, ulong columns,
                        Float64 scale, global Float64* product, ulong firstRow, GRAM_ARGUMENTS)
{
    local WideVector scratch[GROUP];
    JOIN_GRAMS;
    const uint slices = slicesFor(rows);
    FOR_EACH_SUM(e, columns * VECTORS, slices) {
        const ulong count = e < columns * VECTORS ? rows : 0;
        WideVector sums =
            sliceOfProducts(contracted + e * 4, columns * PADDED, first + firstRow * PADDED + e % VECTORS * 4, count, slices);
        sums = sliceTotalv(scratch, sums, slices);
        if (count > 0 && SLICE(slices) == 0) {
            const WideVector before = firstRow == 0 ? wideZeros() : loadFloat64v(product + e * 4);
            storeFloat64v(wideSumv(before, wideScaledv(sums, fromFloat64(scale))), product + e * 4);
        }
    }
}

kernel void foldMiddle(global const Float64* folded, global const float* middle, ulong columns, ulong size, ulong inner,
                       global Float64* product, GRAM_ARGUMENTS)
{
    local WideVector scratch[GROUP];
    JOIN_GRAMS;
    const uint slices = slicesFor(columns / size);
    FOR_EACH_SUM(e, size * VECTORS, slices) {
        const ulong count = e < size * VECTORS ? columns / size : 0;
        WideVector sums = wideZeros();
        for (ulong k = SLICE(slices); k < count; k += slices) {
            const ulong at = ((k / inner * size + e / VECTORS) * inner + k % inner) * PADDED + e % VECTORS * 4;
            const WideVector term = loadFloat64v(folded + at);
            sums = wideAddv(sums, (term.rounded + term.lost) * loadAligned(middle + at));
        }
        sums = sliceTotalv(scratch, sums, slices);
        if (count > 0 && SLICE(slices) == 0)
            storeFloat64v(sums, product + e * 4);
    }
}

kernel void gramParts(global const float* factor, ulong rows, ulong parts, global Float64* partial)
{
    local WideVector scratch[GROUP];
    const uint slices = slicesFor(rows / parts);
    FOR_EACH_SUM(e, parts * PADDED * VECTORS, slices) {
        const ulong part = e / (PADDED * VECTORS), end = part < parts ? partStart(rows, part + 1, parts) : 0;
        WideVector sums = wideZeros();
        for (ulong i = partStart(rows, part, parts) + SLICE(slices); i < end; i += slices)
            sums = wideAddv(sums, factor[i * PADDED + e / VECTORS % PADDED] * loadAligned(factor + i * PADDED + e % VECTORS * 4));
        sums = sliceTotalv(scratch, sums, slices);
        if (part < parts && SLICE(slices) == 0)
            storeFloat64v(sums, partial + e * 4);
    }
}
