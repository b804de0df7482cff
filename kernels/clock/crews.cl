// Prefix sums by a crew: `crew` adjacent items of a group, a power of two. In the CPU shape a crew is one item.
//
// Each item of a crew takes one run of a block. It sums its run, learns from crewScan what lies before the run, and
// passes over the run again to write. A crew of one has nothing before it, so the CPU shape skips the first pass.

#define FOR_BOTH_PASSES(writes) for (int writes = !GPU_SHAPE; writes < 2; ++writes)

// The run of this item in [0, count). Runs start at even indices.
INLINE ulong2 runOf(ulong count, uint crew)
{
    const ulong length = (count + 2 * crew - 1) / (2 * crew) * 2, begin = get_local_id(0) % crew * length;
    return (ulong2)(LOWER(begin, count), LOWER(begin + length, count));
}

// The sum of `value` over the earlier items of the crew, or over all of them. Every item of the group must call it.
// `scratch` holds GROUP values.
INLINE double4 crewScan(local double4* scratch, double4 value, uint crew, bool ofAll)
{
#if GPU_SHAPE
    const uint item = get_local_id(0), lane = item % crew;
    for (uint span = 1;; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (span >= crew)
            break;
        if (lane >= span)
            value += scratch[item - span];
    }
    return ofAll ? scratch[item - lane + crew - 1] : lane > 0 ? scratch[item - 1] : (double4)0;
#else
    return ofAll ? value : (double4)0;
#endif
}

INLINE void awaitCrew(void)
{
#if GPU_SHAPE
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}
