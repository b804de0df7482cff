// Triangles and core numbers of a simple undirected graph.
//
// Launch:  any grid.
// Numbers: whole numbers, so no order matters. A vertex has fewer triangles than the graph has edges.
// Checked: against serial counts, in tests/compute/analyses/graph/kernels_test.cpp.

// Each edge points to its end of higher degree, and each list rises. An item takes an edge, and merges the lists of its
// two ends. `counts` is clear.
kernel void countTriangles(ulong edges, global const uint* tails, global const uint* offsets, global const uint* heads,
                           global uint* counts)
{
    FOR_EACH(edge, edges) {
        const uint v = tails[edge], u = heads[edge], endOfV = offsets[v + 1], endOfU = offsets[u + 1];
        uint found = 0;
        for (uint i = offsets[v], j = offsets[u]; i < endOfV && j < endOfU;) {
            const uint a = heads[i], b = heads[j];
            if (a == b) {
                atomic_inc(counts + a);
                ++found;
            }
            i += a <= b;
            j += b <= a;
        }
        if (found > 0) {
            atomic_add(counts + v, found);
            atomic_add(counts + u, found);
        }
    }
}

// Cores are peeled from the lowest up. `degrees` counts the neighbours that are left, but never falls below the core at
// hand, so it ends as the core numbers.

// Leaves in `least` the least degree from `lowest` up.
kernel void findCore(ulong n, global const uint* degrees, uint lowest, global uint* least)
{
    uint own = UINT_MAX;
    FOR_EACH(v, n)
        own = degrees[v] >= lowest ? MIN(own, degrees[v]) : own;
    if (own != UINT_MAX)
        atomic_min(least, own);
}

kernel void listCore(ulong n, global const uint* degrees, uint core, global uint* list, global uint* length)
{
    FOR_EACH(v, n)
        if (degrees[v] == core)
            list[atomic_inc(length)] = v;
}

// Peels the listed vertices. An item goes on with those that it brings down to the core, which it keeps on a stack that
// is linked through `below`. After so many it leaves the rest on the next list, for all items to share.
kernel void peelCore(ulong count, global const uint* list, global const uint* offsets, global const uint* neighbours,
                     uint core, global uint* degrees, global uint* below, global uint* next, global uint* length)
{
    FOR_EACH(i, count) {
        uint top = list[i];
        below[top] = UINT_MAX;
        for (uint left = GPU_SHAPE ? 16 : 4096; top != UINT_MAX && left > 0; --left) {
            const uint v = top;
            top = below[v];
            for (uint arc = offsets[v], end = offsets[v + 1]; arc < end; ++arc) {
                const uint u = neighbours[arc];
                // A look first spares half of the atomics. What it sees may be old, but then it is higher.
                if ((int)(ON_SIMULATOR ? atomic_add(degrees + u, 0) : SINGLY(uint, degrees + u)) <= (int)core)
                    continue;
                const uint before = atomic_dec(degrees + u);
                if (before == core + 1) {
                    below[u] = top;
                    top = u;
                } else if ((int)before <= (int)core) {
                    atomic_inc(degrees + u);
                }
            }
        }
        for (; top != UINT_MAX; top = below[top])
            next[atomic_inc(length)] = top;
    }
}
