// Kernels that do one thing as fast as a device can: read memory, or multiply and add.
//
// Launch:  any grid. Each item leaves one value, so that the compiler can drop nothing.
// Checked: the rates are plausible, in tests/compute/device/device_group_test.cpp.

#define STREAMS (GPU_SHAPE ? 2 : 4) // A core reads fastest from several places at once.

kernel void readAll(global const float* values, ulong vectors, global float* out)
{
    const ulong length = vectors / STREAMS;
    floatv sums[STREAMS] = {0};
    FOR_EACH(i, length)
        UNROLL for (int s = 0; s < STREAMS; ++s) {
            PREFETCH(values + (s * length + i) * WIDTH + 1024);
            sums[s] += loadAligned(values + (s * length + i) * WIDTH);
        }
    UNROLL for (int s = 1; s < STREAMS; ++s)
        sums[0] += sums[s];
    out[gridItem()] = sumv(sums[0]);
}

constant int laneNumbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// CHAINS sums that do not wait for each other, each of one register. `factor` lies between 0 and 1.
#define DEFINE_CHAINS(name, Scalar, width)                                                                             \
    MANY_REGISTERS kernel void name(ulong steps, float factor, global float* out)                                      \
    {                                                                                                                  \
        PASTE(Scalar, width) chains[CHAINS];                                                                           \
        UNROLL for (int c = 0; c < CHAINS; ++c)                                                                        \
            chains[c] = PASTE(convert_##Scalar, width)(PASTE(vload, width)(0, laneNumbers) + c + (int)gridItem()); \
        for (uint step = 0; step < steps; ++step)                                                                      \
            UNROLL for (int c = 0; c < CHAINS; ++c)                                                                    \
                chains[c] = chains[c] * (Scalar)factor + (Scalar)factor;                                               \
        UNROLL for (int c = 1; c < CHAINS; ++c)                                                                        \
            chains[0] += chains[c];                                                                                    \
        out[gridItem()] = PASTE(SUM, width)(chains[0]);                                                          \
    }

DEFINE_CHAINS(multiplyFloats, float, WIDTH)
#if USES_DOUBLES
DEFINE_CHAINS(multiplyDoubles, double, HALF_WIDTH)
#endif
