// The sums over the contracted tensor and over a factor, in the CPU shape. factors.cl has the layout.
//
// Launch:  any grid.
// Checked: against serial loops, in tests/compute/analyses/ntf/sweeper_test.cpp.

// product[i] = scale * the sum over j of contracted[i, j] * middle[j].
kernel void foldRows(global const float* contracted, global const float* middle, ulong rows, ulong columns,
                     double scale, global double* product, ulong firstRow, GRAM_ARGUMENTS)
{
    JOIN_GRAMS;
    product += firstRow * PADDED;
    FOR_EACH(i, rows) {
        widev sums[VECTORS];
        for (int v = 0; v < VECTORS; ++v)
            sums[v] = 0;
        for (ulong left = 0; left < columns; left += 8)
            for (int v = 0; v < VECTORS; ++v) {
                floatv sum = 0;
                for (ulong j = left; j < MIN(left + 8, columns); ++j) {
                    const ulong at = j * PADDED + v * WIDTH;
                    PREFETCH(contracted + i * columns * PADDED + at + 1024);
                    sum += loadv(contracted + i * columns * PADDED + at) * loadv(middle + at);
                }
                sums[v] += widen(sum);
            }
        for (int v = 0; v < VECTORS; ++v)
            storev(scale * sums[v], product + i * PADDED + v * WIDTH);
    }
}

// product[j] = scale * the sum over i of contracted[i, j] * first[i].
// Rows are taken in batches, so that an item streams along a few rows, and does not stride down all of them.
kernel void foldColumns(global const float* contracted, global const float* first, ulong rows, ulong columns,
                        double scale, global double* product, ulong firstRow, GRAM_ARGUMENTS)
{
    JOIN_GRAMS;
    first += firstRow * PADDED;
    const ulong batch = 8;
    for (ulong top = 0; top < rows; top += batch) {
        const ulong bottom = MIN(top + batch, rows);
        FOR_EACH(e, columns * VECTORS) {
            floatv sum = 0;
            for (ulong i = top; i < bottom; ++i) {
                PREFETCH(contracted + (i + batch) * columns * PADDED + e * WIDTH);
                sum += loadv(contracted + i * columns * PADDED + e * WIDTH) * loadv(first + i * PADDED + e % VECTORS * WIDTH);
            }
            const widev before = firstRow + top == 0 ? (widev)0 : loadv(product + e * WIDTH);
            storev(before + scale * widen(sum), product + e * WIDTH);
        }
    }
}

// One middle mode's product: sums folded * middle, which lacks that mode's factor, over the other middle modes.
kernel void foldMiddle(global const double* folded, global const float* middle, ulong columns, ulong size, ulong inner,
                       global double* product, GRAM_ARGUMENTS)
{
    JOIN_GRAMS;
    FOR_EACH(e, size * VECTORS) {
        widev sum = 0;
        for (ulong start = e / VECTORS * inner; start < columns; start += size * inner)
            for (ulong j = start; j < start + inner; ++j) {
                const ulong at = j * PADDED + e % VECTORS * WIDTH;
                sum += loadv(folded + at) * widen(loadv(middle + at));
            }
        storev(sum, product + e * WIDTH);
    }
}

// The Gram matrix of each of `parts` runs of rows.
kernel void gramParts(global const float* factor, ulong rows, ulong parts, global double* partial)
{
    FOR_EACH(e, parts * PADDED * VECTORS) {
        const ulong part = e / (PADDED * VECTORS), r = e / VECTORS % PADDED, end = partStart(rows, part + 1, parts);
        widev sum = 0;
        for (ulong i = partStart(rows, part, parts); i < end; ++i)
            sum += (double)factor[i * PADDED + r] * widen(loadv(factor + i * PADDED + e % VECTORS * WIDTH));
        storev(sum, partial + e * WIDTH);
    }
}
