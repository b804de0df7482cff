// The trials of greedy k-means++ in the GPU shape. The layout, the launch and the output are those of trials_cpu.cl.
//
// Four adjacent items read a point together, and each keeps four points by eight candidates in registers.
//
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

INLINE float8 withCoordinate(float8 squares, float value, float isObserved, float8 coordinates)
{
    const float8 difference = HAS_GAPS ? (value - coordinates) * isObserved : value - coordinates;
    return difference * difference + squares;
}

MANY_REGISTERS
kernel void tryCandidates(global const float* points, ulong count, ulong padded, ulong dimensions,
                          global const float8* candidates, global const Choice* choices, ulong round, global float* trials,
                          global Float64* sums)
{
    local float8 shares[4][GROUP];
    local WideSum scratch[GROUP];
    const uint item = get_local_id(0), pitch = PITCH(padded);
    const int chosen = round == 0 ? -1 : choices[round - 1].lane;
    for (ulong chunk = gridIndex(0); chunk * CHUNK < count; chunk += gridSize(0)) {
        float8 total = 0;
        for (ulong top = chunk * CHUNK; top < MIN((chunk + 1) * CHUNK, count); top += GROUP) {
            float8 squares[4] = {(float8)0, (float8)0, (float8)0, (float8)0};
            for (uint j = item % 4 * 4; j < dimensions; j += 16) {
                const float8 x = candidates[j], y = candidates[j + 1], z = candidates[j + 2], w = candidates[j + 3];
                UNROLL for (int i = 0; i < 4; ++i) {
                    global const float* point = points + MIN(top + i * (GROUP / 4) + item / 4, count - 1) * pitch + j;
                    const float4 values = loadAligned(point), marks = HAS_GAPS ? loadAligned(point + padded) : (float4)1;
                    squares[i] = withCoordinate(withCoordinate(squares[i], values.x, marks.x, x), values.y, marks.y, y);
                    squares[i] = withCoordinate(withCoordinate(squares[i], values.z, marks.z, z), values.w, marks.w, w);
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLL for (int i = 0; i < 4; ++i)
                shares[item % 4][i * (GROUP / 4) + item / 4] = squares[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (top + item < count) {
                const float8 own = (shares[0][item] + shares[1][item]) + (shares[2][item] + shares[3][item]);
                const float8 before = chosen < 0 ? INFINITY : trials[(top + item) * 8 + chosen], after = MIN(own, before);
                ((global float8*)trials)[top + item] = after;
                total += after;
            }
        }

        shares[0][item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        WideSum sum = wideOf(0);
        for (uint e = item; e < 8 * GROUP; e += GROUP)
            sum = wideAdd(sum, ((local const float*)shares)[e]);
        sum = sliceTotal(scratch, sum, GROUP / 8);
        if (item < 8)
            sums[chunk * 8 + item] = toFloat64(sum);
    }
}
