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
kernel void nextColumnVector(global const Float64* sums, global float* vs, ulong pitch, ulong done,
                             global const Float64* squaresOfUs, global float* coefficients, global WideTerm* work,
                             float shrinkage, float least, global Float64* report)
{
    local WideSum scratch[GROUP];
    const WideTerm squaresOfU = termOfFloat64(sums[2 * pitch]);
    WideSum observed = wideOf(0), product = wideOf(0);
    FOR_EACH(j, pitch) {
        const WideTerm numerator = termOfFloat64(sums[j]), covered = HAS_GAPS ? termOfFloat64(sums[pitch + j]) : 0;
        const WideTerm denominator = HAS_GAPS ? squaresOfU * SHRUNK(covered / squaresOfU, shrinkage, least) : squaresOfU;
        work[j] = denominator > 0 ? numerator / denominator : 0;
#if HAS_GAPS
        const WideTerm old = vs[done * pitch + j];
        observed = wideAdd(observed, old * old * covered);
        product = wideAdd(product, old * numerator);
#endif
    }
    storeGroupSum(scratch, observed, report + 3);
    storeGroupSum(scratch, product, report + 4);
    for (ulong h = 0; h < done; ++h) {
        WideSum sum = wideOf(0);
        FOR_EACH(j, pitch)
            sum = wideAdd(sum, work[j] * vs[h * pitch + j]);
        const WideTerm along = wideRounded(groupSum(scratch, sum));
        FOR_EACH(j, pitch)
            work[j] -= along * vs[h * pitch + j];
    }
    WideSum squares = wideOf(0);
    FOR_EACH(j, pitch)
        squares = wideAdd(squares, work[j] * work[j]);
    const WideTerm length = sqrt(wideRounded(groupSum(scratch, squares)));

    WideSum change = wideOf(0);
    FOR_EACH(j, pitch) {
        const WideTerm value = length > 0 ? work[j] / length : 0, step = value - vs[done * pitch + j];
        change = wideAdd(change, step * step);
        vs[done * pitch + j] = value;
    }
    change = groupSum(scratch, change);
    FOR_EACH(h, done)
        coefficients[h] = termOfFloat64(sums[2 * pitch + 1 + h]) / termOfFloat64(squaresOfUs[h]);
    if (get_local_id(0) == 0) {
        report[0] = toFloat64(wideOf(sqrt(wideRounded(change))));
        report[1] = toFloat64(wideOf(length));
        report[2] = sums[2 * pitch];
    }
}

// The value of u at a row, from its raw regression on v: less its part along each finished u.
INLINE float orthogonalised(float raw, global const float* usAtRow, ulong rows, ulong done, global const float* coefficients)
{
    for (ulong h = 0; h < done; ++h)
        raw -= coefficients[h] * usAtRow[h * rows];
    return raw;
}
