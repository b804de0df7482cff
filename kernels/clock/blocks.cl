// MTOTDEV, HTOTDEV and PDEV at one factor m, in a time that does not depend on m.
//
// The windows are taken in blocks of a few m. A subgroup takes the block's least-squares line out of its values, which
// changes none of these statistics, and forms their prefix sums X. Every sum over a window then follows from a few
// entries of X and of its own prefix sums. Since each block starts afresh, little cancels.
//
// Launch:  any number of groups. Each subgroup has `4 * room` doubles of `workspace`, with room >= block + 3m + 2.
//          With gaps, the totals take their blocks from a list: the first window and the count of each.
// Output:  a total and a count for each group.
// Checked: against the plain definitions, in tests/compute/analyses/clock/deviations_test.cpp.

typedef struct {
    ulong m, block;    // The factor, and the windows in a block.
    ulong first, end;  // The windows of this launch.
    ulong subgroup, room;  //
    ulong reach;       // For PDEV: a window is left out if breaks[i + reach] differs from breaks[i]. 0 without gaps.
    ulong ofFrequency; // For the totals: the values are the differences of x.
    ulong listed;      // For the totals: the number of blocks in the list. 0 without gaps.
} Plan;

// The values of a block are at[0], at[step], ... or the differences from those to their successors.
typedef struct {
    global const double* at;
    long step;
    ulong count;
    bool differenced;
} Values;

INLINE double valueAt(Values values, ulong i)
{
    global const double* at = values.at + (long)i * values.step;
    return values.differenced ? at[1] - at[0] : at[0];
}

// The sums of the values, and of their products with their places from the middle, over a run. The first value is the origin.
INLINE double4 fitOfRun(Values values, ulong2 run)
{
    const double origin = values.count > 0 ? valueAt(values, 0) : 0, middle = ((double)values.count - 1) / 2;
    double4 fit = 0;
    for (ulong i = run.x; i < run.y; ++i) {
        const double z = valueAt(values, i) - origin;
        fit.xy += (double2)(z, z * ((long)i - middle));
    }
    return fit;
}

// Value i less its line is ((value - origin) - slope * i) - level.
typedef struct {
    double origin, slope, level;
} Line;

// `fit` is that of all runs.
INLINE Line lineOf(Values values, double4 fit)
{
    const double n = values.count, slope = 12 * fit.y / (n * (n * n - 1));
    const Line line = {values.count > 0 ? valueAt(values, 0) : 0, slope, fit.x / n - slope * ((n - 1) / 2)};
    return line;
}

// Carries `sum` over a run. sums[i] is the sum of the first i values less their line; moments[i], if wanted, weighs value
// j by j.
INLINE double4 sumsOverRun(double4 sum, Values values, ulong2 run, Line line, bool writes, global double* sums, global double* moments)
{
    for (ulong i = run.x; i < run.y; ++i) {
        const double z = ((valueAt(values, i) - line.origin) - line.slope * (long)i) - line.level;
        sum.xy += (double2)(z, z * (long)i);
        if (writes)
            sums[i + 1] = sum.x;
        if (writes && moments)
            moments[i + 1] = sum.y;
    }
    return sum;
}

INLINE void formSums(local double4* scratch, uint subgroup, Values values, global double* sums, global double* moments)
{
    const ulong2 run = runOf(values.count, subgroup);
    const Line line = lineOf(values, subgroupScan(scratch, fitOfRun(values, run), subgroup, true));
    awaitSubgroup();
    const double4 before = GPU_SHAPE ? subgroupScan(scratch, sumsOverRun(0, values, run, line, false, 0, 0), subgroup, false) : 0;
    sumsOverRun(before, values, run, line, true, sums, moments);
    if (get_local_id(0) % subgroup == 0) {
        sums[0] = 0;
        if (moments)
            moments[0] = 0;
    }
    awaitSubgroup();
}

// Of X: alternate[i + 2] = X[i] + X[i - 2] + ..., and first[i] and second[i] sum j X[j] and j² X[j] over j < i.
typedef struct {
    global double *x, *alternate, *first, *second;
} Tables;

INLINE Tables tablesAt(global double* workspace, ulong place, Plan plan)
{
    global double* own = workspace + place * 4 * plan.room;
    const Tables tables = {own, own + plan.room, own + 2 * plan.room, own + 3 * plan.room};
    return tables;
}

// Carries `sum` over a run. Only the last run can be odd, and nothing follows it.
INLINE double4 tablesOverRun(double4 sum, ulong2 run, bool writes, Tables to)
{
    for (ulong i = run.x; i < run.y; ++i) {
        const double x = to.x[i], j = (long)i;
        sum = (double4)(sum.y, sum.x + x, sum.z + j * x, sum.w + j * j * x);
        if (writes) {
            to.alternate[i + 2] = sum.y;
            to.first[i + 1] = sum.z;
            to.second[i + 1] = sum.w;
        }
    }
    return sum;
}

INLINE void formTables(local double4* scratch, uint subgroup, ulong count, Tables to)
{
    const ulong2 run = runOf(count, subgroup);
    const double4 before = GPU_SHAPE ? subgroupScan(scratch, tablesOverRun(0, run, false, to), subgroup, false) : 0;
    tablesOverRun(before, run, true, to);
    if (get_local_id(0) % subgroup == 0)
        to.alternate[0] = to.alternate[1] = to.first[0] = to.second[0] = 0;
    awaitSubgroup();
}

// The sums of X[q + u], times 1, u and u², over u = 0..m.
INLINE double3 momentsAt(Tables of, ulong q, ulong m)
{
    const ulong end = q + m + 1;
    const double plain = (of.alternate[end + 1] - of.alternate[q + 1]) + (of.alternate[end] - of.alternate[q]);
    const double first = of.first[end] - of.first[q], at = (long)q;
    return (double3)(plain, first - at * plain, (of.second[end] - of.second[q]) - at * (2 * first - at * plain));
}

// A window of 3m values loses its slope s and is mirrored about its start. With f(p) = X[n + p] for the window at n,
// m times the second difference of the means that begin t and m + t places before the mirror is, for t = 0..m,
//
//   near(t) = f(t)             + f(3m - t) - 3f(2m - t) + 3f(m - t)  - 2f(0)  - s t²
//   far(t)  = f(m + t) - 3f(t) + f(2m - t) - 3f(m - t)               + 4f(0)  - s (m² + 2mt - 2t²)
//
// and the next m places repeat near(). The mirror at the window's end is this one of the reversed block. Each has
// the form U(n + t) + V(n - t) + W(n) + s(n) g(t). This gives the part of the squares that has only U and V...
INLINE double foldedProducts(Tables of, ulong a, ulong m, ulong windows)
{
    const ulong low = a >= windows ? a + 1 - windows : 0, high = MIN(a, m);
    const ulong to = a + m + 2 - 2 * low, from = a + m - 2 * high;
    const double v1 = of.alternate[to] - of.alternate[from], v2 = of.alternate[to + m] - of.alternate[from + m];
    const double v3 = of.alternate[to + 2 * m] - of.alternate[from + 2 * m];
    const double nearU = of.x[a], farU = of.x[a + m] - 3 * nearU, nearV = of.x[a + 2 * m] - 3 * (of.x[a + m] - nearU);
    return 2 * ((long)(high - low + 1) * (nearU * nearU + nearV * nearV + farU * farU) +
                2 * nearU * (v3 - 3 * (v2 - v1)) + farU * (v2 - 3 * v1));
}

// ...and this the rest, less the places that would count twice. `powers` holds the sums of t to t⁴ over 0..m.
INLINE double foldedWindow(Tables of, ulong n, ulong m, double4 powers)
{
    global const double* f = of.x + n;
    const ulong h = 3 * m / 2;
    const double k = (long)m, s = ((f[3 * m] - f[3 * m - h]) - (f[h] - f[0])) / ((double)(long)h * (long)(3 * m - h));
    const double3 a = momentsAt(of, n, m), b = momentsAt(of, n + m, m), c = momentsAt(of, n + 2 * m, m);

    const double3 v = c - 3 * (b - a);
    const double nearW = -2 * f[0];
    const double near = (k + 1) * nearW * nearW - 2 * nearW * s * powers.y + s * s * powers.w +
                        2 * (nearW * (a.x + v.x) - s * (a.z + k * k * v.x - 2 * k * v.y + v.z));

    const double3 u = b - 3 * a;
    const double farW = 4 * f[0] - s * k * k;
    const double far = (k + 1) * farW * farW - 4 * farW * s * (k * powers.x - powers.y) +
                       4 * s * s * (k * k * powers.y - 2 * k * powers.z + powers.w) +
                       4 * (farW * u.x - 2 * s * (k * u.y - u.z));

    const double atMirror = (f[3 * m] - f[0]) - 3 * (f[2 * m] - f[m]);
    const double atJoint = f[2 * m] - 2 * f[m] + f[0] - s * k * k;
    return 2 * near + far - atMirror * atMirror - 2 * atJoint * atJoint;
}

// The share of `jobs` that this subgroup takes in a round: adjacent ones on a GPU, a long run on a CPU.
INLINE ulong jobOf(ulong round, ulong rounds, ulong subgroup)
{
    const ulong own = gridItem() / subgroup;
    return GPU_SHAPE ? round * (gridItems() / subgroup) + own : own * rounds + round;
}

INLINE ulong roundsFor(ulong jobs, ulong subgroup)
{
    const ulong subgroups = gridItems() / subgroup;
    return (jobs + subgroups - 1) / subgroups;
}

INLINE ulong windowsFrom(ulong begin, Plan plan)
{
    return begin < plan.end ? MIN(plan.block, plan.end - begin) : 0;
}

// The first window of a block of the totals, and the number of its windows.
INLINE ulong2 foldedBlock(ulong index, Plan plan, global const ulong* list)
{
    if (plan.listed > 0)
        return index < plan.listed ? (ulong2)(list[2 * index], list[2 * index + 1]) : (ulong2)0;
    const ulong begin = plan.first + index * plan.block;
    return (ulong2)(begin, windowsFrom(begin, plan));
}

INLINE void storeTotal(local double* scratch, double2 total, global double* partial)
{
    storeGroupSum(scratch, total.x, partial + 2 * gridIndex(0));
    storeGroupSum(scratch, total.y, partial + 2 * gridIndex(0) + 1);
}

// The values of a block of the totals, forwards for an even job and backwards for an odd one.
INLINE Values foldedValues(global const double* x, ulong2 block, ulong job, Plan plan)
{
    const ulong count = block.y > 0 ? block.y - 1 + 3 * plan.m : 0;
    const Values values = {x + (count == 0 ? 0 : block.x + job % 2 * (count - 1)), job % 2 ? -1 : 1, count, plan.ofFrequency};
    return values;
}

// What falls to one of `lanes` items of a job's total and count.
INLINE double2 foldedShare(Tables tables, ulong job, ulong windows, ulong m, ulong lane, ulong lanes)
{
    const double k = m, t1 = k * (k + 1) / 2, t2 = t1 * (2 * k + 1) / 3;
    const double4 powers = (double4)(t1, t2, t1 * t1, t2 * (6 * t1 - 1) / 5);
    double sum = 0;
    for (ulong a = lane; a < (windows > 0 ? windows + m : 0); a += lanes)
        sum += foldedProducts(tables, a, m, windows);
    for (ulong n = lane; n < windows; n += lanes)
        sum += foldedWindow(tables, n, m, powers);
    return (double2)(sum, lane == 0 && job % 2 == 0 ? windows : 0);
}

// The total is that of m (a - 2b + c) squared, over the 6m places of each window. Each block is two jobs.
MANY_REGISTERS
kernel void totalFolded(Plan plan, global const double* x, global const ulong* list, global double* workspace,
                        global double* partial)
{
    local double4 scratch[GROUP];
    local double sums[GROUP];
    const Tables tables = tablesAt(workspace, gridItem() / plan.subgroup, plan);
    const ulong lane = get_local_id(0) % plan.subgroup, subgroup = GPU_SHAPE ? plan.subgroup : 1;

    double2 total = 0;
    const ulong blocks = plan.listed > 0 ? plan.listed : (plan.end - plan.first + plan.block - 1) / plan.block;
    const ulong rounds = roundsFor(2 * blocks, subgroup);
    for (ulong round = 0; round < rounds; ++round) {
        const ulong job = jobOf(round, rounds, subgroup);
        const ulong2 block = foldedBlock(job / 2, plan, list);
        const Values values = foldedValues(x, block, job, plan);
        formSums(scratch, subgroup, values, tables.x, 0);
        formTables(scratch, subgroup, block.y > 0 ? values.count + 1 : 0, tables);
        total += foldedShare(tables, job, block.y, plan.m, lane, subgroup);
    }
    storeTotal(sums, total, partial);
}

// The sum of ((m - 1) / 2 - k) times value i + k, over k < m.
INLINE double tiltAt(global const double* sums, global const double* moments, ulong i, ulong m)
{
    return (long)(2 * i + m - 1) * 0.5 * (sums[i + m] - sums[i]) - (moments[i + m] - moments[i]);
}

INLINE Values parabolicValues(global const double* x, ulong begin, Plan plan)
{
    const ulong windows = windowsFrom(begin, plan);
    const Values values = {x + (windows == 0 ? 0 : begin), 1, windows > 0 ? windows - 1 + 2 * plan.m : 0, false};
    return values;
}

// Adds what falls to one of `lanes` items of a block's total and count. Its moments lie in `alternate`.
INLINE double2 withParabolicShare(double2 total, Tables of, global const uint* breaks, ulong begin, Plan plan, ulong lane, ulong lanes)
{
    for (ulong i = lane, windows = windowsFrom(begin, plan); i < windows; i += lanes) {
        const double term = tiltAt(of.x, of.alternate, i + plan.m, plan.m) - tiltAt(of.x, of.alternate, i, plan.m);
        if (plan.reach == 0 || breaks[begin + i + plan.reach] == breaks[begin + i])
            total += (double2)(term * term, 1);
    }
    return total;
}

// The total is that of the squared difference between the tilts of two adjacent runs of m values.
MANY_REGISTERS
kernel void totalParabolic(Plan plan, global const double* x, global const uint* breaks, global double* workspace,
                           global double* partial)
{
    local double4 scratch[GROUP];
    local double sums[GROUP];
    const Tables tables = tablesAt(workspace, gridItem() / plan.subgroup, plan);
    const ulong subgroup = GPU_SHAPE ? plan.subgroup : 1;

    double2 total = 0;
    const ulong rounds = roundsFor((plan.end - plan.first + plan.block - 1) / plan.block, subgroup);
    for (ulong round = 0; round < rounds; ++round) {
        const ulong begin = plan.first + jobOf(round, rounds, subgroup) * plan.block;
        formSums(scratch, subgroup, parabolicValues(x, begin, plan), tables.x, tables.alternate);
        total = withParabolicShare(total, tables, breaks, begin, plan, get_local_id(0) % subgroup, subgroup);
    }
    storeTotal(sums, total, partial);
}
