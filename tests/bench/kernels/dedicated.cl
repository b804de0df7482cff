// Breadth-first search and PageRank on an undirected graph, each written for that one job: what the vertex programs are
// measured against. They suit either shape.

#define UNREACHED UINT_MAX

// A CPU item takes runs of 64 vertices in turn, which evens out their degrees.
#if GPU_SHAPE
#define IN_TURN(i, count) FOR_EACH(i, count)
#define BATCH 1
#else
#define IN_TURN(i, count)                                                                                              \
    for (uint run = gridItem() * 64; run < (count); run += gridItems() * 64)                              \
        for (uint i = run; i < MIN(run + 64, count); ++i)
#define BATCH 256
#endif

// counts[0] is the length of the next frontier, and counts[1] its arcs.
typedef struct {
    uint size, arcs, vertices[BATCH];
} Found;

INLINE void flush(Found* found, global uint* next, global uint* counts)
{
    const uint at = found->size > 0 ? atomic_add(counts, found->size) : 0;
    for (uint i = 0; i < found->size; ++i)
        next[at + i] = found->vertices[i];
    found->size = 0;
}

INLINE void note(Found* found, uint v, global const uint* offsets, global uint* next, global uint* counts)
{
    found->arcs += offsets[v + 1] - offsets[v];
    found->vertices[found->size++] = v;
    if (found->size == BATCH)
        flush(found, next, counts);
}

kernel void startSearch(uint n, uint source, global uint* depths, global uint* frontier)
{
    FOR_EACH(v, n)
        depths[v] = v == source ? 0 : UNREACHED;
    frontier[0] = source;
}

// One level of Beamer's search: from the `size` vertices of the frontier, or with a size of 0 towards it.
kernel void searchLevel(uint n, global const uint* offsets, global const uint* neighbours, global uint* depths, uint depth,
                        global const uint* frontier, uint size, global uint* next, global uint* counts)
{
    Found found;
    found.size = found.arcs = 0;
    IN_TURN(i, size)
        for (uint arc = offsets[frontier[i]], end = offsets[frontier[i] + 1]; arc < end; ++arc) {
            const uint v = neighbours[arc];
            if (depths[v] == UNREACHED && atomic_cmpxchg(depths + v, UNREACHED, depth + 1) == UNREACHED)
                note(&found, v, offsets, next, counts);
        }
    IN_TURN(v, size == 0 ? n : 0)
        for (uint arc = offsets[v], end = depths[v] == UNREACHED ? offsets[v + 1] : 0; arc < end; ++arc)
            if (depths[neighbours[arc]] == depth) {
                depths[v] = depth + 1;
                note(&found, v, offsets, next, counts);
                break;
            }
    flush(&found, next, counts);
    if (found.arcs > 0)
        atomic_add(counts + 1, found.arcs);
}

// Every vertex has an arc. Each group leaves its share of the change.
kernel void rankStep(uint n, global const uint* offsets, global const uint* neighbours, global const double* shares,
                     global double* nextShares, global double* ranks, global double* changes)
{
    local double scratch[GROUP];
    double change = 0;
    IN_TURN(v, n) {
        double sums[4] = {0, 0, 0, 0};
        ulong arc = offsets[v];
        for (; arc + 3 < offsets[v + 1]; arc += 4) {
            PREFETCH(neighbours + arc + 256);
            UNROLL for (int i = 0; i < 4; ++i)
                sums[i] += SINGLY(double, shares + neighbours[arc + i]);
        }
        for (; arc < offsets[v + 1]; ++arc)
            sums[0] += SINGLY(double, shares + neighbours[arc]);
        const double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        const double rank = 0.85 * sum + 0.15 / n;
        change += fabs(rank - ranks[v]);
        ranks[v] = rank;
        nextShares[v] = rank / (offsets[v + 1] - offsets[v]);
    }
    storeGroupSum(scratch, change, changes + gridIndex(0));
}
