// Products of a dense matrix with a block of vectors, in the GPU shape. The layout is described in products.cl.
// The matrix is always centred already, so `centring` and `work` are for the CPU shape alone.
// The pitch is a multiple of 4, and is rounded to one so that the compiler knows.
//
// Checked: against a serial SVD, in tests/compute/analyses/pca/solvers_test.cpp.

// out = `rows` rows of the matrix, from `first` on, × block.
// Launch:  dimension 0 has any number of groups, and 1 a group for each TILE_COLUMNS vectors.
kernel void product(global const float* matrix, ulong first, ulong rows, ulong columns, ulong pitch,
                    global const float* centring, global float* work, ulong room, global const float* block, ulong width,
                    global float* out)
{
    local TileStage stage;
    const uint c = gridIndex(1) * TILE_COLUMNS;
    for (ulong top = gridIndex(0) * TILE_HEIGHT; top < rows; top += gridSize(0) * TILE_HEIGHT) {
        float4 tile[TILE_ROWS];
        clearTile(tile);
        addTileProduct(tile, matrix + (first + top) * pitch, pitch / 4 * 4, rows - top, block + c, width, width - c, columns, &stage);
        UNROLL for (int i = 0; i < TILE_ROWS; ++i)
            if (top + tileRow(i) < rows && c + TILE_COLUMN < width)
                storeAligned(tile[i], out + (top + tileRow(i)) * width + c + TILE_COLUMN);
    }
}

// Each run of rows leaves its share of matrix' × block: columns × width sums. If the block is the matrix itself, the
// tiles that lie wholly below the diagonal stay 0.
// Launch:  dimension 0 has a group for each run of rows, 1 for each TILE_HEIGHT columns, and 2 for each TILE_COLUMNS vectors.
kernel void crossProduct(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* block,
                         ulong width, int isGram, global Float64* partial)
{
    local TileStage stage;
    const uint j = gridIndex(1) * TILE_HEIGHT, c = gridIndex(2) * TILE_COLUMNS;
    const ulong part = gridIndex(0), begin = partStart(rows, part, gridSize(0));
    const ulong end = isGram && c + TILE_COLUMNS <= j ? begin : partStart(rows, part + 1, gridSize(0));
    for (ulong start = begin; start == begin || start < end; start += CROSS_RUN) {
        float4 tile[TILE_ROWS];
        clearTile(tile);
        for (ulong top = start; top < MIN(start + CROSS_RUN, end); top += TILE_DEPTH)
            addCrossStage(tile, matrix + top * pitch + j, pitch / 4 * 4, end - top, columns - j,
                          tileShareOf(block + top * width + c, width, end - top, width - c), &stage);
        addCrossTile(tile, partial + (part * columns + j) * width + c, width, columns - j, width - c, start == begin);
    }
}

// out = each group's share of the sum of squares. Launch: any grid.
kernel void sumSquares(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* centring,
                       global Float64* out)
{
    local WideSum scratch[GROUP];
    WideSum sum = wideOf(0);
    FOR_EACH(e, rows * pitch / 4) {
        const float4 values = loadAligned(matrix + e * 4);
        sum = wideAdd(sum, sumv(values * values));
    }
    storeGroupSum(scratch, sum, out + gridIndex(0));
}
