// What every program starts with. The host defines, before this text:
//
//   GPU_SHAPE     1 for many items in a group, 0 for groups of one item
//   GROUP         the items in a group: 128 or 1
//   WIDTH         the floats in a floatv: 4 in the GPU shape, else 8 or 16
//   HALF_WIDTH    the doubles in a register of that size
//   USES_DOUBLES  0 where the program must build for a device that has no float64
//   ON_POCL_CPU   1 where Clang's own built-ins can be used
//   ON_SIMULATOR  1 under Oclgrind
//
// loadv and storev take any address, since a mapped file may start at any offset. But GPUs' compilers make four loads of
// them, so the GPU shape has aligned buffers and uses loadAligned wherever the index is a multiple of 4.
// PoCL's fma, fmin and fmax are library calls, so hot loops use a * b + c and MIN and MAX.
// Users' vertex programs share the names in this file and the next, so those are not everyday words.

#if USES_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// For a kernel that needs many registers. Intel's compiler would rather spill some than run fewer items side by side.
#ifdef NARROWEST_SUBGROUP
#define MANY_REGISTERS __attribute__((intel_reqd_sub_group_size(NARROWEST_SUBGROUP)))
#else
#define MANY_REGISTERS
#endif

typedef PASTE(float, WIDTH) floatv;
typedef PASTE(int, WIDTH) intv;

#if ON_POCL_CPU && USES_DOUBLES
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

#if GPU_SHAPE
#define loadAligned(pointer) (*(global const float4*)(pointer))
#define storeAligned(value, pointer) (*(global float4*)(pointer) = (value))
#else
#define loadAligned loadv
#define storeAligned storev
#endif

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

#if GPU_SHAPE && defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__))
// PoCL 3.1 and 6 miscompile the graph engine's loops for a CPU unless something that cannot be moved stands on each side
// of a barrier. That is a volatile load, since PoCL 6 aborts on inline assembly.
// The compiler's own macros decide, since the device may pass for a GPU.
constant int barrierPin = 0;
INLINE void pinnedBarrier(cl_mem_fence_flags flags)
{
    (void)*(volatile constant int*)&barrierPin;
    barrier(flags);
    (void)*(volatile constant int*)&barrierPin;
}
#undef barrier
#define barrier pinnedBarrier
#endif

#define SUM2(v) ((v).lo + (v).hi)
#define SUM4(v) SUM2(SUM2(v))
#define SUM8(v) SUM2(SUM4(v))
#define SUM16(v) SUM2(SUM8(v))

INLINE float sumv(floatv v)
{
    return PASTE(SUM, WIDTH)(v);
}

// Where part `part` of `parts` begins, when [0, count) is cut evenly.
INLINE ulong partStart(ulong count, ulong part, ulong parts)
{
    return count * part / parts;
}

// A group's place in the grid, in dimensions 0 to 2, and the grid's size, in dimensions 0 and 1. A launch in the GPU shape
// may be a slice of the grid, so OpenCL's own functions do not tell: see Launch::startSlice in program.cpp.
#if GPU_SHAPE
INLINE uint gridSize(int dimension)
{
    return get_global_offset(1 + dimension);
}

INLINE ulong gridIndex(int dimension)
{
    const uint group = get_global_offset(0) / GROUP + get_group_id(0), row = group / gridSize(0);
    return dimension == 0 ? group % gridSize(0) : dimension == 1 ? row % gridSize(1) : row / gridSize(1);
}
#else
#define gridSize get_num_groups
#define gridIndex get_group_id
#endif
// The same for the items of dimension 0.
#define gridItems() ((ulong)gridSize(0) * GROUP)
#define gridItem() (gridIndex(0) * GROUP + (GPU_SHAPE ? get_local_id(0) : 0))

// Shares [0, count) among the items of dimension 0: adjacent indices on a GPU, one long run each on a CPU.
#if GPU_SHAPE
#define FOR_EACH(i, count) for (ulong i = gridItem(); i < (count); i += gridItems())
#else
#define FOR_EACH(i, count)                                                                                             \
    for (ulong i = (TOUCH_CONSTANTS, partStart(count, get_global_id(0), get_global_size(0))),                          \
               i##End = partStart(count, get_global_id(0) + 1, get_global_size(0));                                    \
         i < i##End; ++i)
#endif

#if GPU_SHAPE
// Values k to k + 3 of a row of `count`, with 0 past its end. A row that `isAligned` can be read to a multiple of 4.
INLINE float4 quadOfRow(global const float* row, uint k, uint count, bool isAligned)
{
    if (isAligned)
        return k < count ? loadAligned(row + k) : (float4)0;
    return (float4)(k < count ? row[k] : 0, k + 1 < count ? row[k + 1] : 0, k + 2 < count ? row[k + 2] : 0,
                    k + 3 < count ? row[k + 3] : 0);
}
#endif
