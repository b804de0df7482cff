// The small steps of a CP sweep: everything that does not read the tensor.
//
// Layout:  a factor is rows × PADDED floats; PADDED is the rank rounded up to whole vectors, and the columns past
//          the rank hold 0. A tensor of any order is seen as I × J × K, J being all its middle modes together.
//          `middle` is the Khatri-Rao product of their factors, J × PADDED.
//          A kernel with `firstRow` works on a slab of the tensor that starts at that row of the first factor.
// Launch:  any grid.
// Numbers: products and Gram matrices are wide sums, since the error is found from them by cancellation.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

#define VECTORS (PADDED / WIDTH)
#define FLOOR ((WideTerm)1e-12f) // The tensor has a root mean square of 1, so this suits any unit.

#if !GPU_SHAPE
#define TILE_VECTORS (VECTORS % 2 == 0 ? 2 : VECTORS % 3 == 0 ? 3 : 1)
#endif

// A kernel that forms a mode's product also forms the joint Gram matrix of the other modes, which saves a launch.
#define GRAM_ARGUMENTS global const Float64 *someGram, global const Float64 *otherGram, global Float64 *jointGram
#define JOIN_GRAMS                                                                                                     \
    FOR_EACH(entry, gridIndex(1) + gridIndex(2) == 0 ? PADDED * PADDED : 0)                                            \
        jointGram[entry] = toFloat64(wideProduct(fromFloat64(someGram[entry]), fromFloat64(otherGram[entry])))

kernel void multiplyGrams(GRAM_ARGUMENTS)
{
    JOIN_GRAMS;
}

// Multiplies one middle mode's factor into `middle`. The mode has `size` indices, and changes every `inner` columns.
kernel void mttkrpMiddle(global float* middle, ulong columns, global const float* factor, ulong size, ulong inner,
                         int isFirst)
{
    FOR_EACH(e, columns * VECTORS) {
        const ulong row = e / VECTORS / inner % size;
        storeAligned((isFirst ? (floatv)1 : loadAligned(middle + e * WIDTH)) * loadAligned(factor + row * PADDED + e % VECTORS * WIDTH), middle + e * WIDTH);
    }
}

kernel void scaleColumns(global float* factor, ulong rows, global const Float64* scales)
{
    FOR_EACH(e, rows * PADDED)
        factor[e] *= termOfFloat64(scales[e % PADDED]);
}

// Sets the listed entries of a slab to the model's values, or to `fixedValue` unless that is NaN. `offset` is the
// index of the block's first entry, and `firstEntry` that of the slab's.
// Gives each group's sums of (old - new)^2 and of new^2.
kernel void refill(global float* x, ulong firstEntry, ulong columns, ulong bands, global const ulong* entries, ulong count,
                   ulong offset, global const float* first, global const float* middle, global const float* last, float fixedValue,
                   global Float64* partial)
{
    local WideSum scratch[GROUP];
    WideSum moved = wideOf(0), squares = wideOf(0);
    FOR_EACH(e, count) {
        const ulong at = entries[e] - offset, pixel = at / bands;
        floatv terms = 0;
        for (int r = 0; r < PADDED; r += WIDTH)
            terms += loadAligned(first + pixel / columns * PADDED + r) * loadAligned(middle + pixel % columns * PADDED + r) *
                     loadAligned(last + at % bands * PADDED + r);
        const WideTerm value = isnan(fixedValue) ? sumv(terms) : fixedValue;
        global float* fill = x + (entries[e] - firstEntry);
        moved = wideAdd(moved, (*fill - value) * (*fill - value));
        squares = wideAdd(squares, value * value);
        *fill = value;
    }
    storeGroupSum(scratch, moved, partial + 2 * gridIndex(0));
    storeGroupSum(scratch, squares, partial + 2 * gridIndex(0) + 1);
}

kernel void transposeFactor(global const float* factor, ulong rows, global float* transposed)
{
    FOR_EACH(e, rows * PADDED)
        transposed[e] = factor[e % rows * PADDED + e / rows];
}

// The rows of the Khatri-Rao product for some pixels, for a library's product to take.
kernel void listWeights(global const float* first, global const float* middle, ulong columns, ulong firstPixel, ulong pixels,
                        global float* weights)
{
    FOR_EACH(e, pixels * VECTORS) {
        const ulong p = firstPixel + e / VECTORS, r = e % VECTORS * WIDTH;
        storeAligned(loadAligned(first + p / columns * PADDED + r) * loadAligned(middle + p % columns * PADDED + r), weights + e * WIDTH);
    }
}
