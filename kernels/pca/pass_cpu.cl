// One NIPALS iteration in one read of the matrix, in the CPU shape. The layout is described in vectors.cl.
//
// Four rows at a time are regressed on v. While they are still in the cache they are added, weighted by their new u,
// to the sums from which the next v comes; and meanwhile later ones are prefetched, so that memory never rests.
//
// Launch:  any number of items; each takes one run of rows, and 2 × pitch floats of `work`.
//          `length` is the number of sums that one item leaves.
// Numbers: 256 rows are summed in floats, and those sums in doubles.
// Checked: against serial loops, in tests/compute/analyses/pca/nipals_test.cpp.

#define ROWS 4

kernel void pass(global const float* e, ulong rows, ulong pitch, global float* us, global const float* vs, ulong done,
                 global const float* coefficients, float shrinkage, float least, global float* work, ulong length,
                 global double* partial)
{
    const ulong item = get_global_id(0), parts = get_global_size(0);
    const ulong begin = partStart(rows, item, parts), end = partStart(rows, item + 1, parts);
    const ulong summed = HAS_GAPS ? 2 * pitch : pitch;
    global const float* v = vs + done * pitch;
    global float* recent = work + item * 2 * pitch;
    global double* sums = partial + item * length;
    for (ulong j = 0; j < length; ++j)
        sums[j] = 0;
    for (ulong j = 0; j < summed; ++j)
        recent[j] = 0;

    double squares = 0;
    for (ulong top = begin; top < end; top += ROWS) {
        global const float* row[ROWS];
        floatv numerators[ROWS], denominators[ROWS];
        UNROLL for (int i = 0; i < ROWS; ++i) {
            row[i] = e + MIN(top + i, end - 1) * pitch;
            numerators[i] = 0;
            denominators[i] = 0;
        }
        global const float* next = e + (top + 2 * ROWS) * pitch;
        for (ulong h = 0; h <= done; ++h)
            PREFETCH(us + h * rows + top + 32);
        for (ulong j = 0; j < pitch; j += WIDTH) {
            UNROLL for (int line = 0; line < WIDTH / 8; ++line)
                PREFETCH(next + j * 2 + line * 16);
            const floatv weight = loadv(v + j);
            UNROLL for (int i = 0; i < ROWS; ++i) {
                const floatv x = loadv(row[i] + j);
                numerators[i] += OBSERVED(x, x) * weight;
                denominators[i] += OBSERVED(x, weight) * weight;
            }
        }

        float u[ROWS];
        UNROLL for (int i = 0; i < ROWS; ++i) {
            u[i] = 0;
            if (top + i < end) {
                const float covered = sumv(denominators[i]);
                const float denominator = HAS_GAPS ? SHRUNK(covered, shrinkage, least) : 1;
                // A branch around this division makes the compiler of PoCL 6 abort.
                const float raw = sumv(numerators[i]) / (denominator > 0 ? denominator : INFINITY);
                u[i] = orthogonalised(raw, us + top + i, rows, done, coefficients);
                us[done * rows + top + i] = u[i];
                squares += (double)u[i] * u[i];
                for (ulong h = 0; h < done; ++h)
                    sums[2 * pitch + 1 + h] += (double)raw * us[h * rows + top + i];
            }
        }

        for (ulong j = 0; j < pitch; j += WIDTH) {
            UNROLL for (int line = 0; line < WIDTH / 8; ++line)
                PREFETCH(next + (pitch + j) * 2 + line * 16);
            floatv numerator = loadv(recent + j), denominator = 0;
            UNROLL for (int i = 0; i < ROWS; ++i) {
                const floatv x = loadv(row[i] + j);
                numerator += u[i] * OBSERVED(x, x);
                denominator += OBSERVED(x, (floatv)(u[i] * u[i]));
            }
            storev(numerator, recent + j);
            if (HAS_GAPS)
                storev(loadv(recent + pitch + j) + denominator, recent + pitch + j);
        }

        if ((top + ROWS - begin) % 256 == 0 || top + ROWS >= end)
            for (ulong j = 0; j < summed; j += WIDTH) {
                storev(loadv(sums + j) + widen(loadv(recent + j)), sums + j);
                storev((floatv)0, recent + j);
            }
    }
    sums[2 * pitch] = squares;
}

// e -= scale * u v' for component `component`; a scale of 0 changes nothing. Then, for each run of rows, leaves the
// columns' sums of absolute values [pitch] and of squares [pitch].
kernel void deflate(global float* e, ulong rows, ulong pitch, global const float* us, global const float* vs,
                    ulong component, float scale, global double* partial)
{
    const ulong part = get_global_id(0), end = partStart(rows, part + 1, get_global_size(0));
    const ulong batch = 4;
    global double* sums = partial + part * 2 * pitch;
    for (ulong j = 0; j < 2 * pitch; j += WIDTH)
        storev((widev)0, sums + j);
    for (ulong top = partStart(rows, part, get_global_size(0)); top < end; top += batch) {
        const ulong bottom = MIN(top + batch, end);
        for (ulong j = 0; j < pitch; j += WIDTH) {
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
