// One register tile of a thin matrix product, in the CPU shape.
//
// A tile is TILE_ROWS rows by TILE_VECTORS vectors; an earlier file defines TILE_VECTORS as 1, 2 or 3. With the
// vectors of b and one broadcast value it fills at most the 16 registers of AVX2.

#define TILE_ROWS (TILE_VECTORS == 1 ? 8 : 12 / TILE_VECTORS)
#define TILE_COLUMNS (TILE_VECTORS * WIDTH)

// The offsets of a tile's rows, `pitch` apart. Rows past `available` repeat the last one, so nothing is overread.
INLINE void tileOffsets(ulong offsets[TILE_ROWS], ulong available, ulong pitch)
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        offsets[i] = MIN((ulong)i, available - 1) * pitch;
}

INLINE void clearTile(floatv tile[TILE_ROWS][TILE_VECTORS])
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            tile[i][v] = 0;
}

INLINE void loadTile(floatv tile[TILE_ROWS][TILE_VECTORS], global const float* first, ulong pitch)
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            tile[i][v] = loadv(first + i * pitch + v * WIDTH);
}

INLINE void storeTile(floatv tile[TILE_ROWS][TILE_VECTORS], global float* first, ulong pitch)
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            storev(tile[i][v], first + i * pitch + v * WIDTH);
}

// tile[i] += the sum over k < depth of a[offsets[i] + k * step] * (row k of b).
// Meanwhile it prefetches depth * TILE_ROWS floats from `next` on: as many as it reads of a.
INLINE void addTileProduct(floatv tile[TILE_ROWS][TILE_VECTORS], global const float* a, const ulong offsets[TILE_ROWS],
                           ulong step, global const float* b, ulong pitchOfB, ulong depth, global const float* next)
{
    PREFETCH_FAR(next + 4096); // A mapped file has small pages, and this has the address of a later one looked up.
    for (ulong k = 0; k < depth; ++k, a += step, b += pitchOfB) {
        PREFETCH(next + k * TILE_ROWS);
        floatv row[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
            row[v] = loadv(b + v * WIDTH);
        UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
            const floatv value = a[offsets[i]];
            UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                tile[i][v] = value * row[v] + tile[i][v];
        }
    }
}
