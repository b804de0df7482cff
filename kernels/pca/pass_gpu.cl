// One NIPALS iteration in one read of the matrix, in the GPU shape. The arguments are those of pass_cpu.cl.
//
// A group takes ROWS rows at a time. First LANES items share the regression of each row on v. Then each item adds its
// own columns of those rows, now in the cache, to sums that it keeps in registers: HELD vectors of them. A matrix too
// wide for that has the rest of its columns summed in global memory.
//
// Launch:  any number of groups; each takes one run of rows.
// Numbers: a group's rows are summed in floats, and the groups in doubles.
// Checked: against serial loops, in tests/compute/analyses/pca/nipals_test.cpp.

#define LANES MIN(GROUP, 16)
#define ROWS (GROUP / LANES)
#define HELD 4

INLINE void addRows(floatv* numerator, floatv* denominator, global const float* column, ulong pitch,
                    local const float* u, uint count)
{
    for (uint i = 0; i < count; ++i) {
        const floatv x = loadv(column + i * pitch);
        *numerator += u[i] * OBSERVED(x, x);
        if (HAS_GAPS)
            *denominator += OBSERVED(x, (floatv)(u[i] * u[i]));
    }
}

kernel void pass(global const float* e, ulong rows, ulong pitch, global float* us, global const float* vs, ulong done,
                 global const float* coefficients, float shrinkage, float least, global float* work, ulong length,
                 global double* partial)
{
    local float2 quotients[GROUP];
    local float u[ROWS], raws[ROWS];
    const ulong item = get_local_id(0), part = get_group_id(0), parts = get_num_groups(0);
    const ulong end = partStart(rows, part + 1, parts);
    const uint lane = item % LANES, ownRow = item / LANES;
    global double* sums = partial + part * length;
    for (ulong j = item; j < length; j += GROUP)
        sums[j] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);

    floatv numerators[HELD], denominators[HELD];
    UNROLL for (int c = 0; c < HELD; ++c) {
        numerators[c] = 0;
        denominators[c] = 0;
    }
    double squares = 0;
    for (ulong top = partStart(rows, part, parts); top < end; top += ROWS) {
        const uint count = MIN((ulong)ROWS, end - top);
        floatv numerator = 0, denominator = 0;
        for (ulong j = lane * WIDTH; j < pitch && ownRow < count; j += LANES * WIDTH) {
            const floatv x = loadv(e + (top + ownRow) * pitch + j), weight = loadv(vs + done * pitch + j);
            numerator += OBSERVED(x, x) * weight;
            denominator += OBSERVED(x, weight) * weight;
        }
        quotients[item] = (float2)(sumv(numerator), sumv(denominator));
        barrier(CLK_LOCAL_MEM_FENCE);

        if (item < count) {
            float2 quotient = 0;
            for (uint other = 0; other < LANES; ++other)
                quotient += quotients[item * LANES + other];
            const float denominator = HAS_GAPS ? SHRUNK(quotient.y, shrinkage, least) : 1;
            raws[item] = denominator > 0 ? quotient.x / denominator : 0;
            u[item] = orthogonalised(raws[item], us + top + item, rows, done, coefficients);
            us[done * rows + top + item] = u[item];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLL for (int c = 0; c < HELD; ++c)
            if ((c * GROUP + item) * WIDTH < pitch)
                addRows(&numerators[c], &denominators[c], e + top * pitch + (c * GROUP + item) * WIDTH, pitch, u, count);
        for (ulong j = (HELD * GROUP + item) * WIDTH; j < pitch; j += GROUP * WIDTH) {
            floatv moreNumerator = 0, moreDenominator = 0;
            addRows(&moreNumerator, &moreDenominator, e + top * pitch + j, pitch, u, count);
            storev(loadv(sums + j) + widen(moreNumerator), sums + j);
            if (HAS_GAPS)
                storev(loadv(sums + pitch + j) + widen(moreDenominator), sums + pitch + j);
        }
        for (ulong h = item; h < done; h += GROUP) {
            double cross = 0;
            for (uint i = 0; i < count; ++i)
                cross += (double)raws[i] * us[h * rows + top + i];
            sums[2 * pitch + 1 + h] += cross;
        }
        for (uint i = 0; i < count && item == GROUP - 1; ++i)
            squares += (double)u[i] * u[i];
    }

    UNROLL for (int c = 0; c < HELD; ++c) {
        const ulong j = (c * GROUP + item) * WIDTH;
        if (j < pitch) {
            storev(widen(numerators[c]), sums + j);
            storev(widen(denominators[c]), sums + pitch + j);
        }
    }
    if (item == GROUP - 1)
        sums[2 * pitch] = squares;
}
