// Prefix sums by a subgroup: `subgroup` adjacent items of a group, a power of two. In the CPU shape a subgroup is one item.
//
// Each item of a subgroup takes one run of a block. It sums its run, learns from subgroupScan what lies before the run, and
// passes over the run again to write. A subgroup of one has nothing before it, so the CPU shape skips the first pass.

#define FOR_BOTH_PASSES(writes) for (int writes = !GPU_SHAPE; writes < 2; ++writes)

// The run of this item in [0, count). Runs start at even indices.
INLINE ulong2 runOf(ulong count, uint subgroup)
{
    const ulong length = (count + 2 * subgroup - 1) / (2 * subgroup) * 2, begin = get_local_id(0) % subgroup * length;
    return (ulong2)(MIN(begin, count), MIN(begin + length, count));
}

// The sum of `value` over the earlier items of the subgroup, or over all of them. Every item of the group must call it.
// `scratch` holds GROUP values.
INLINE double4 subgroupScan(local double4* scratch, double4 value, uint subgroup, bool ofAll)
{
#if GPU_SHAPE
    const uint item = get_local_id(0), lane = item % subgroup;
    for (uint span = 1;; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (span >= subgroup)
            break;
        if (lane >= span)
            value += scratch[item - span];
    }
    return ofAll ? scratch[item - lane + subgroup - 1] : lane > 0 ? scratch[item - 1] : (double4)0;
#else
    return ofAll ? value : (double4)0;
#endif
}

INLINE void awaitSubgroup(void)
{
#if GPU_SHAPE
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}
