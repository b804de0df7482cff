// Makes the centred matrix from the observations, in the GPU shape.
//
// Layout:  `centring` has three rows of `pitch`: the means, what rounding those to floats has lost, and the scales. The
//          padding of the matrix becomes 0, and a cell that is not finite becomes NaN.
// Launch:  any grid.
// Checked: against the host's centring, in tests/compute/analyses/common/device_passes_test.cpp.

kernel void centre(global const float* observations, ulong rows, ulong columns, ulong pitch, global const float* centring,
                   global float* matrix)
{
    FOR_EACH(e, rows * pitch / 4) {
        const ulong i = e / (pitch / 4), j = e * 4 - i * pitch;
        const float4 x = quadOfRow(observations + i * columns, j, columns, columns % 4 == 0);
        const float4 centred = (x - loadAligned(centring + j) - loadAligned(centring + pitch + j)) * loadAligned(centring + 2 * pitch + j);
        storeAligned(isfinite(x) ? centred : (float4)NAN, matrix + e * 4);
    }
}
