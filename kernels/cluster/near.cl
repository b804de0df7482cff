// Picks the near pairs from rows of distances, so that only those go to the host.
//
// A pair is near if its distance is within the reach of either point, from 0 or from `mirror`. NaN is never near.
//
// Layout:  `rows` is as distanceRows in pairs.cl leaves it. `reach` has a value for each padded point.
// Launch:  any number of groups; each takes a row at a time, and each item one piece of it.
// Output:  spans[1 + i] gets the start and the length of row i's pairs in `near`, where they rise by index. spans[0].x
//          must be 0 before, and counts them all. The order of the rows varies from run to run.
// Checked: against serial loops, in tests/compute/analyses/cluster/trees_test.cpp.

typedef struct {
    uint index;
    float distance;
} Near;

// -1 for each of the WIDTH points from `at` on that comes after point i, and is near it.
INLINE intv areNear(global const float* row, global const float* reach, float mirror, int i, int at, int points)
{
    const floatv distances = loadAligned(row + at), theirs = loadAligned(reach + at), own = reach[i], most = MAX(theirs, own);
    const intv indices = loadv(laneNumbers) + at;
    return (indices > i) & (indices < points) & ((distances <= most) | (mirror - distances <= most));
}

kernel void listNear(global const float* rows, ulong points, ulong padded, ulong first, ulong count, global const float* reach,
                     float mirror, global uint2* spans, global Near* near)
{
    local uint lengths[GROUP], start;
    const uint item = get_local_id(0);
    for (ulong r = gridIndex(0); r < count; r += gridSize(0)) {
        global const float* row = rows + r * padded;
        const int i = first + r, passed = (i + 1) / WIDTH, vectors = padded / WIDTH - passed;
        const int begin = (passed + partStart(vectors, item, GROUP)) * WIDTH, end = (passed + partStart(vectors, item + 1, GROUP)) * WIDTH;
        intv marked = 0; // Oclgrind would count wrongly if the marks were subtracted.
        for (int at = begin; at < end; at += WIDTH)
            marked += areNear(row, reach, mirror, i, at, points);
        const uint length = -PASTE(SUM, WIDTH)(marked);

        lengths[item] = length;
        if (GPU_SHAPE)
            barrier(CLK_LOCAL_MEM_FENCE);
        uint place = 0;
        const bool needsPlace = length > 0 || item == GROUP - 1;
        for (uint other = 0; needsPlace && other < item; ++other)
            place += lengths[other];
        if (item == GROUP - 1) {
            start = atomic_add((global uint*)spans, place + length);
            spans[1 + r] = (uint2)(start, place + length);
        }
        if (GPU_SHAPE)
            barrier(CLK_LOCAL_MEM_FENCE);

        place += start;
        for (uint at = begin, stop = place + length; place < stop && at < end; at += WIDTH) {
            const intv marks = areNear(row, reach, mirror, i, at, points);
            const intv bits = marks & ((intv)1 << loadv(laneNumbers));
            for (ulong left = PASTE(SUM, WIDTH)(bits); left != 0; left &= left - 1) {
                const Near pair = {at + LOWEST_BIT(left), row[at + LOWEST_BIT(left)]};
                near[place++] = pair;
            }
        }
    }
}
