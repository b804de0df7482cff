// One NIPALS iteration in one read of the matrix, in the GPU shape. The arguments are those of pass_cpu.cl.
//
// A team of adjacent items takes ROWS rows at a time into its registers, HELD vectors of each for an item. It regresses
// them on v, and then adds the same registers, weighted by the new u, to its sums. A team is as small as holds a row, and
// the teams of a group are its slices. Only columns beyond what a whole group holds, 2,048, are read twice.
//
// Launch:  any number of groups; each takes one run of rows. `work` has two floats for each row.
// Numbers: a team's rows are summed in floats, and the teams in wide sums.
// Checked: against serial loops, in tests/compute/analyses/pca/nipals_test.cpp.

#define ROWS 2
#define HELD 4

// The items of a team, a power of two.
INLINE uint lanesFor(uint vectors)
{
    uint lanes = 4;
    while (lanes < GROUP && lanes < vectors)
        lanes *= 2;
    return lanes;
}

// The sum over the item's team, in a fixed order. Every item must call it. `scratch` holds GROUP + GROUP / 4 values.
INLINE float4 teamSum(local float4* scratch, float4 value, uint lanes)
{
    const uint item = get_local_id(0), lane = item & (lanes - 1), first = item - lane, few = MIN(lanes / 4, 8u);
    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < few) {
        for (uint other = lane + few; other < lanes; other += few)
            value += scratch[first + other];
        scratch[GROUP + first / 4 + lane] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = 0;
    for (uint other = 0; other < few; ++other)
        value += scratch[GROUP + first / 4 + other];
    return value;
}

// Writes the total of the teams' sums for the vector at column j. Every item must call it.
INLINE void storeTeamTotal(local WideVector* scratch, WideVector sums, uint lanes, uint j, uint pitch, global Float64* out)
{
    sums = sliceTotalv(scratch, sums, GROUP / lanes);
    if (get_local_id(0) < lanes && j < pitch)
        storeFloat64v(sums, out + j);
}

// The sums of the columns that no item holds.
INLINE void sumFurtherColumns(global const float* e, uint count, uint pitch, global const float* u, global Float64* sums)
{
    for (uint j = (HELD * GROUP + get_local_id(0)) * 4; j < pitch; j += GROUP * 4) {
        float4 numerator = 0, denominator = 0;
        _Pragma("unroll 4") for (uint i = 0; i < count; ++i) {
            const float4 x = loadAligned(e + (ulong)i * pitch + j);
            numerator += u[i] * OBSERVED(x, x);
            denominator += OBSERVED(x, (float4)(u[i] * u[i]));
        }
        storeFloat64v(wideAddv(wideZeros(), numerator), sums + j);
        storeFloat64v(wideAddv(wideZeros(), denominator), sums + pitch + j);
    }
}

// u'u, and the product of the raw regressions with each finished u. Every item must call it.
INLINE void sumRowProducts(local WideSum* scratch, global const float* us, ulong rows, uint count, uint done,
                           global const float* raws, global Float64* out)
{
    const uint slices = 32, across = GROUP / slices;
    for (uint top = 0; top <= done; top += across) {
        const uint h = top + get_local_id(0) % across;
        global const float* u = us + (h == 0 ? done : h - 1) * rows;
        WideSum sum = wideOf(0);
        for (uint i = SLICE(slices); h <= done && i < count; i += slices)
            sum = wideAdd(sum, u[i] * (h == 0 ? u[i] : raws[i]));
        sum = sliceTotal(scratch, sum, slices);
        if (h <= done && SLICE(slices) == 0)
            out[h] = toFloat64(sum);
    }
}

kernel void pass(global const float* e, ulong rows, ulong pitch, global float* us, global const float* vs, ulong done,
                 global const float* coefficients, float shrinkage, float least, global float* work, ulong length,
                 global Float64* partial)
{
    local float4 quotients[GROUP + GROUP / 4];
    local WideVector scratch[GROUP];
    local WideSum scalars[GROUP];
    const ulong begin = partStart(rows, gridIndex(0), gridSize(0));
    const uint item = get_local_id(0), count = partStart(rows, gridIndex(0) + 1, gridSize(0)) - begin, width = pitch;
    const uint lanes = lanesFor((width / 4 + HELD - 1) / HELD), lane = item & (lanes - 1);
    global const float* v = vs + done * pitch;
    global float *u = us + done * rows + begin, *raws = work + begin, *shifts = raws + rows;
    global Float64* sums = partial + gridIndex(0) * length;
    e += begin * pitch;

    // What makes u orthogonal comes first, so that the loop below waits for nothing but the matrix.
    for (uint i = item; i < count; i += GROUP)
        shifts[i] = orthogonalised(0, us + begin + i, rows, done, coefficients);
    barrier(CLK_GLOBAL_MEM_FENCE);

    float4 numerators[HELD], denominators[HELD];
    UNROLL for (int c = 0; c < HELD; ++c)
        numerators[c] = denominators[c] = 0;
    for (uint top = 0; top < count; top += GROUP / lanes * ROWS) {
        const uint own = top + item / lanes * ROWS;
        float4 x[ROWS][HELD];
        float corrections[ROWS];
        float2 regressions[ROWS];
        UNROLL for (int i = 0; i < ROWS; ++i) {
            const uint filled = own + i < count ? width : 0;
            UNROLL for (int c = 0; c < HELD; ++c)
                x[i][c] = quadOfRow(e + (ulong)(own + i) * width, (c * lanes + lane) * 4, filled, true);
            corrections[i] = own + i < count ? shifts[own + i] : 0;
            regressions[i] = 0;
        }
#define REGRESS(sum, x, weight) sum += (float2)(dot(OBSERVED(x, x), weight), HAS_GAPS ? dot(OBSERVED(x, weight), weight) : 0)
        UNROLL for (int c = 0; c < HELD; ++c) {
            const float4 weight = quadOfRow(v, (c * lanes + lane) * 4, width, true);
            UNROLL for (int i = 0; i < ROWS; ++i)
                REGRESS(regressions[i], x[i][c], weight);
        }
        for (uint j = (HELD * GROUP + item) * 4; j < width; j += GROUP * 4) {
            const float4 weight = loadAligned(v + j);
            UNROLL for (int i = 0; i < ROWS; ++i) {
                const float4 further = loadAligned(e + (ulong)MIN(own + i, count - 1) * width + j);
                REGRESS(regressions[i], further, weight);
            }
        }
        const float4 totals = teamSum(quotients, (float4)(regressions[0], regressions[1]), lanes);

        UNROLL for (int i = 0; i < ROWS; ++i) {
            const float2 quotient = i == 0 ? totals.lo : totals.hi;
            const float denominator = HAS_GAPS ? SHRUNK(quotient.y, shrinkage, least) : 1;
            const float raw = quotient.x / (denominator > 0 && own + i < count ? denominator : INFINITY);
            const float score = raw + corrections[i];
            if (lane == 0 && own + i < count) {
                raws[own + i] = raw;
                u[own + i] = score;
            }
            UNROLL for (int c = 0; c < HELD; ++c) {
                numerators[c] += score * OBSERVED(x[i][c], x[i][c]);
                if (HAS_GAPS)
                    denominators[c] += OBSERVED(x[i][c], (float4)(score * score));
            }
        }
    }

    UNROLL for (int c = 0; c < HELD; ++c) {
        storeTeamTotal(scratch, wideAddv(wideZeros(), numerators[c]), lanes, (c * lanes + lane) * 4, width, sums);
#if HAS_GAPS
        storeTeamTotal(scratch, wideAddv(wideZeros(), denominators[c]), lanes, (c * lanes + lane) * 4, width, sums + width);
#endif
    }
    for (uint j = item; j < length - width; j += GROUP)
        if (j < width ? !HAS_GAPS && j < HELD * GROUP * 4 : j > width + done)
            sums[width + j] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    sumFurtherColumns(e, count, width, u, sums);
    sumRowProducts(scalars, us + begin, rows, count, done, raws, sums + 2 * width);
}

kernel void deflate(global float* e, ulong rows, ulong pitch, global const float* us, global const float* vs,
                    ulong component, float scale, global Float64* partial)
{
    local WideVector scratch[GROUP];
    const uint lanes = lanesFor(pitch / 4), item = get_local_id(0);
    const ulong begin = partStart(rows, gridIndex(0), gridSize(0)), end = partStart(rows, gridIndex(0) + 1, gridSize(0));
    global Float64* sums = partial + gridIndex(0) * 2 * pitch;
    for (uint left = 0; left < pitch; left += lanes * 4) {
        const uint j = left + (item & (lanes - 1)) * 4;
        const float4 loading = scale != 0 ? scale * quadOfRow(vs + component * pitch, j, pitch, true) : (float4)0;
        WideVector absolutes = wideZeros(), squares = wideZeros();
        for (ulong i = begin + item / lanes; j < pitch && i < end; i += GROUP / lanes) {
            float4 x = loadAligned(e + i * pitch + j);
            if (scale != 0) {
                x -= us[component * rows + i] * loading;
                storeAligned(x, e + i * pitch + j);
            }
            x = OBSERVED(x, x);
            absolutes.rounded += fabs(x);
            squares = wideAddv(squares, x * x);
        }
        storeTeamTotal(scratch, absolutes, lanes, j, pitch, sums);
        storeTeamTotal(scratch, squares, lanes, j, pitch, sums + pitch);
    }
}
