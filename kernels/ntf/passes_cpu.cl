// The passes of a CP sweep over the tensor, in the CPU shape. x is pixels × bands, with pixels = I × J.
//
// Launch:  any number of items; each takes one run of pixels.
// Numbers: project sums RUN pixels in floats and the rest in doubles.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

// contracted[p] = the sum over k of x[p, k] * last[k].
kernel void contract(global const float* x, ulong pixels, ulong bands, global const float* last, global float* contracted)
{
    const ulong end = partStart(pixels, get_global_id(0) + 1, get_global_size(0));
    for (ulong p = partStart(pixels, get_global_id(0), get_global_size(0)); p < end; p += TILE_ROWS) {
        ulong offsets[TILE_ROWS];
        tileOffsets(offsets, end - p, bands);
        for (int r = 0; r < PADDED; r += TILE_COLUMNS) {
            floatv tile[TILE_ROWS][TILE_VECTORS];
            clearTile(tile);
            addTileProduct(tile, x + p * bands, offsets, 1, last + r, PADDED, bands, x + (p + 2 * TILE_ROWS) * bands);
            UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                    if (p + i < end)
                        storev(tile[i][v], contracted + (p + i) * PADDED + r + v * WIDTH);
        }
    }
}

// Each item's sum over its pixels (i, j) of x[i, j, k] * first[i] * middle[j], as bands × PADDED.
// `work` holds RUN × PADDED floats for each item.
kernel void project(global const float* x, ulong pixels, ulong columns, ulong bands, global const float* first,
                    global const float* middle, global float* work, global double* partial, ulong firstRow, GRAM_ARGUMENTS)
{
    JOIN_GRAMS;
    first += firstRow * PADDED;
    const ulong item = get_global_id(0), end = partStart(pixels, item + 1, get_global_size(0));
    global float* weights = work + item * RUN * PADDED;
    global double* sums = partial + item * bands * PADDED;
    for (ulong e = 0; e < bands * PADDED; ++e)
        sums[e] = 0;

    for (ulong p = partStart(pixels, item, get_global_size(0)); p < end; p += RUN) {
        const ulong count = MIN((ulong)RUN, end - p);
        for (ulong q = 0, i = p / columns, j = p % columns; q < count; ++q) {
            for (int r = 0; r < PADDED; r += WIDTH)
                storev(loadv(first + i * PADDED + r) * loadv(middle + j * PADDED + r), weights + q * PADDED + r);
            if (++j == columns) {
                j = 0;
                ++i;
            }
        }
        for (ulong k = 0; k < bands; k += TILE_ROWS) {
            // A tile that would pass the last band starts earlier, so that its offsets are constants.
            const ulong band = MIN(k, bands - MIN(bands, (ulong)TILE_ROWS));
            for (int r = 0; r < PADDED; r += TILE_COLUMNS) {
                ulong offsets[TILE_ROWS];
                floatv tile[TILE_ROWS][TILE_VECTORS];
                clearTile(tile);
#define ADD_TILE(available)                                                                                            \
    tileOffsets(offsets, available, 1),                                                                                \
        addTileProduct(tile, x + p * bands + band, offsets, bands, weights + r, PADDED, count, x + (p + RUN) * bands + k * RUN)
                if (bands >= TILE_ROWS)
                    ADD_TILE(TILE_ROWS);
                else
                    ADD_TILE(bands);
                UNROLL for (int i = 0; i < TILE_ROWS; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                        if (band + i >= k && band + i < bands) {
                            global double* sum = sums + (band + i) * PADDED + r + v * WIDTH;
                            storev(loadv(sum) + widen(tile[i][v]), sum);
                        }
            }
        }
    }
}

// Each item's sum of (scale * x - model)^2. `lastTransposed` is PADDED × bands.
kernel void residual(global const float* x, ulong pixels, ulong columns, ulong bands, ulong rank,
                     global const float* first, global const float* middle, global const float* last,
                     global const float* lastTransposed, float scale, global double* partial, ulong firstRow)
{
    first += firstRow * PADDED;
    double total = 0;
    FOR_EACH(batch, (pixels + 7) / 8) {
        float weights[8][PADDED];
        global const float* rows[8];
        floatv squares[8];
        UNROLL for (int i = 0; i < 8; ++i) {
            const ulong p = MIN(batch * 8 + i, pixels - 1);
            rows[i] = x + p * bands;
            squares[i] = 0;
            for (int r = 0; r < PADDED; r += WIDTH)
                storev(loadv(first + p / columns * PADDED + r) * loadv(middle + p % columns * PADDED + r), weights[i] + r);
        }
        ulong k = 0;
        for (; k + WIDTH <= bands; k += WIDTH) {
            floatv differences[8];
            UNROLL for (int i = 0; i < 8; ++i) {
                PREFETCH(rows[i] + 16 * bands + k);
                differences[i] = -scale * loadv(rows[i] + k);
            }
            for (ulong r = 0; r < rank; ++r)
                UNROLL for (int i = 0; i < 8; ++i)
                    differences[i] += weights[i][r] * loadv(lastTransposed + r * bands + k);
            UNROLL for (int i = 0; i < 8; ++i)
                squares[i] += differences[i] * differences[i];
        }
        for (int i = 0; i < 8 && batch * 8 + i < pixels; ++i) {
            total += sumv(squares[i]);
            for (ulong band = k; band < bands; ++band) {
                floatv terms = 0;
                for (int r = 0; r < PADDED; r += WIDTH)
                    terms += loadv(weights[i] + r) * loadv(last + band * PADDED + r);
                const float difference = sumv(terms) - scale * rows[i][band];
                total += difference * difference;
            }
        }
    }
    partial[get_group_id(0)] = total;
}
