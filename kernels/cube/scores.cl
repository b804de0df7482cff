// Linear scores of each pixel: the discriminants of classes, or a prediction.
//
// Layout:  x is pixels × bands. `weights` is padded × bands, where padded is `count` rounded up to 4, with rows of 0.
//          A band counts as (x - centre) × scale, and as 0 whatever it holds if its scale is 0.
// Output:  for each pixel, its `count` scores and then its squared length. A missing value makes them all NaN.
// Launch:  any grid. Four scores share each read of a pixel, which is in the cache for the next four.
// Checked: against serial loops, in tests/compute/analyses/prediction/linear_scores_test.cpp.

#define CENTRED(value, centre, scale) ((scale) != 0 ? ((value) - (centre)) * (scale) : 0)

#define SCORE_ARGUMENTS                                                                                                \
    global const float *x, ulong pixels, ulong bands, global const float *centres, global const float *scales,         \
        global const float *weights, ulong count, global float *out

#if GPU_SHAPE

#define LANES 16 // The items that share a pixel.

kernel void linearScores(SCORE_ARGUMENTS)
{
    local float4 products[GROUP];
    local float lengths[GROUP];
    const uint item = get_local_id(0);
    const ulong rounds = (count + 3) / 4, tiles = (pixels + GROUP / LANES - 1) / (GROUP / LANES);
    for (ulong task = gridIndex(0); task < tiles * rounds; task += gridSize(0)) {
        const ulong p = task / rounds * (GROUP / LANES) + item / LANES, first = task % rounds * 4;
        global const float* w = weights + first * bands;
        float4 sums = 0;
        float squares = 0;
        for (uint k = item % LANES; p < pixels && k < bands; k += LANES) {
            const float d = CENTRED(x[p * bands + k], centres[k], scales[k]);
            sums += d * (float4)(w[k], w[bands + k], w[2 * bands + k], w[3 * bands + k]);
            squares += d * d;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        products[item] = sums;
        lengths[item] = squares;
        barrier(CLK_LOCAL_MEM_FENCE);
        // The first items of a pixel each add up and write one of its sums.
        const uint lane = item % LANES;
        if (p < pixels && (lane < 4 ? first + lane < count : lane == 4 && first == 0)) {
            float sum = 0;
            for (uint other = item - lane; other < item - lane + LANES; ++other)
                sum += lane < 4 ? ((local const float*)products)[4 * other + lane] : lengths[other];
            out[p * (count + 1) + (lane < 4 ? first + lane : count)] = sum;
        }
    }
}

#else

kernel void linearScores(SCORE_ARGUMENTS)
{
    FOR_EACH(p, pixels)
    {
        global const float* row = x + p * bands;
        for (ulong first = 0; first < count; first += 4) {
            global const float* w = weights + first * bands;
            floatv sums[4] = {0, 0, 0, 0}, squares = 0;
            ulong k = 0;
            for (; k + WIDTH <= bands; k += WIDTH) {
                PREFETCH(row + 4 * bands + k);
                const floatv d = CENTRED(loadv(row + k), loadv(centres + k), loadv(scales + k));
                UNROLL
                for (int c = 0; c < 4; ++c)
                    sums[c] += d * loadv(w + c * bands + k);
                squares += d * d;
            }
            float4 scores = (float4)(sumv(sums[0]), sumv(sums[1]), sumv(sums[2]), sumv(sums[3]));
            float length = sumv(squares);
            for (; k < bands; ++k) {
                const float d = CENTRED(row[k], centres[k], scales[k]);
                scores += d * (float4)(w[k], w[bands + k], w[2 * bands + k], w[3 * bands + k]);
                length += d * d;
            }
            const float all[4] = {scores.x, scores.y, scores.z, scores.w};
            for (ulong c = first; c < MIN(first + 4, count); ++c)
                out[p * (count + 1) + c] = all[c - first];
            out[p * (count + 1) + count] = length;
        }
    }
}

#endif
