// Breadth-first searches towards many targets at once, a bit for each, for closeness and the lengths of paths.
//
// A vertex has WORDS words of bits, side by side, and an item takes one word. In each level it pulls the bits that its
// out-neighbours gained in the level before, so a step has no atomic but the one that counts.
//
// Launch:  any grid, once for each level.
// Numbers: whole numbers, so no order matters. The sum of inverse distances has INVERSE_BITS bits after the point.
// Checked: against serial searches, in tests/compute/analyses/graph/kernels_test.cpp.

typedef struct {
    ulong count, distances, inverses;
} Reach;

// `seen` and `frontier` are clear. No target comes twice.
kernel void plantTargets(ulong count, global const uint* targets, global uint* seen, global uint* frontier)
{
    FOR_EACH(i, count) {
        const ulong place = (ulong)targets[i] * WORDS + i / 32;
        seen[place] = frontier[place] = 1u << i % 32;
    }
}

// Adds the number of new bits to `found`.
kernel void widenSearches(ulong n, global const uint* offsets, global const uint* neighbours, uint level,
                          global const uint* frontier, global uint* next, global uint* seen, global Reach* reaches,
                          global uint* found)
{
    uint gained = 0;
    FOR_EACH(i, n * WORDS) {
        const uint v = i / WORDS, wanted = ~seen[i];
        uint bits = 0;
        for (uint arc = offsets[v], end = offsets[v + 1]; arc < end && bits != wanted; ++arc)
            bits |= frontier[(ulong)neighbours[arc] * WORDS + i % WORDS] & wanted;
        next[i] = bits;
        if (bits == 0)
            continue;
        const ulong count = popcount(bits);
        seen[i] = ~wanted | bits;
        reaches[i].count += count;
        reaches[i].distances += count * level;
        reaches[i].inverses += (count << INVERSE_BITS) / level;
        gained += count;
    }
    if (gained > 0)
        atomic_add(found, gained);
}
