// The totals of blocks.cl at a factor so long that its blocks are few: many groups share each, so that a GPU is filled.
//
// Groups cannot wait for each other, so each prefix sum takes two launches. In the first a group leaves the sum of its
// runs in `shares`, and in the second it learns from those what lies before them.
//
// Launch:  once for each stage, in order; PDEV leaves out the two of the tables. Dimension 1 picks the job, and dimension 0
//          has at most GROUP groups for it. `workspace` has room for every job, and `shares` three values for every group.
// Output:  a total and a count for each group.
// Checked: against the plain definitions, in tests/compute/analyses/clock/deviations_test.cpp.

#if GPU_SHAPE

// As BlockWorker::Stage.
enum { FIT, SUMS, WRITTEN_SUMS, TABLES, WRITTEN_TABLES, TOTAL };

INLINE ulong2 runInGrid(ulong count)
{
    const ulong length = (count + 2 * gridItems() - 1) / (2 * gridItems()) * 2, begin = gridItem() * length;
    return (ulong2)(MIN(begin, count), MIN(begin + length, count));
}

// The sum of the first `groups` shares. Every item must call it.
INLINE double4 sumOfShares(local double4* scratch, global const double4* shares, uint groups)
{
    return subgroupScan(scratch, get_local_id(0) < groups ? shares[get_local_id(0)] : (double4)0, GROUP, true);
}

MANY_REGISTERS
kernel void totalLongBlocks(Plan plan, int isFolded, int stage, global const double* x, global const ulong* list,
                            global const uint* breaks, global double* workspace, global double4* allShares,
                            global double* partial)
{
    local double4 scratch[GROUP];
    local double sums[GROUP];
    const ulong job = gridIndex(1), begin = plan.first + job * plan.block;
    const uint group = gridIndex(0), groups = gridSize(0);
    const ulong2 block = foldedBlock(job / 2, plan, list);
    const Values values = isFolded ? foldedValues(x, block, job, plan) : parabolicValues(x, begin, plan);
    const Tables tables = tablesAt(workspace, job, plan);
    global double4 *fits = allShares + 3 * job * groups, *shares = fits + (stage + 1) / 2 % 3 * groups;
    const ulong2 run = runInGrid(values.count + (stage >= TABLES));
    const bool writes = stage == WRITTEN_SUMS || stage == WRITTEN_TABLES;

    // Stages that have no use for a sum take an empty one, which spares the compiler barriers under conditions.
    const Line line = lineOf(values, sumOfShares(scratch, fits, stage == SUMS || stage == WRITTEN_SUMS ? groups : 0));
    double4 own = 0;
    if (stage == FIT)
        own = fitOfRun(values, run);
    else if (stage <= WRITTEN_SUMS)
        own = sumsOverRun(0, values, run, line, false, 0, 0);
    else if (stage <= WRITTEN_TABLES)
        own = tablesOverRun(0, run, false, tables);
    const double4 scanned = subgroupScan(scratch, own, GROUP, !writes);
    const double4 before = scanned + sumOfShares(scratch, shares, writes ? group : 0);

    double2 total = 0;
    if (stage == WRITTEN_SUMS) {
        sumsOverRun(before, values, run, line, true, tables.x, isFolded ? 0 : tables.alternate);
        if (gridItem() == 0)
            tables.x[0] = tables.alternate[0] = 0;
    } else if (stage == WRITTEN_TABLES) {
        tablesOverRun(before, run, true, tables);
        if (gridItem() == 0)
            tables.alternate[1] = tables.first[0] = tables.second[0] = 0;
    } else if (stage == TOTAL) {
        total = isFolded ? foldedShare(tables, job, block.y, plan.m, gridItem(), gridItems())
                         : withParabolicShare(0, tables, breaks, begin, plan, gridItem(), gridItems());
    } else if (get_local_id(0) == 0) {
        shares[group] = scanned;
    }
    storeTotal(sums, total, partial + 2 * job * groups);
}

#endif
