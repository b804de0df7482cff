// Adds up the partial sums that the groups of another kernel left, in a fixed order, so that a rerun gives the same bits.
//
// Launch:  any grid.
// Checked: in tests/compute/device/wide_test.cpp.

// out[j] = scale * the sum over the parts of partial[part * length + j], on top of what is there if it `adds`.
#define DEFINE_SUM(name, Part, wideOfPart)                                                                             \
    kernel void name(global const Part* partial, ulong parts, ulong length, Float64 scale, int adds, global Float64* out) \
    {                                                                                                                  \
        local WideSum scratch[GROUP];                                                                                  \
        const uint slices = slicesFor(parts);                                                                          \
        FOR_EACH_SUM(j, length, slices) {                                                                              \
            WideSum sum = wideOf(0);                                                                                   \
            for (ulong part = SLICE(slices); j < length && part < parts; part += slices)                               \
                sum = wideSum(sum, wideOfPart(partial[part * length + j]));                                            \
            sum = sliceTotal(scratch, sum, slices);                                                                    \
            if (j < length && SLICE(slices) == 0)                                                                      \
                out[j] = toFloat64(wideSum(wideProduct(sum, fromFloat64(scale)), adds ? fromFloat64(out[j]) : wideOf(0))); \
        }                                                                                                              \
    }

DEFINE_SUM(sumParts, Float64, fromFloat64)
DEFINE_SUM(sumFloatParts, float, wideOf)
