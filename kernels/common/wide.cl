// Sums with more digits than a float, and their reduction over a group.
//
// With USES_DOUBLES a WideSum is a double. Without, it is a pair of floats: the rounded sum, and what rounding has lost
// (Knuth's two-sum). That keeps about 14 digits in the range of a float, at 7 float operations for an addition, where
// float64 is missing or costs 64. In buffers and arguments a wide number is always a Float64, the host's double; without
// USES_DOUBLES its bits are taken apart and put together as integers.
//
// Checked: against the host's doubles, in tests/compute/device/wide_test.cpp.

#if USES_DOUBLES

typedef double Float64, WideSum;
typedef double WideTerm; // The widest number that has operators.
typedef PASTE(double, WIDTH) widev; // As many doubles as a floatv has floats.
typedef widev WideVector;

#define widen(value) CONVERT(PASTE(double, WIDTH), value)
#define wideOf(term) ((double)(term))
#define wideAdd(sum, term) ((sum) + (term))
#define wideSum(a, b) ((a) + (b))
#define wideProduct(a, b) ((a) * (b))
#define wideRounded(sum) (sum)
#define fromFloat64(number) (number)
#define termOfFloat64(number) (number)
#define wholeOfFloat64(number) ((long)(number))
#define toFloat64(sum) (sum)
#define wideZeros() ((widev)0)
#define wideAddv(sums, terms) ((sums) + widen(terms))
#define wideSumv(a, b) ((a) + (b))
#define loadFloat64v loadv
#define storeFloat64v storev
#define wideScaledv(sums, scale) ((sums) * (scale))

INLINE double sumWide(widev v)
{
    return PASTE(SUM, WIDTH)(v);
}

#else

typedef ulong Float64;
typedef float2 WideSum;
typedef float WideTerm;
typedef struct {
    float4 rounded, lost;
} WideVector;

#define TWO_SUM_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))
#define wideOf(term) ((float2)((float)(term), 0.0f))

INLINE WideSum wideAdd(WideSum sum, float term)
{
    const float rounded = sum.x + term;
    return (float2)(rounded, sum.y + TWO_SUM_ERROR(sum.x, term, rounded));
}

INLINE WideSum wideSum(WideSum a, WideSum b)
{
    return wideAdd((float2)(a.x, a.y + b.y), b.x);
}

INLINE WideSum wideProduct(WideSum a, WideSum b)
{
#pragma OPENCL FP_CONTRACT OFF
    const float rounded = a.x * b.x;
    return (float2)(rounded, fma(a.x, b.x, -rounded) + (a.x * b.y + a.y * b.x));
}

// What an infinite sum has lost is NaN.
INLINE float wideRounded(WideSum sum)
{
    return isfinite(sum.x) ? sum.x + sum.y : sum.x;
}

INLINE WideSum fromFloat64(Float64 number)
{
    const uint top = number >> 32, sign = top & 0x80000000u;
    const int exponent = (int)(top >> 20 & 0x7ff) - (1023 - 127);
    if (exponent <= 0)
        return (float2)0;
    if (exponent >= 255)
        return wideOf(number << 1 > 0x7fful << 53 ? NAN : as_float(sign | 0x7f800000u));
    const uint power = sign | exponent << 23;
    return (float2)(as_float(power | ((uint)(number >> 29) & 0x7fffff)), (float)((uint)number & 0x1fffffff) * 0x1p-52f * as_float(power));
}

// The nearest float, as the host's cast gives it.
INLINE float termOfFloat64(Float64 number)
{
    const uint bits = as_uint(fromFloat64(number).x), rest = (uint)number & 0x1fffffff, exponent = bits >> 23 & 0xff;
    return as_float(bits + (exponent != 0 && exponent != 255 && rest + (bits & 1) > 0x10000000));
}

#define wholeOfFloat64(number) ((long)fromFloat64(number).x + (long)fromFloat64(number).y)

INLINE Float64 toFloat64(WideSum sum)
{
    const float rounded = wideRounded(sum);
    const uint bits = as_uint(rounded), sign = bits & 0x80000000u, exponent = bits >> 23 & 0xff, fraction = bits & 0x7fffff;
    if (exponent == 0)
        return 0;
    const ulong head = (ulong)sign << 32 | (ulong)(exponent == 255 ? 2047 : exponent + 1023 - 127) << 52 | (ulong)fraction << 29;
    if (exponent == 255)
        return head;
    // The rest, in units of the double's last place. Just below a power of two those are half as large.
    const float rest = TWO_SUM_ERROR(sum.x, sum.y, rounded) * as_float(sign | (254 - exponent) << 23) * 0x1p52f;
    return head + (long)(int)(fraction == 0 && rest < 0 ? 2 * rest : rest);
}

INLINE WideVector wideZeros(void)
{
    const WideVector zeros = {(float4)0, (float4)0};
    return zeros;
}

INLINE WideVector wideAddv(WideVector sums, float4 terms)
{
    const float4 rounded = sums.rounded + terms;
    sums.lost += TWO_SUM_ERROR(sums.rounded, terms, rounded);
    sums.rounded = rounded;
    return sums;
}

INLINE WideVector wideSumv(WideVector a, WideVector b)
{
    a.lost += b.lost;
    return wideAddv(a, b.rounded);
}

#define WIDE_LANE(sums, lane) ((float2)((sums).rounded.lane, (sums).lost.lane))

INLINE WideVector loadFloat64v(global const Float64* from)
{
    const WideSum x = fromFloat64(from[0]), y = fromFloat64(from[1]), z = fromFloat64(from[2]), w = fromFloat64(from[3]);
    const WideVector sums = {(float4)(x.x, y.x, z.x, w.x), (float4)(x.y, y.y, z.y, w.y)};
    return sums;
}

INLINE void storeFloat64v(WideVector sums, global Float64* to)
{
    to[0] = toFloat64(WIDE_LANE(sums, x));
    to[1] = toFloat64(WIDE_LANE(sums, y));
    to[2] = toFloat64(WIDE_LANE(sums, z));
    to[3] = toFloat64(WIDE_LANE(sums, w));
}

INLINE WideVector wideScaledv(WideVector sums, WideSum scale)
{
    const WideSum x = wideProduct(WIDE_LANE(sums, x), scale), y = wideProduct(WIDE_LANE(sums, y), scale);
    const WideSum z = wideProduct(WIDE_LANE(sums, z), scale), w = wideProduct(WIDE_LANE(sums, w), scale);
    const WideVector scaled = {(float4)(x.x, y.x, z.x, w.x), (float4)(x.y, y.y, z.y, w.y)};
    return scaled;
}

#endif

// Many long sums at once. In the GPU shape each is cut into `slices`, so that few sums still fill the device: an item adds
// the terms SLICE, SLICE + slices, ..., and adjacent items have adjacent sums. DeviceSession::overSums gives the grid.
INLINE uint slicesFor(ulong terms)
{
    uint slices = 1;
    while (GPU_SHAPE && slices < 32 && 16 * slices < terms)
        slices *= 2;
    return slices;
}

// Every item of a group takes each turn, so `e` may lie past the count.
#if GPU_SHAPE
#define SLICE(slices) (get_local_id(0) / (GROUP / (slices)))
#define FOR_EACH_SUM(e, count, slices)                                                                                 \
    for (ulong e##Top = gridIndex(0) * (GROUP / (slices)), e;                                                          \
         e = e##Top + (get_local_id(0) & (GROUP / (slices) - 1)), e##Top < (count); e##Top += gridSize(0) * (GROUP / (slices)))
#else
#define SLICE(slices) 0
#define FOR_EACH_SUM(e, count, slices) FOR_EACH(e, count)
#endif

// Defines `name`, which gives the items of slice 0 the total over all slices, from a fixed tree of two levels. Every item
// must call it. `scratch` holds GROUP values.
// No barrier stands in a loop, since the time that PoCL takes to compile a kernel doubles with each such loop.
#define DEFINE_SLICE_TOTAL(name, Type, combined)                                                                       \
    INLINE Type name(local Type* scratch, Type value, uint slices)                                                     \
    {                                                                                                                  \
        if (!GPU_SHAPE)                                                                                                \
            return value;                                                                                              \
        const uint item = get_local_id(0), side = GROUP / slices, branches = MIN(slices, 8u) * side;                   \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        scratch[item] = value;                                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        if (item < branches) {                                                                                         \
            ROLLED for (uint other = item + branches; other < GROUP; other += branches)                                \
                value = combined(value, scratch[other]);                                                               \
            scratch[item] = value;                                                                                     \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        ROLLED for (uint other = item + side; item < side && other < branches; other += side)                          \
            value = combined(value, scratch[other]);                                                                   \
        return value;                                                                                                  \
    }
#if GPU_SHAPE
DEFINE_SLICE_TOTAL(sliceTotal, WideSum, wideSum)
DEFINE_SLICE_TOTAL(sliceTotalv, WideVector, wideSumv)
#else
#define sliceTotal(scratch, value, slices) (value)
#define sliceTotalv(scratch, value, slices) (value)
#endif

// The sum of `value` over the group. Every item must call it, and gets the answer.
INLINE WideSum groupSum(local WideSum* scratch, WideSum value)
{
#if GPU_SHAPE
    value = sliceTotal(scratch, value, GROUP);
    if (get_local_id(0) == 0)
        scratch[0] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = scratch[0];
#endif
    return value;
}

// Writes that sum to *out.
INLINE void storeGroupSum(local WideSum* scratch, WideSum value, global Float64* out)
{
    const WideSum sum = sliceTotal(scratch, value, GROUP);
    if (get_local_id(0) == 0)
        *out = toFloat64(sum);
}
