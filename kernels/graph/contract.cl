// What a vertex program may use. Its own text follows this file, and the engine's follows that.
//
// From the program's pragmas the host defines PARAMETER_FIELDS, LOAD_PARAMETERS, GATHER_OUT, REDUCE_* and USES_*.

typedef double real;
typedef double4 real4;

#define SIGNAL 1 // Run this vertex's scatter.
#define STAY 2   // Keep it active.

typedef struct {
    real weight;
} Edge;

#define DECLARE_CONTEXT                                                                                                \
    typedef struct {                                                                                                   \
        uint n;                                                                                                        \
        uint step;                                                                                                     \
        real4 total;                                                                                                   \
        PARAMETER_FIELDS                                                                                               \
        global const uint* inOffsets_;                                                                                 \
        global const uint* outOffsets_;                                                                                \
        global const real* outWeights_;                                                                                \
    } Context;                                                                                                         \
    typedef const Context* Ctx;

#define in_degree(c, id) ((c)->inOffsets_[(id) + 1] - (c)->inOffsets_[id])
#define out_degree(c, id) ((c)->outOffsets_[(id) + 1] - (c)->outOffsets_[id])
#define out_weight(c, id) ((c)->outWeights_ ? (c)->outWeights_[id] : (real)out_degree(c, id))
