// The passes of a CP sweep over the tensor, in the GPU shape. The arguments are those of passes_cpu.cl.
//
// Launch:  any number of groups in dimension 0. For contract, dimension 1 has a group for each TILE_COLUMNS components.
//          For project, dimension 2 has those, and dimension 1 a group for each TILE_HEIGHT bands.
// Numbers: project sums CROSS_RUN pixels in floats, and those in wide sums.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

kernel void contract(global const float* x, ulong pixels, ulong bands, global const float* last, global float* contracted)
{
    local TileStage stage;
    const uint r = gridIndex(1) * TILE_COLUMNS;
    for (ulong top = gridIndex(0) * TILE_HEIGHT; top < pixels; top += gridSize(0) * TILE_HEIGHT) {
        float4 tile[TILE_ROWS];
        clearTile(tile);
        addTileProduct(tile, x + top * bands, bands, pixels - top, last + r, PADDED, PADDED - r, bands, &stage);
        UNROLL for (int i = 0; i < TILE_ROWS; ++i)
            if (top + tileRow(i) < pixels && r + TILE_COLUMN < PADDED)
                storeAligned(tile[i], contracted + (top + tileRow(i)) * PADDED + r + TILE_COLUMN);
    }
}

MANY_REGISTERS
kernel void project(global const float* x, ulong pixels, ulong columns, ulong bands, global const float* first,
                    global const float* middle, global float* work, global Float64* partial, ulong firstRow, GRAM_ARGUMENTS)
{
    local TileStage stage;
    JOIN_GRAMS;
    const uint band = gridIndex(1) * TILE_HEIGHT, r = gridIndex(2) * TILE_COLUMNS;
    const ulong part = gridIndex(0), begin = partStart(pixels, part, gridSize(0)), end = partStart(pixels, part + 1, gridSize(0));
    for (ulong start = begin; start == begin || start < end; start += CROSS_RUN) {
        const uint count = MIN(end - start, (ulong)CROSS_RUN), left = start % columns;
        global const float* ofRows = first + (firstRow + start / columns) * PADDED + r + TILE_COLUMN;
        float4 tile[TILE_ROWS];
        clearTile(tile);
        for (uint top = 0; top < count; top += TILE_DEPTH) {
            const uint p = left + top + TILE_LANE, i = p / (uint)columns, j = p - i * (uint)columns;
            const bool exists = TILE_LANE < MIN(count - top, (uint)TILE_DEPTH) && r + TILE_COLUMN < PADDED;
            const float4 weights =
                exists ? loadAligned(ofRows + i * PADDED) * loadAligned(middle + (ulong)j * PADDED + r + TILE_COLUMN) : (float4)0;
            addCrossStage(tile, x + (start + top) * bands + band, bands, count - top, bands - band, weights, &stage);
        }
        addCrossTile(tile, partial + (part * bands + band) * PADDED + r, PADDED, bands - band, PADDED - r, start == begin);
    }
}

// An item takes one band of four pixels of one row, so that each value of the last factor serves four.
kernel void residual(global const float* x, ulong pixels, ulong columns, ulong bands, ulong rank,
                     global const float* first, global const float* middle, global const float* last,
                     global const float* lastTransposed, float scale, global Float64* partial, ulong firstRow)
{
    local WideSum scratch[GROUP];
    const ulong inRow = (columns + 3) / 4;
    WideSum total = wideOf(0);
    FOR_EACH(e, pixels / columns * inRow * bands) {
        const ulong batch = e / bands, k = e - batch * bands, i = batch / inRow, left = (batch - i * inRow) * 4;
        const uint count = MIN(columns - left, 4ul);
        float4 fitted[4] = {(float4)0, (float4)0, (float4)0, (float4)0};
        ROLLED for (uint r = 0; r < rank; r += 4) {
            global const float* column = lastTransposed + r * bands + k;
            const float4 weights = loadAligned(first + (firstRow + i) * PADDED + r) *
                                   (float4)(column[0], column[bands], column[2 * bands], column[3 * bands]);
            UNROLL for (uint j = 0; j < 4; ++j)
                fitted[j] += weights * loadAligned(middle + (left + MIN(j, count - 1)) * PADDED + r);
        }
        float squares = 0;
        UNROLL for (uint j = 0; j < 4; ++j) {
            const float difference = j < count ? sumv(fitted[j]) - scale * x[(i * columns + left + j) * bands + k] : 0;
            squares += difference * difference;
        }
        total = wideAdd(total, squares);
    }
    storeGroupSum(scratch, total, partial + gridIndex(0));
}
