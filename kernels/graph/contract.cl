// What a vertex program may use. Its own text follows this file, and the engine's follows that. The engine's names
// begin with "gas", so that they leave all others to the program.
//
// VertexProgram::source() defines the GAS_ constants and the lists of fields, from the program's pragmas.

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

#if GAS_EDGE_STATE
#define GAS_STATE_FIELD real state;
#else
#define GAS_STATE_FIELD
#endif

#define GAS_DECLARE_TYPES                                                                                              \
    typedef struct {                                                                                                   \
        real weight;                                                                                                   \
        GAS_STATE_FIELD                                                                                                \
        GAS_EDGE_FIELDS                                                                                                \
    } Edge;                                                                                                            \
    typedef struct {                                                                                                   \
        uint n;                                                                                                        \
        uint step;                                                                                                     \
        real4 total;                                                                                                   \
        GAS_PARAMETER_FIELDS                                                                                           \
        global const uint* gasInOffsets;                                                                               \
        global const uint* gasOutOffsets;                                                                              \
        global const Float64* gasOutWeights;                                                                           \
        global const Float64* gasColumns; /* Each of the vertices in turn, and then those of each edge together. */    \
    } GasContext;                                                                                                      \
    typedef const GasContext* Ctx;

#define in_degree(c, id) ((c)->gasInOffsets[(id) + 1] - (c)->gasInOffsets[id])
#define out_degree(c, id) ((c)->gasOutOffsets[(id) + 1] - (c)->gasOutOffsets[id])
#define out_weight(c, id) ((c)->gasOutWeights ? termOfFloat64((c)->gasOutWeights[id]) : (real)out_degree(c, id))
