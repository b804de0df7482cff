// Tiles of matrix products, in the GPU shape.
//
// A group computes TILE_HEIGHT × TILE_COLUMNS values, and each item keeps 8 × 4 of them in registers. So 12 vector loads
// from local memory serve 128 multiplications. Both operands reach local memory by aligned vectors where their pitch
// allows, and an item asks for several before it waits for any.
// The host defines TILE_ACROSS, the items side by side: 4 gives 256 × 16, for thin products, and 8 gives 128 × 32.

#define TILE_ROWS 8
#define TILE_COLUMNS (4 * TILE_ACROSS)
#define TILE_DOWN (GROUP / TILE_ACROSS)
#define TILE_HEIGHT (TILE_ROWS * TILE_DOWN)
#define TILE_DEPTH 16
#define TILE_SHARE (TILE_HEIGHT * TILE_DEPTH / 4 / GROUP) // The vectors of a that an item brings.
#define TILE_PITCH (TILE_DEPTH / 4 + 1)                   // The 1 avoids bank conflicts.

// The first of an item's four columns, and the row of b that it brings.
#define TILE_COLUMN ((uint)get_local_id(0) % TILE_ACROSS * 4)
#define TILE_LANE ((uint)get_local_id(0) / TILE_ACROSS)

typedef struct {
    float4 a[TILE_HEIGHT * TILE_PITCH], b[TILE_DEPTH * TILE_ACROSS];
} TileStage;

INLINE void clearTile(float4 tile[TILE_ROWS])
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        tile[i] = 0;
}

// The item's share of the next TILE_DEPTH rows of b, of which `rows` × `columns` values exist. The pitch is a multiple of 4.
INLINE float4 tileShareOf(global const float* b, uint pitch, ulong rows, uint columns)
{
    return TILE_LANE < MIN(rows, (ulong)TILE_DEPTH) && TILE_COLUMN < columns ? loadAligned(b + TILE_LANE * pitch + TILE_COLUMN) : (float4)0;
}

// Where row i of an item's tile lies in the group's, after addTileProduct.
INLINE uint tileRow(int i)
{
    return TILE_LANE + i * TILE_DOWN;
}

// tile += a b, of which `rows` × `columns` values exist. Every item must call it.
INLINE void addTileProduct(float4 tile[TILE_ROWS], global const float* a, uint pitchOfA, ulong rows, global const float* b,
                           uint pitchOfB, uint columns, uint depth, local TileStage* stage)
{
    const uint item = get_local_id(0), lastRow = MIN(rows, (ulong)TILE_HEIGHT) - 1;
    for (uint first = 0; first < depth; first += TILE_DEPTH, b += TILE_DEPTH * pitchOfB) {
        const float4 ofB = tileShareOf(b, pitchOfB, depth - first, columns);
        barrier(CLK_LOCAL_MEM_FENCE);
#define TILE_BRING(isAligned)                                                                                          \
    for (uint s = 0, row = item / 4; s < TILE_SHARE; ++s, row += GROUP / 4)                                            \
        stage->a[row * TILE_PITCH + item % 4] = quadOfRow(a + (ulong)MIN(row, lastRow) * pitchOfA, first + item % 4 * 4, depth, isAligned)
        if (pitchOfA % 4 == 0) {
            _Pragma("unroll 4") TILE_BRING(true);
        } else {
            _Pragma("unroll 2") TILE_BRING(false);
        }
#undef TILE_BRING
        if (TILE_LANE < TILE_DEPTH)
            stage->b[item] = ofB;
        barrier(CLK_LOCAL_MEM_FENCE);

        ROLLED for (uint k = 0; k < TILE_DEPTH && first + k < depth; k += 4) {
            local const float4 *column = stage->b + k * TILE_ACROSS + item % TILE_ACROSS, *own = stage->a + tileRow(0) * TILE_PITCH + k / 4;
            const float4 x = column[0], y = column[TILE_ACROSS], z = column[2 * TILE_ACROSS], w = column[3 * TILE_ACROSS];
            UNROLL for (int i = 0; i < TILE_ROWS; ++i) {
                const float4 values = own[i * TILE_DOWN * TILE_PITCH];
                tile[i] = values.x * x + tile[i];
                tile[i] = values.y * y + tile[i];
                tile[i] = values.z * z + tile[i];
                tile[i] = values.w * w + tile[i];
            }
        }
    }
}

// The same after addCrossStage. Runs of 32 or 64 items have 64 rows to themselves, and so can rest if those do not exist.
INLINE uint crossRow(int i)
{
    return TILE_LANE / 8 * 64 + i / 4 * 32 + TILE_LANE % 8 * 4 + i % 4;
}

// tile += a' b for TILE_DEPTH rows of each. Of a, `rows` × `columns` values exist. `ofB` is as tileShareOf gives it.
// Every item must call it.
INLINE void addCrossStage(float4 tile[TILE_ROWS], global const float* a, uint pitch, ulong rows, uint columns, float4 ofB,
                          local TileStage* stage)
{
    const uint item = get_local_id(0), inRow = TILE_HEIGHT / 4, lastRow = MIN(rows, (ulong)TILE_DEPTH) - 1;
    float4 share[TILE_SHARE];
#define TILE_BRING(isAligned)                                                                                          \
    UNROLL for (int s = 0; s < TILE_SHARE; ++s)                                                                        \
        share[s] = quadOfRow(a + (ulong)MIN((item + s * GROUP) / inRow, lastRow) * pitch, item % inRow * 4, columns, isAligned)
    if (pitch % 4 == 0) {
        TILE_BRING(true);
    } else {
        TILE_BRING(false);
    }
#undef TILE_BRING
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int s = 0; s < TILE_SHARE; ++s)
        stage->a[item + s * GROUP] = share[s];
    if (TILE_LANE < TILE_DEPTH)
        stage->b[item] = ofB;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint depth = crossRow(0) < columns ? TILE_DEPTH : 0;
    ROLLED for (uint top = 0; top < depth; top += 2)
        UNROLL for (uint k = top; k < top + 2; ++k) {
            const float4 factors = stage->b[k * TILE_ACROSS + item % TILE_ACROSS];
            UNROLL for (int i = 0; i < TILE_ROWS; i += 4) {
                const float4 values = stage->a[k * inRow + crossRow(i) / 4];
                tile[i] = values.x * factors + tile[i];
                tile[i + 1] = values.y * factors + tile[i + 1];
                tile[i + 2] = values.z * factors + tile[i + 2];
                tile[i + 3] = values.w * factors + tile[i + 3];
            }
        }
}

// So many rows of a cross product are summed in floats.
#define CROSS_RUN 1024

// Adds such a tile to `rows` × `columns` sums, or sets them if it `isFirst`.
INLINE void addCrossTile(const float4 tile[TILE_ROWS], global Float64* sums, uint pitch, uint rows, uint columns, bool isFirst)
{
    UNROLL for (int i = 0; i < TILE_ROWS; ++i)
        if (crossRow(i) < rows && TILE_COLUMN < columns) {
            global Float64* own = sums + (ulong)crossRow(i) * pitch + TILE_COLUMN;
            storeFloat64v(wideAddv(isFirst ? wideZeros() : loadFloat64v(own), tile[i]), own);
        }
}
