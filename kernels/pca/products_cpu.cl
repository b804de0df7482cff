// Products of a dense matrix with a block of vectors, in the CPU shape. The layout is described in products.cl.
//
// With CENTRES the matrix is the data as they are stored, with no padding. Each item centres a slab of rows at a time
// into its own part of `work`, which stays in the cache, so that the data are never copied whole. `centring` has three
// rows of `pitch`: the means, what rounding took from those, and the scales. A block has `pitch` rows.
//
// Launch:  any number of items; each takes one run of rows, and has `room` floats of `work`.
// Checked: against a serial SVD, in tests/compute/analyses/pca/solvers_test.cpp.

#define CENTRED(load, row, j) ((load(row + j) - load(centring + j) - load(centring + pitch + j)) * load(centring + 2 * pitch + j))

#define STRIDE (CENTRES ? columns : pitch)

// Columns j to j + WIDTH of a row, centred, with 0 past the last.
INLINE floatv centredAt(global const float* row, ulong j, ulong columns, ulong pitch, global const float* centring)
{
    if (!CENTRES)
        return loadv(row + j);
    if (j + WIDTH <= columns)
        return CENTRED(loadv, row, j);
    float lanes[WIDTH];
    storev((floatv)0, lanes);
    for (ulong at = j; at < columns; ++at)
        lanes[at - j] = CENTRED(*, row, at);
    return loadv(lanes);
}

// Centres PANEL columns of `count` rows into a strip, whose rows are PANEL apart.
INLINE void packStrip(global const float* rows, ulong count, ulong j, ulong columns, ulong pitch, global const float* centring,
                      global float* restrict strip)
{
    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
        if (j + PANEL <= columns)
            for (ulong i = 0; i < count; ++i)
                storev(CENTRES ? CENTRED(loadv, rows + i * columns, j + v * WIDTH) : loadv(rows + i * pitch + j + v * WIDTH),
                       strip + i * PANEL + v * WIDTH);
        else
            for (ulong i = 0; i < count; ++i)
                storev(centredAt(rows + i * STRIDE, j + v * WIDTH, columns, pitch, centring), strip + i * PANEL + v * WIDTH);
}

// image = up to DEPTH rows × block, a strip at a time. The strips are left `apart` floats from each other. Meanwhile
// it asks for the memory from `next` on: as much as it reads, over `sparing`.
INLINE void multiplySlab(global const float* rows, ulong count, ulong columns, ulong pitch, global const float* centring,
                         global float* strips, ulong apart, global const float* block, ulong width, global float* image,
                         global const float* next, int sparing)
{
    ulong offsets[TILE_ROWS];
    tileOffsets(offsets, TILE_ROWS, PANEL);
    for (ulong e = 0; e < DEPTH * width; e += WIDTH)
        storev((floatv)0, image + e);
    for (ulong j = 0; j < columns; j += PANEL, strips += apart) {
        packStrip(rows, count, j, columns, pitch, centring, strips);
        for (ulong e = count * PANEL; e < DEPTH * PANEL; e += WIDTH)
            storev((floatv)0, strips + e);
        for (ulong top = 0; top < count; top += TILE_ROWS, next += PANEL * TILE_ROWS / sparing)
            for (ulong c = 0; c < width; c += PANEL) {
                floatv tile[TILE_ROWS][TILE_VECTORS];
                loadTile(tile, image + top * width + c, width);
                addTileProduct(tile, strips + top * PANEL, offsets, 1, block + j * width + c, width, PANEL, next);
                storeTile(tile, image + top * width + c, width);
            }
    }
}

// out = `rows` rows of the matrix, from `first` on, × block. `room` is for a strip and a slab's image.
kernel void product(global const float* matrix, ulong first, ulong rows, ulong columns, ulong pitch,
                    global const float* centring, global float* work, ulong room, global const float* block, ulong width,
                    global float* out)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    global float *strip = work + item * room, *image = strip + DEPTH * PANEL;
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += DEPTH) {
        global const float* stored = matrix + (first + top) * STRIDE;
        const ulong count = MIN((ulong)DEPTH, end - top);
        multiplySlab(stored, count, columns, pitch, centring, strip, 0, block, width, image, stored + DEPTH * STRIDE, 1);
        for (ulong e = 0; e < count * width; e += WIDTH)
            storev(loadv(image + e), out + top * width + e);
    }
}

// Each item leaves its rows' share of matrix' × matrix × block: pitch × width sums, and after them the sum of its
// squares if that is asked for. Both products are taken of a slab while it is in the cache.
// `room` is for pitch × width recent sums, the slab's image, and the slab.
kernel void gramTimes(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* centring,
                      global float* work, ulong room, global const float* block, ulong width, int totalsSquares,
                      global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    global float *recent = work + item * room, *image = recent + pitch * width, *strips = image + DEPTH * width;
    global double* sums = partial + item * (pitch * width + 1);
    widev squares = 0;
    for (ulong e = 0; e < pitch * width; e += WIDTH) {
        storev((widev)0, sums + e);
        storev((floatv)0, recent + e);
    }
    for (ulong top = partStart(rows, item, get_global_size(0)), summed = 0; top < end; top += DEPTH) {
        // Half of the next slab is asked for during each product.
        global const float* next = matrix + (top + DEPTH) * STRIDE;
        multiplySlab(matrix + top * STRIDE, MIN((ulong)DEPTH, end - top), columns, pitch, centring, strips, DEPTH * PANEL, block,
                     width, image, next, 2);
        for (ulong e = 0; totalsSquares && e < pitch * DEPTH; e += PANEL * DEPTH) {
            floatv recentSquares[4] = {0, 0, 0, 0};
            for (ulong at = e; at < e + PANEL * DEPTH; at += 4 * WIDTH)
                UNROLL for (int i = 0; i < 4; ++i)
                    recentSquares[i] += loadv(strips + at + i * WIDTH) * loadv(strips + at + i * WIDTH);
            squares += widen((recentSquares[0] + recentSquares[1]) + (recentSquares[2] + recentSquares[3]));
        }
        for (ulong j = 0; j < columns; j += HALF_WIDTH)
            for (ulong c = 0; c < width; c += PANEL) {
                floatv tile[HALF_WIDTH][TILE_VECTORS];
                UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                        tile[i][v] = loadv(recent + (j + i) * width + c + v * WIDTH);
                global const float* column = strips + j / PANEL * DEPTH * PANEL + j % PANEL;
                for (ulong k = 0; k < DEPTH; ++k, column += PANEL) {
                    PREFETCH(next + (STRIDE + j) * (DEPTH / 2) + k * (WIDTH / 4));
                    UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
                        UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                            tile[i][v] += column[i] * loadv(image + k * width + c + v * WIDTH);
                }
                UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
                    UNROLL for (int v = 0; v < TILE_VECTORS; ++v)
                        storev(tile[i][v], recent + (j + i) * width + c + v * WIDTH);
            }
        summed += DEPTH;
        if (summed < RUN && top + DEPTH < end)
            continue;
        summed = 0;
        for (ulong e = 0; e < pitch * width; e += WIDTH) {
            storev(loadv(sums + e) + widen(loadv(recent + e)), sums + e);
            storev((floatv)0, recent + e);
        }
    }
    sums[pitch * width] = sumWide(squares);
}

// A tile of the Gram matrix is half a vector of columns by up to three vectors: three quarters of the registers.
#define STRIP ((RUN + 1) * WIDTH) // The 1 keeps the strips from meeting in the same sets of the cache.

// `vectors` is a constant wherever this is inlined.
INLINE void addGramTile(int vectors, global const float* a, global const float* b, ulong depth, global double* sums,
                        ulong pitch, global const float* next, ulong step)
{
    floatv tile[HALF_WIDTH][3];
    UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
        UNROLL for (int v = 0; v < 3; ++v) {
            tile[i][v] = 0;
            UNROLL for (int line = 0; line < WIDTH; line += 8)
                PREFETCH_FAR(sums + i * pitch + v * WIDTH + line);
        }
    for (ulong k = 0; k < depth * WIDTH; k += WIDTH, next += step) {
        PREFETCH_FAR(next);
        UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
            UNROLL for (int v = 0; v < 3; ++v)
                if (v < vectors)
                    tile[i][v] = a[k + i] * loadv(b + v * STRIP + k) + tile[i][v];
    }
    UNROLL for (int i = 0; i < HALF_WIDTH; ++i)
        UNROLL for (int v = 0; v < 3; ++v)
            if (v < vectors)
                storev(loadv(sums + i * pitch + v * WIDTH) + widen(tile[i][v]), sums + i * pitch + v * WIDTH);
}

// Each item leaves its rows' share of matrix' × matrix: pitch × pitch sums, of which the upper triangle is of use.
// RUN rows at a time are packed into `work`, as strips of WIDTH columns.
kernel void gram(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* centring,
                 global float* work, ulong room, global double* partial)
{
    const ulong item = get_global_id(0), end = partStart(rows, item + 1, get_global_size(0));
    const long strips = (columns + WIDTH - 1) / WIDTH;
    const ulong step = MIN(16ul, 3 * WIDTH / strips + 1); // So that all the tiles together ask for the next rows.
    global float* packed = work + item * room;
    global double* sums = partial + item * pitch * pitch;
    for (ulong e = 0; e < pitch * pitch; e += WIDTH)
        storev((widev)0, sums + e);
    for (ulong top = partStart(rows, item, get_global_size(0)); top < end; top += RUN) {
        const ulong depth = MIN((ulong)RUN, end - top);
        for (ulong i = 0; i < depth; ++i)
            for (long s = 0; s < strips; ++s)
                storev(centredAt(matrix + (top + i) * STRIDE, s * WIDTH, columns, pitch, centring), packed + s * STRIP + i * WIDTH);
        global const float* next = matrix + (top + depth) * STRIDE;
        for (long last = strips; last > 0; last -= 3)
            for (ulong j = 0; j < MIN((ulong)last * WIDTH, columns); j += HALF_WIDTH, next += depth * step) {
                const long first = MAX(last - 3, (long)(j / WIDTH));
#define ADD_TILE(vectors)                                                                                              \
    addGramTile(vectors, packed + j / WIDTH * STRIP + j % WIDTH, packed + first * STRIP, depth,                       \
                sums + j * pitch + first * WIDTH, pitch, next, step)
                if (last - first == 3)
                    ADD_TILE(3);
                else if (last - first == 2)
                    ADD_TILE(2);
                else
                    ADD_TILE(1);
            }
    }
}

// out = each item's share of the sum of squares of the centred matrix.
kernel void sumSquares(global const float* matrix, ulong rows, ulong columns, ulong pitch, global const float* centring,
                       global double* out)
{
    widev total = 0;
    FOR_EACH(i, rows) {
        global const float* row = matrix + i * (CENTRES ? columns : pitch);
        ulong j = 0;
        for (; j + WIDTH <= columns; j += WIDTH) {
            PREFETCH(row + j + 1024);
            const floatv value = CENTRES ? CENTRED(loadv, row, j) : loadv(row + j);
            total += widen(value * value);
        }
        for (; j < columns; ++j) {
            const float value = CENTRES ? CENTRED(*, row, j) : row[j];
            total.x += value * value;
        }
    }
    out[get_global_id(0)] = sumWide(total);
}
