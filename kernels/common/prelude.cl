// What every program starts with. The host defines, before this text:
//
//   GPU_SHAPE    1 for many items in a group, 0 for groups of one item
//   GROUP        the items in a group, a power of two
//   WIDTH        the floats in a floatv: 4, 8 or 16
//   HALF_WIDTH   the doubles in a register of that size
//   ON_POCL_CPU  1 where Clang's own built-ins can be used
//
// Vectors go through loadv and storev, never through a plain cast: a mapped file may start at any offset.
// PoCL's fma, fmin and fmax are library calls, so hot loops use a * b + c and MIN and MAX.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef PASTE(float, WIDTH) floatv;
typedef PASTE(int, WIDTH) intv;
typedef PASTE(double, WIDTH) widev; // As many doubles as a floatv has floats.

#if ON_POCL_CPU
// PoCL builds its vloadN and convert_T from pairs, and the compiler then often does the arithmetic in pairs too.
#define DEFINE_LOAD(Scalar, n, space)                                                                                  \
    INLINE __attribute__((overloadable)) Scalar##n looseLoad##n(space const Scalar* from)                              \
    {                                                                                                                  \
        return *(space const Loose##Scalar##n*)from;                                                                   \
    }
#define DEFINE_ACCESS(Scalar, n, space)                                                                                \
    DEFINE_LOAD(Scalar, n, space)                                                                                      \
    INLINE __attribute__((overloadable)) void looseStore##n(Scalar##n value, space Scalar* to)                         \
    {                                                                                                                  \
        *(space Loose##Scalar##n*)to = value;                                                                          \
    }
#define DEFINE_VECTOR(Scalar, n)                                                                                       \
    typedef Scalar##n Loose##Scalar##n __attribute__((aligned(sizeof(Scalar)), may_alias));                            \
    DEFINE_LOAD(Scalar, n, constant)                                                                                   \
    DEFINE_ACCESS(Scalar, n, global) DEFINE_ACCESS(Scalar, n, local) DEFINE_ACCESS(Scalar, n, private)
#define DEFINE_VECTORS(n) DEFINE_VECTOR(float, n) DEFINE_VECTOR(double, n) DEFINE_VECTOR(int, n)
DEFINE_VECTORS(2) DEFINE_VECTORS(4) DEFINE_VECTORS(8) DEFINE_VECTORS(16)
#define LOAD(n, pointer) PASTE(looseLoad, n)(pointer)
#define STORE(n, value, pointer) PASTE(looseStore, n)(value, pointer)
#define CONVERT(Vector, value) __builtin_convertvector(value, Vector)
#else
#define LOAD(n, pointer) PASTE(vload, n)(0, pointer)
#define STORE(n, value, pointer) PASTE(vstore, n)(value, 0, pointer)
#define CONVERT(Vector, value) PASTE(convert_, Vector)(value)
#endif
#define loadv(pointer) LOAD(WIDTH, pointer)
#define storev(value, pointer) STORE(WIDTH, value, pointer)
#define widen(value) CONVERT(PASTE(double, WIDTH), value)

#if ON_POCL_CPU
#define PREFETCH(pointer) __builtin_prefetch((const void*)(size_t)(pointer))
#define PREFETCH_FAR(pointer) __builtin_prefetch((const void*)(size_t)(pointer), 0, 2) // Not into the first cache.
// Keeps the compiler from joining scattered loads into a gather instruction, which takes twice as long.
#define SINGLY(Type, pointer) (*(volatile global const Type*)(pointer))
#define LOWEST_BIT(bits) __builtin_ctzl(bits)
// A masked load of a constant does not bring its page in, and until that is in, each takes a hundred cycles.
constant int anyConstant = 0;
#define TOUCH_CONSTANTS (void)*(volatile constant int*)&anyConstant
#else
#define PREFETCH(pointer)
#define PREFETCH_FAR(pointer)
#define SINGLY(Type, pointer) (*(pointer))
#define LOWEST_BIT(bits) (63 - clz((bits) & -(bits)))
#define TOUCH_CONSTANTS (void)0
#endif

#define SUM2(v) ((v).lo + (v).hi)
#define SUM4(v) SUM2(SUM2(v))
#define SUM8(v) SUM2(SUM4(v))
#define SUM16(v) SUM2(SUM8(v))

INLINE float sumv(floatv v)
{
    return PASTE(SUM, WIDTH)(v);
}

INLINE double sumWide(widev v)
{
    return PASTE(SUM, WIDTH)(v);
}

// Where part `part` of `parts` begins, when [0, count) is cut evenly.
INLINE ulong partStart(ulong count, ulong part, ulong parts)
{
    return count * part / parts;
}

// Shares [0, count) among the items of dimension 0: adjacent indices on a GPU, one long run each on a CPU.
#if GPU_SHAPE
#define FOR_EACH(i, count) for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#else
#define FOR_EACH(i, count)                                                                                             \
    for (ulong i = (TOUCH_CONSTANTS, partStart(count, get_global_id(0), get_global_size(0))),                          \
               i##End = partStart(count, get_global_id(0) + 1, get_global_size(0));                                    \
         i < i##End; ++i)
#endif

// The sum of `value` over the group, in a fixed tree, or its maximum. Every item must call it, and gets the answer.
// `scratch` holds GROUP doubles.
INLINE double groupReduce(local double* scratch, double value, bool maximum)
{
#if GPU_SHAPE
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = GROUP / 2; span > 0; span /= 2) {
        if (item < span)
            scratch[item] = maximum ? MAX(scratch[item], scratch[item + span]) : scratch[item] + scratch[item + span];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return scratch[0];
#else
    return value;
#endif
}

INLINE double groupSum(local double* scratch, double value)
{
    return groupReduce(scratch, value, false);
}

// Writes the group's sum of `value` to *out. Every item must call it.
INLINE void storeGroupSum(local double* scratch, double value, global double* out)
{
    const double sum = groupSum(scratch, value);
    if (get_local_id(0) == 0)
        *out = sum;
}
