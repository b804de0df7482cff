// The best community for each node of a batch, in Louvain's method.
//
// A node gains (its link to a community) - price * (its strength) * (the community's total strength). It sums its links
// in an open hash table of twice its degree, which lies at twice the start of its arcs.
//
// Launch:  any grid. Nodes with over MOST_ARCS arcs are passed over.
// Numbers: floats. The host makes a move only if it gains by its own totals, which are doubles.
// Checked: against sums in double precision, in tests/compute/analyses/graph/kernels_test.cpp.

#define ALONE UINT_MAX

typedef struct {
    uint community;
    float link;
} Move;

// Each change is a place in the state, and its new bits. No place comes twice.
kernel void applyChanges(ulong count, global const uint2* changes, global uint* state)
{
    FOR_EACH(i, count)
        state[changes[i].x] = changes[i].y;
}

// `state` holds the community of each of the n nodes, and then the total of each community.
kernel void findMoves(ulong count, global const uint* nodes, global const uint* starts, global const uint* ends,
                      global const uint* neighbours, global const float* weights, int isWeighted,
                      global const float* strengths, uint n, global const uint* state, float price, global Move* tables,
                      global Move* moves)
{
    FOR_EACH(i, count) {
        const uint v = nodes[i], own = state[v], first = starts[v];
        const uint end = ends[v] - first > MOST_ARCS ? first : ends[v], slots = 2 * (end - first);
        global Move* table = tables + 2ul * first;
        for (uint slot = 0; slot < slots; ++slot) {
            table[slot].community = ALONE;
            table[slot].link = 0;
        }
        float ownLink = 0;
        for (uint arc = first; arc < end; ++arc) {
            const uint community = state[neighbours[arc]];
            const float weight = isWeighted ? weights[arc] : 1;
            if (community == own) {
                ownLink += weight;
                continue;
            }
            uint slot = mul_hi(community * 2654435761u, slots);
            while (table[slot].community != ALONE && table[slot].community != community)
                slot = slot + 1 < slots ? slot + 1 : 0;
            table[slot].community = community;
            table[slot].link += weight;
        }
        const float cost = price * strengths[v], staying = ownLink - cost * (as_float(state[n + own]) - strengths[v]);
        Move best = {staying < 0 ? ALONE : own, staying < 0 ? 0 : ownLink};
        float most = MAX(staying, 0.0f);
        for (uint slot = 0; slot < slots; ++slot) {
            const Move other = table[slot];
            const float gain = other.community == ALONE ? 0 : other.link - cost * as_float(state[n + other.community]);
            if (gain > most) {
                most = gain;
                best = other;
            }
        }
        best.link -= ownLink;
        moves[i] = best;
    }
}
