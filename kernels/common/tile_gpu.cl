// One tile of a thin matrix product, in the GPU shape: a group takes GROUP rows, and each item keeps TILE_COLUMNS
// columns of its own row in registers. Both operands pass through local memory, so that global reads are adjacent.
// An earlier file defines TILE_VECTORS as 2 or 4.

#define TILE_COLUMNS (TILE_VECTORS * WIDTH)
#define TILE_DEPTH 32
#define TILE_LOCAL_FLOATS (GROUP * (TILE_DEPTH + 1) + TILE_DEPTH * TILE_COLUMNS) // The 1 avoids bank conflicts.

// tile += (the item's row of a) * b. Only `rows` rows of a exist. Every item must call it.
INLINE void addTileProduct(floatv tile[TILE_VECTORS], global const float* a, ulong pitchOfA, ulong rows,
                           global const float* b, ulong pitchOfB, ulong depth, local float* shared)
{
    local float* sharedB = shared + GROUP * (TILE_DEPTH + 1);
    const uint item = get_local_id(0);
    for (ulong first = 0; first < depth; first += TILE_DEPTH) {
        const uint count = MIN((ulong)TILE_DEPTH, depth - first);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint e = item; e < GROUP * TILE_DEPTH; e += GROUP) {
            const uint row = e / TILE_DEPTH, k = e % TILE_DEPTH;
            if (k < count)
                shared[row * (TILE_DEPTH + 1) + k] = row < rows ? a[row * pitchOfA + first + k] : 0;
        }
        for (uint e = item; e < count * TILE_COLUMNS; e += GROUP)
            sharedB[e] = b[(first + e / TILE_COLUMNS) * pitchOfB + e % TILE_COLUMNS];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < count; ++k) {
            const float value = shared[item * (TILE_DEPTH + 1) + k];
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                tile[v] += value * loadv(sharedB + k * TILE_COLUMNS + v * WIDTH);
        }
    }
}
