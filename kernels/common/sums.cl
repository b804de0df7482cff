// Adds up the partial sums that the groups of another kernel left, in index order, so that a rerun gives the same bits.
//
// Launch:  any grid.
// Checked: in tests/compute/device/team_test.cpp.

kernel void sumParts(global const double* partial, ulong parts, ulong length, global double* out)
{
    FOR_EACH(j, length) {
        double sum = 0;
        for (ulong part = 0; part < parts; ++part)
            sum += partial[part * length + j];
        out[j] = sum;
    }
}

kernel void addFloatParts(global const float* partial, ulong parts, ulong length, double scale, global double* out)
{
    FOR_EACH(j, length) {
        double sum = 0;
        for (ulong part = 0; part < parts; ++part)
            sum += partial[part * length + j];
        out[j] += scale * sum;
    }
}
