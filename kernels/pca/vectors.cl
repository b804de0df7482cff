// The steps of NIPALS around the pass over the matrix.
//
// Layout:  e is rows × pitch floats; pitch is a multiple of WIDTH, the padding is 0, and NaN marks a missing cell.
//          A component is a row vector u (one value for each row) and a column vector v of length 1. `us` holds them
//          `rows` apart and `vs` holds them `pitch` apart; `done` components are finished, and the next is in work.
//          A pass leaves these sums:  numerators[pitch], denominators[pitch], u'u, and one u_h'raw for each h < done.
//          Without HAS_GAPS the denominators are all u'u, and are not formed.
// Checked: against serial loops, in tests/compute/analyses/pca/nipals_test.cpp.

#if HAS_GAPS
#define OBSERVED(x, value) ((x) == (x) ? (value) : (floatv)0)
#else
#define OBSERVED(x, value) (value)
#endif

// The denominator of a regression whose observed cells hold the share `covered` of the other vector's squares. Each
// missing cell counts as a 0 of the weight `shrinkage`, and no denominator is less than `least`.
#define SHRUNK(covered, shrinkage, least) MAX((covered) + (shrinkage) * (1 - (covered)), least)

// The next v: the quotient of the sums, made orthogonal to the finished ones and scaled to length 1. Also the
// coefficients with which the next pass makes u orthogonal. `report` gets |v - old v| and the length before scaling.
// With gaps it also gets three sums about the term u (old v)': its squares, those on observed cells, and its product with e.
// Launch: one group.
kernel void nextColumnVector(global const double* sums, global float* vs, ulong pitch, ulong done,
                             global const double* squaresOfUs, global float* coefficients, global double* work,
                             float shrinkage, float least, global double* report)
{
    local double scratch[GROUP];
    const double squaresOfU = sums[2 * pitch];
    double observed = 0, product = 0;
    FOR_EACH(j, pitch) {
        const double denominator = HAS_GAPS ? squaresOfU * SHRUNK(sums[pitch + j] / squaresOfU, shrinkage, least) : squaresOfU;
        work[j] = denominator > 0 ? sums[j] / denominator : 0;
#if HAS_GAPS
        const double old = vs[done * pitch + j];
        observed += old * old * sums[pitch + j];
        product += old * sums[j];
#endif
    }
#if HAS_GAPS
    observed = groupSum(scratch, observed);
    product = groupSum(scratch, product);
#endif
    for (ulong h = 0; h < done; ++h) {
        double along = 0;
        FOR_EACH(j, pitch)
            along += work[j] * vs[h * pitch + j];
        along = groupSum(scratch, along);
        FOR_EACH(j, pitch)
            work[j] -= along * vs[h * pitch + j];
    }
    double squares = 0;
    FOR_EACH(j, pitch)
        squares += work[j] * work[j];
    const double length = sqrt(groupSum(scratch, squares));

    double change = 0;
    FOR_EACH(j, pitch) {
        const double value = length > 0 ? work[j] / length : 0, step = value - vs[done * pitch + j];
        change += step * step;
        vs[done * pitch + j] = value;
    }
    change = groupSum(scratch, change);
    FOR_EACH(h, done)
        coefficients[h] = sums[2 * pitch + 1 + h] / squaresOfUs[h];
    if (get_local_id(0) == 0) {
        report[0] = sqrt(change);
        report[1] = length;
        report[2] = squaresOfU;
        report[3] = observed;
        report[4] = product;
    }
}

// e -= scale * u v' for component `component`; a scale of 0 changes nothing. Then, for each run of rows, leaves the
// columns' sums of absolute values [pitch] and of squares [pitch].
// Launch: dimension 0 shares out the columns, and dimension 1 the runs of rows.
kernel void deflate(global float* e, ulong rows, ulong pitch, global const float* us, global const float* vs,
                    ulong component, float scale, global double* partial)
{
    const ulong part = get_group_id(1), end = partStart(rows, part + 1, get_num_groups(1));
    const ulong batch = GPU_SHAPE ? 64 : 4;
    global double* sums = partial + part * 2 * pitch;
    FOR_EACH(c, pitch / WIDTH) {
        storev((widev)0, sums + c * WIDTH);
        storev((widev)0, sums + pitch + c * WIDTH);
    }
    for (ulong top = partStart(rows, part, get_num_groups(1)); top < end; top += batch) {
        const ulong bottom = MIN(top + batch, end);
        FOR_EACH(c, pitch / WIDTH) {
            const ulong j = c * WIDTH;
            floatv absolutes = 0, squares = 0;
            for (ulong i = top; i < bottom; ++i) {
                PREFETCH(e + (i + batch) * pitch + j);
                floatv x = loadv(e + i * pitch + j);
                if (scale != 0) {
                    x -= scale * us[component * rows + i] * loadv(vs + component * pitch + j);
                    storev(x, e + i * pitch + j);
                }
                x = OBSERVED(x, x);
                absolutes += MAX(x, -x);
                squares += x * x;
            }
            storev(loadv(sums + j) + widen(absolutes), sums + j);
            storev(loadv(sums + pitch + j) + widen(squares), sums + pitch + j);
        }
    }
}

// The value of u at a row, from its raw regression on v: less its part along each finished u.
INLINE float orthogonalised(float raw, global const float* usAtRow, ulong rows, ulong done, global const float* coefficients)
{
    for (ulong h = 0; h < done; ++h)
        raw -= coefficients[h] * usAtRow[h * rows];
    return raw;
}
