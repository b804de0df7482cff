// How far a tensor lies from its model, for each pixel and for each band, in the GPU shape.
//
// Layout:  x is pixels × bands, `amounts` is pixels × padded and `spectra` is bands × padded, with 0 for the padding.
//          The model times `scale` is amounts × spectra', about the `centres`. A cell counts if it and its model are finite.
// Checked: against the host's pass, in tests/compute/analyses/common/device_passes_test.cpp.

#define MODEL_ARGUMENTS                                                                                                \
    global const float *x, ulong pixels, ulong bands, global const float *amounts, global const float *spectra,        \
        ulong padded, global const Float64 *centres, float scale

// A cell less its model, scaled.
INLINE float residualAt(MODEL_ARGUMENTS, ulong p, uint k)
{
    float4 terms = 0;
    for (uint r = 0; r < padded; r += 4)
        terms += loadAligned(amounts + p * padded + r) * loadAligned(spectra + k * padded + r);
    const WideSum centre = fromFloat64(centres[k]);
    return (x[p * bands + k] - centre.x - centre.y) * scale - sumv(terms);
}
#define RESIDUAL_AT(p, k) residualAt(x, pixels, bands, amounts, spectra, padded, centres, scale, p, k)

// As in compute/analyses/cube/misfit.cpp.
typedef struct {
    float squares, count;
    float angle; // Between the spectrum and its model. NaN if either is 0.
    float peak;
} PixelMisfit;

#define LANES 8 // The items that share a pixel.

// Launch: any grid.
kernel void comparePixels(MODEL_ARGUMENTS, global PixelMisfit* out)
{
    local float4 products[GROUP];
    local float2 others[GROUP];
    const uint item = get_local_id(0);
    for (ulong top = gridIndex(0) * (GROUP / LANES); top < pixels; top += gridItems() / LANES) {
        const ulong p = top + item / LANES;
        float4 sums = 0; // Of e e, x e, x x and y y, for the residual e and the model y.
        float count = 0, peak = 0;
        for (uint k = item % LANES; p < pixels && k < bands; k += LANES) {
            const float e = RESIDUAL_AT(p, k), value = x[p * bands + k] * scale;
            if (isfinite(e)) {
                sums += (float4)(e * e, value * e, value * value, (value - e) * (value - e));
                count += 1;
                peak = MAX(peak, x[p * bands + k]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        products[item] = sums;
        others[item] = (float2)(count, peak);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item % LANES == 0 && p < pixels) {
            for (uint other = item + 1; other < item + LANES; ++other) {
                sums += products[other];
                count += others[other].x;
                peak = MAX(peak, others[other].y);
            }
            // From the residual's parts along and across the spectrum, since a cosine near 1 has no digits left.
            const float along = sums.y / sums.z, across = sqrt(fmax(sums.x / sums.z - along * along, 0.0f));
            const PixelMisfit misfit = {sums.x, count, sums.z > 0 && sums.w > 0 ? atan2(across, 1 - along) : NAN, peak};
            out[p] = misfit;
        }
    }
}

// Each item leaves the squares and the count of its own band, over its own pixels.
// Launch: dimension 0 has any number of groups, and 1 a group for each `lanes` bands. `lanes` divides GROUP.
kernel void compareBands(MODEL_ARGUMENTS, ulong lanes, global Float64* partial)
{
    const ulong k = gridIndex(1) * lanes + get_local_id(0) % lanes, slice = gridItem() / lanes;
    if (k >= bands)
        return;
    WideSum squares = wideOf(0), count = wideOf(0);
    for (ulong p = slice; p < pixels; p += gridItems() / lanes) {
        const float e = RESIDUAL_AT(p, k);
        squares = wideAdd(squares, isfinite(e) ? e * e : 0);
        count = wideAdd(count, isfinite(e) ? 1 : 0);
    }
    partial[2 * slice * bands + k] = toFloat64(squares);
    partial[(2 * slice + 1) * bands + k] = toFloat64(count);
}
