// Theo1's double sum at every even m up to `most`, in a time of order N for each lag (Lewis 2020).
//
// A term is (x[i] - x[i+k] - x[i+m-k] + x[i+m])². That is a sum of six squared first differences, with lags k, m - k,
// m and m - 2k. So for one lag, the prefix sums P of its squared differences give its share of every m.
//
// Launch:  any number of groups, which take the lags from `first` to `end` in turn.
//          Each has `count` doubles of `workspace`.
// Output:  each group adds to its own row of `sums`, whose entry m / 2 is for m. wholes[l / 2] is all of P for an even
//          lag l; the host subtracts that term, since it also tells how much has cancelled.
// Checked: against the plain definition, in tests/compute/analyses/clock/deviations_test.cpp.

kernel void addLags(global const double* x, ulong count, ulong most, ulong first, ulong end,
                    global const double* reciprocals, global double* workspace, global double* sums,
                    global double* wholes)
{
    local double4 scratch[GROUP];
    global double* restrict p = workspace + gridIndex(0) * count;
    global double* restrict own = sums + gridIndex(0) * (most / 2 + 1);
    const ulong lane = GPU_SHAPE ? get_local_id(0) : 0;

    for (ulong lag = first + gridIndex(0); lag < end; lag += gridSize(0)) {
        const ulong2 run = runOf(count - lag, GROUP);
        double sum = 0;
        FOR_BOTH_PASSES(writes)
        {
            // Two terms at a time halve the chain of additions.
            for (ulong i = run.x; i < run.y; i += 2) {
                const bool isPair = i + 1 < run.y;
                const double d = x[i + lag] - x[i], e = isPair ? x[i + 1 + lag] - x[i + 1] : 0;
                if (writes)
                    p[i + 1] = sum + d * d;
                sum += d * d + e * e;
                if (writes && isPair)
                    p[i + 2] = sum;
            }
            if (!writes)
                sum = subgroupScan(scratch, (double4)sum, GROUP, false).x;
        }
        if (lane == 0)
            p[0] = 0;
        awaitSubgroup();

        const double whole = p[count - lag];
        for (ulong j = lag / 2 + 1 + lane; j <= most / 2; j += GROUP) {
            const ulong m = 2 * j, rest = m - lag;
            double share = (p[count - m] + (whole - p[rest])) * reciprocals[MIN(lag, rest)] * (rest == lag ? 2 : 1);
            if (lag % 2 == 0)
                share -= (p[count - m + rest / 2] - p[rest / 2]) * reciprocals[rest / 2];
            own[j] += share;
        }
        if (lane == 0 && lag % 2 == 0)
            wholes[lag / 2] = whole;
        awaitSubgroup();
    }
}
