// What a vertex program may use. Its own text follows this file, and the engine's follows that. The engine's names
// begin with "gas", so that they leave all others to the program.
//
// From the program's pragmas the host defines GAS_PARAMETER_FIELDS, GAS_LOAD_PARAMETERS, GAS_GATHER_OUT,
// GAS_GATHER_BOTH, GAS_REDUCE_*, GAS_USES_*, GAS_EDGE_STATE, GAS_LINEAR, GAS_MAY_PUSH and GAS_FLOOD.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// The prelude's MIN and MAX are names that a program may want.
#undef MIN
#undef MAX
#define GAS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GAS_MAX(a, b) ((a) > (b) ? (a) : (b))

// Weights, parameters, edge states and values lie in memory as Float64, whichever this is.
#if USES_DOUBLES
typedef double real;
typedef double4 real4;
#else
typedef float real;
typedef float4 real4;
#endif

#define SIGNAL 1 // Run this vertex's scatter.
#define STAY 2   // Keep it active.

typedef struct {
    real weight;
#if GAS_EDGE_STATE
    real state;
#endif
} Edge;

#define GAS_DECLARE_CONTEXT                                                                                            \
    typedef struct {                                                                                                   \
        uint n;                                                                                                        \
        uint step;                                                                                                     \
        real4 total;                                                                                                   \
        GAS_PARAMETER_FIELDS                                                                                           \
        global const uint* gasInOffsets;                                                                               \
        global const uint* gasOutOffsets;                                                                              \
        global const Float64* gasOutWeights;                                                                              \
    } GasContext;                                                                                                      \
    typedef const GasContext* Ctx;

#define in_degree(c, id) ((c)->gasInOffsets[(id) + 1] - (c)->gasInOffsets[id])
#define out_degree(c, id) ((c)->gasOutOffsets[(id) + 1] - (c)->gasOutOffsets[id])
#define out_weight(c, id) ((c)->gasOutWeights ? termOfFloat64((c)->gasOutWeights[id]) : (real)out_degree(c, id))
