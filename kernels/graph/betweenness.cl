// Brandes's betweenness in hops, from BATCH sources at once.
//
// Each vertex has a value for each source, side by side, and an item takes one of them. Levels are pulled: `before`
// holds the values of the neighbouring level and 0 elsewhere, and `after` gets those of this one. On the way out these
// are counts of shortest paths. On the way back they are shares: what one path to the vertex adds to those before it.
//
// Launch:  any grid, once for each level.
// Numbers: needs fp64, since a grid of 70 x 70 has more shortest paths than a float can count. Sums are in a fixed order.
// Checked: against a serial count, in tests/compute/analyses/graph/kernels_test.cpp.

#define UNREACHED UINT_MAX

INLINE double sumAround(global const uint* offsets, global const uint* neighbours, global const double* values, ulong i)
{
    double sum = 0;
    for (uint arc = offsets[i / BATCH], end = offsets[i / BATCH + 1]; arc < end; ++arc)
        sum += values[(ulong)neighbours[arc] * BATCH + i % BATCH];
    return sum;
}

// Sources that the batch lacks are no vertex.
kernel void plantSources(ulong n, global const uint* sources, global uint* depths, global double* paths, global double* after)
{
    FOR_EACH(i, n * BATCH) {
        const bool isSource = sources[i % BATCH] == i / BATCH;
        depths[i] = isSource ? 0 : UNREACHED;
        paths[i] = after[i] = isSource;
    }
}

// Over in-arcs. Sets `found` if the level has any vertex.
kernel void countPaths(ulong n, global const uint* offsets, global const uint* neighbours, uint level,
                       global const double* before, global double* after, global uint* depths, global double* paths,
                       global uint* found)
{
    bool hasFound = false;
    FOR_EACH(i, n * BATCH) {
        const double count = after[i] = depths[i] == UNREACHED ? sumAround(offsets, neighbours, before, i) : 0;
        if (count > 0) {
            depths[i] = level;
            paths[i] = count;
            hasFound = true;
        }
    }
    if (hasFound)
        atomic_or(found, 1);
}

// Over out-arcs, from the deepest level to level 1.
kernel void addShares(ulong n, global const uint* offsets, global const uint* neighbours, uint level,
                      global const double* before, global double* after, global const uint* depths,
                      global const double* paths, global double* shares, global double* sums)
{
    FOR_EACH(i, n * BATCH) {
        after[i] = 0;
        if (depths[i] != level)
            continue;
        const double beyond = sumAround(offsets, neighbours, before, i);
        sums[i] += paths[i] * beyond;
        shares[i] = after[i] = 1 / paths[i] + beyond;
    }
}

// When all shares of a batch are known.
kernel void addArcShares(ulong arcs, global const uint* tails, global const uint* heads, global const uint* depths,
                         global const double* paths, global const double* shares, global double* sums)
{
    FOR_EACH(arc, arcs) {
        const ulong tail = (ulong)tails[arc] * BATCH, head = (ulong)heads[arc] * BATCH;
        double sum = 0;
        ROLLED for (uint b = 0; b < BATCH; ++b)
            if (depths[tail + b] != UNREACHED && depths[head + b] == depths[tail + b] + 1)
                sum += paths[tail + b] * shares[head + b];
        sums[arc] += sum;
    }
}
