// The small steps of a CP sweep: everything that does not read the tensor.
//
// Layout:  a factor is rows × PADDED floats; PADDED is the rank rounded up to whole vectors, and the columns past
//          the rank hold 0. A tensor of any order is seen as I × J × K, J being all its middle modes together.
//          `middle` is the Khatri-Rao product of their factors, J × PADDED.
//          A kernel with `firstRow` works on a slab of the tensor that starts at that row of the first factor.
// Launch:  any grid.
// Numbers: products and Gram matrices are doubles, since the error is found from them by cancellation.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

#define VECTORS (PADDED / WIDTH)
#define FLOOR 1e-12 // The tensor has a root mean square of 1, so this suits any unit.

#if GPU_SHAPE
#define TILE_VECTORS (VECTORS % 4 == 0 ? 4 : 2)
#define SPAN 1 // The vectors of a fold that one item sums.
#else
#define TILE_VECTORS (VECTORS % 2 == 0 ? 2 : VECTORS % 3 == 0 ? 3 : 1)
#define SPAN VECTORS
#endif

// product[i] = scale * the sum over j of contracted[i, j] * middle[j].
kernel void foldRows(global const float* contracted, global const float* middle, ulong rows, ulong columns,
                     double scale, global double* product, ulong firstRow)
{
    product += firstRow * PADDED;
    FOR_EACH(e, rows * (VECTORS / SPAN)) {
        const ulong i = e / (VECTORS / SPAN), first = e % (VECTORS / SPAN) * SPAN * WIDTH;
        widev sums[SPAN];
        for (int v = 0; v < SPAN; ++v)
            sums[v] = 0;
        for (ulong left = 0; left < columns; left += 8)
            for (int v = 0; v < SPAN; ++v) {
                floatv sum = 0;
                for (ulong j = left; j < MIN(left + 8, columns); ++j) {
                    const ulong at = j * PADDED + first + v * WIDTH;
                    PREFETCH(contracted + i * columns * PADDED + at + 1024);
                    sum += loadv(contracted + i * columns * PADDED + at) * loadv(middle + at);
                }
                sums[v] += widen(sum);
            }
        for (int v = 0; v < SPAN; ++v)
            storev(scale * sums[v], product + i * PADDED + first + v * WIDTH);
    }
}

// product[j] = scale * the sum over i of contracted[i, j] * first[i].
// Rows are taken in batches, so that a CPU item streams along a few rows, and does not stride down all of them.
kernel void foldColumns(global const float* contracted, global const float* first, ulong rows, ulong columns,
                        double scale, global double* product, ulong firstRow)
{
    first += firstRow * PADDED;
    const ulong batch = GPU_SHAPE ? 64 : 8;
    for (ulong top = 0; top < rows; top += batch) {
        const ulong bottom = MIN(top + batch, rows);
        FOR_EACH(e, columns * VECTORS) {
            floatv sum = 0;
            for (ulong i = top; i < bottom; ++i) {
                PREFETCH(contracted + (i + batch) * columns * PADDED + e * WIDTH);
                sum += loadv(contracted + i * columns * PADDED + e * WIDTH) * loadv(first + i * PADDED + e % VECTORS * WIDTH);
            }
            const widev before = firstRow + top == 0 ? (widev)0 : loadv(product + e * WIDTH);
            storev(before + scale * widen(sum), product + e * WIDTH);
        }
    }
}

kernel void fillOnes(global float* middle, ulong columns)
{
    FOR_EACH(e, columns * VECTORS)
        storev((floatv)1, middle + e * WIDTH);
}

// Multiplies one middle mode's factor into `middle`. The mode has `size` indices, and changes every `inner` columns.
kernel void mttkrpMiddle(global float* middle, ulong columns, global const float* factor, ulong size, ulong inner,
                           int isFirst)
{
    FOR_EACH(e, columns * VECTORS) {
        const ulong row = e / VECTORS / inner % size;
        storev((isFirst ? (floatv)1 : loadv(middle + e * WIDTH)) * loadv(factor + row * PADDED + e % VECTORS * WIDTH), middle + e * WIDTH);
    }
}

// One middle mode's product: sums folded * middle, which lacks that mode's factor, over the other middle modes.
kernel void foldMiddle(global const double* folded, global const float* middle, ulong columns, ulong size, ulong inner,
                       global double* product)
{
    FOR_EACH(e, size * VECTORS) {
        widev sum = 0;
        for (ulong start = e / VECTORS * inner; start < columns; start += size * inner)
            for (ulong j = start; j < start + inner; ++j) {
                const ulong at = j * PADDED + e % VECTORS * WIDTH;
                sum += loadv(folded + at) * widen(loadv(middle + at));
            }
        storev(sum, product + e * WIDTH);
    }
}

// The Gram matrix of each of `parts` runs of rows.
kernel void gramParts(global const float* factor, ulong rows, ulong parts, global double* partial)
{
    FOR_EACH(e, parts * PADDED * VECTORS) {
        const ulong part = e / (PADDED * VECTORS), r = e / VECTORS % PADDED, end = partStart(rows, part + 1, parts);
        widev sum = 0;
        for (ulong i = partStart(rows, part, parts); i < end; ++i)
            sum += (double)factor[i * PADDED + r] * widen(loadv(factor + i * PADDED + e % VECTORS * WIDTH));
        storev(sum, partial + e * WIDTH);
    }
}

kernel void multiplyGrams(global double* joint, global const double* some, global const double* other)
{
    FOR_EACH(e, PADDED * PADDED)
        joint[e] = some[e] * other[e];
}

INLINE double timesGramRow(const double row[PADDED], global const double* gramRow)
{
    widev sum = 0;
    for (int v = 0; v < VECTORS; ++v)
        sum += loadv(row + v * WIDTH) * loadv(gramRow + v * WIDTH);
    return sumWide(sum);
}

INLINE void loadRow(double row[PADDED], global const float* source)
{
    for (int r = 0; r < PADDED; ++r)
        row[r] = source[r];
}

// In an update each column waits for the one before. So a CPU item works on TOGETHER rows, one in each lane.
#if GPU_SHAPE
#define TOGETHER 1
typedef double Lanes;
#else
#define TOGETHER WIDTH
typedef widev Lanes;
#endif
#define LANE(array, r, lane) ((double*)(array))[(r) * TOGETHER + (lane)]

INLINE Lanes timesGram(const Lanes values[PADDED], global const double* gramRow, ulong rank)
{
    Lanes sums[4] = {0, 0, 0, 0};
    for (ulong s = 0; s < rank; s += 4)
        UNROLL for (int i = 0; i < 4; ++i)
            sums[i] += values[s + i] * gramRow[s + i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Updates a factor from its product and the joint Gram matrix of the others, starting from its extrapolated copy. With
// `halsRepeats` of 0 the update is multiplicative. The extrapolated copy becomes the new factor extrapolated by beta.
// The first `fixed` columns stay as they are.
kernel void update(global float* factor, global float* extrapolated, ulong rows, ulong rank, global const double* product,
                   global const double* gram, int halsRepeats, double beta, ulong fixed)
{
    FOR_EACH(batch, (rows + TOGETHER - 1) / TOGETHER) {
        const ulong top = batch * TOGETHER, count = MIN((ulong)TOGETHER, rows - top);
        Lanes values[PADDED], targets[PADDED];
        for (int lane = 0; lane < TOGETHER; ++lane)
            for (ulong r = 0, i = top + MIN((ulong)lane, count - 1); r < (rank + 3) / 4 * 4; ++r) {
                LANE(values, r, lane) = extrapolated[i * PADDED + r];
                LANE(targets, r, lane) = product[i * PADDED + r];
            }
        for (int repeat = 0; repeat < halsRepeats; ++repeat)
            for (ulong r = fixed; r < rank; ++r) {
                const double inverse = 1 / (gram[r * PADDED + r] + 1e-56);
                const Lanes moved = values[r] + (targets[r] - timesGram(values, gram + r * PADDED, rank)) * inverse;
                values[r] = MAX(moved, (Lanes)FLOOR);
            }
        for (ulong r = fixed; r < rank; ++r) {
            const Lanes value =
                halsRepeats > 0 ? values[r] : values[r] * (targets[r] / (timesGram(values, gram + r * PADDED, rank) + 1e-56));
            targets[r] = MAX(value, (Lanes)FLOOR);
        }
        for (ulong lane = 0; lane < count; ++lane)
            for (ulong r = fixed, at = (top + lane) * PADDED + fixed; r < rank; ++r, ++at) {
                const double value = LANE(targets, r, lane), ahead = value + beta * (value - factor[at]);
                factor[at] = value;
                extrapolated[at] = MAX(ahead, FLOOR);
            }
    }
}

// Each group's share of <X, model> and of |model|^2, from one mode's factor, product and joint Gram matrix.
kernel void fitTerms(global const float* factor, ulong rows, ulong rank, global const double* product,
                     global const double* gram, global double* partial)
{
    local double scratch[GROUP];
    double cross = 0, squares = 0;
    FOR_EACH(i, rows) {
        double row[PADDED];
        loadRow(row, factor + i * PADDED);
        for (ulong r = 0; r < rank; ++r) {
            cross += row[r] * product[i * PADDED + r];
            squares += row[r] * timesGramRow(row, gram + r * PADDED);
        }
    }
    storeGroupSum(scratch, cross, partial + 2 * get_group_id(0));
    storeGroupSum(scratch, squares, partial + 2 * get_group_id(0) + 1);
}

kernel void scaleColumns(global float* factor, ulong rows, global const double* scales)
{
    FOR_EACH(e, rows * PADDED)
        factor[e] *= scales[e % PADDED];
}

// Sets the listed entries of a slab to the model's values, or to `fixedValue` unless that is NaN. `offset` is the
// index of the block's first entry, and `firstEntry` that of the slab's.
// Gives each group's sums of (old - new)^2 and of new^2.
kernel void refill(global float* x, ulong firstEntry, ulong columns, ulong bands, global const ulong* entries, ulong count,
                   ulong offset, global const float* first, global const float* middle, global const float* last, float fixedValue,
                   global double* partial)
{
    local double scratch[GROUP];
    double moved = 0, squares = 0;
    FOR_EACH(e, count) {
        const ulong at = entries[e] - offset, pixel = at / bands;
        floatv terms = 0;
        for (int r = 0; r < PADDED; r += WIDTH)
            terms += loadv(first + pixel / columns * PADDED + r) * loadv(middle + pixel % columns * PADDED + r) *
                     loadv(last + at % bands * PADDED + r);
        const double value = isnan(fixedValue) ? sumv(terms) : fixedValue;
        global float* fill = x + (entries[e] - firstEntry);
        moved += (*fill - value) * (*fill - value);
        squares += value * value;
        *fill = value;
    }
    storeGroupSum(scratch, moved, partial + 2 * get_group_id(0));
    storeGroupSum(scratch, squares, partial + 2 * get_group_id(0) + 1);
}

kernel void transposeFactor(global const float* factor, ulong rows, global float* transposed)
{
    FOR_EACH(e, rows * PADDED)
        transposed[e] = factor[e % rows * PADDED + e / rows];
}

// Sums parts in their order, as sumParts does, on top of what is there if it `adds`.
kernel void addParts(global const double* partial, ulong parts, ulong length, int adds, global double* out)
{
    FOR_EACH(j, length) {
        double sum = adds ? out[j] : 0;
        for (ulong part = 0; part < parts; ++part)
            sum += partial[part * length + j];
        out[j] = sum;
    }
}

// The rows of the Khatri-Rao product for some pixels, for a library's product to take.
kernel void listWeights(global const float* first, global const float* middle, ulong columns, ulong firstPixel, ulong pixels,
                        global float* weights)
{
    FOR_EACH(e, pixels * VECTORS) {
        const ulong p = firstPixel + e / VECTORS, r = e % VECTORS * WIDTH;
        storev(loadv(first + p / columns * PADDED + r) * loadv(middle + p % columns * PADDED + r), weights + e * WIDTH);
    }
}
