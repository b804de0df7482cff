// The update of a factor, and the terms of the error, in the CPU shape. factors.cl has the layout.
//
// Launch:  any grid.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

// In an update each column waits for the one before. So an item works on TOGETHER rows, one in each lane.
#define TOGETHER WIDTH
typedef widev Lanes;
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
    storeGroupSum(scratch, cross, partial + 2 * gridIndex(0));
    storeGroupSum(scratch, squares, partial + 2 * gridIndex(0) + 1);
}
