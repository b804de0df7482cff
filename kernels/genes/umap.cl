// One epoch of UMAP. Each point moves by itself, while it sees the others where they stood before the epoch.
//
// An arc of weight w is due in that share of the epochs. Its point is then drawn to the other end, twice as hard as the
// gradient says, since in the serial method both arcs of an edge move both ends. Four random points push it away, with
// the strength of five. The likeness of two points is 1 / (1 + A d^2B), which is UMAP's for a least distance of 0.5.
//
// Layout:  `places` has x and y of all points, and `moved` those from `first` on. The arcs are compressed rows.
// Launch:  any grid. An item takes whole points in both shapes, since a point's moves follow each other.
// Checked: against serial loops, in tests/compute/analyses/genes/umap_test.cpp.

#define A 0.583f
#define B 1.334f

// s^B within 0.01%, for s from 1e-12 on: polynomials for the logarithm of the mantissa, and for the power of a
// fraction.
INLINE float4 powerOf(float4 s)
{
    const int4 bits = as_int4(s);
    const float4 m = as_float4((bits & 0x7FFFFF) | 0x3F800000) - 1;
    const float4 log = CONVERT(float4, (bits >> 23) - 127) +
                       m * (1.4419656f + m * (-0.7096628f + m * (0.4175958f + m * (-0.1962697f + m * 0.0463854f))));
    const float4 biased = B * log + 127;
    const int4 whole = CONVERT(int4, biased);
    const float4 f = biased - CONVERT(float4, whole);
    return as_float4(whole << 23) * (1 + f * (0.6930448f + f * (0.2412802f + f * (0.0522425f + f * 0.0134267f))));
}

INLINE uint4 scrambled(uint4 x)
{
    x = (x ^ (x >> 16)) * 0x85EBCA6Bu;
    x = (x ^ (x >> 13)) * 0xC2B2AE35u;
    return x ^ (x >> 16);
}

INLINE float4 clipped(float4 force)
{
    const float4 most = 4, below = MIN(force, most);
    return MAX(below, -most);
}

kernel void movePoints(global const float2* places, uint points, global const uint* offsets,
                       global const uint* neighbours, global const float* weights, ulong first, ulong count, uint epoch,
                       uint seed, float rate, global float2* moved)
{
    const uint4 salt = scrambled(scrambled((uint4)(seed)) + 4 * epoch + (uint4)(0, 1, 2, 3));
    FOR_EACH(i, count)
    {
        float2 own = places[first + i];
        for (uint arc = offsets[first + i]; arc < offsets[first + i + 1]; ++arc) {
            if ((int)((epoch + 1) * weights[arc]) == (int)(epoch * weights[arc]))
                continue;
            const float2 along = places[neighbours[arc]] - own;
            const float square = along.x * along.x + along.y * along.y + 1e-12f;
            const float power = powerOf((float4)(square)).x;

            const uint4 others = CONVERT(uint4, CONVERT(ulong4, scrambled(salt ^ arc)) * points >> 32);
            const float8 there = (float8)(places[others.x], places[others.y], places[others.z], places[others.w]);
            const float4 dx = own.x - there.even, dy = own.y - there.odd, squares = dx * dx + dy * dy + 1e-12f;
            const float4 push = 2 * B / ((0.001f + squares) * (1 + A * powerOf(squares)));
            const float4 x = clipped(push * dx), y = clipped(push * dy);

            const float pull = rate * 4 * A * B * power / (square * (1 + A * power));
            own += MIN(pull, 1.0f) * along + 1.25f * rate * (float2)(x.x + x.y + x.z + x.w, y.x + y.y + y.z + y.w);
        }
        moved[i] = own;
    }
}
