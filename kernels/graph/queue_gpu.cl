// Appending to a list, in the GPU shape: through local memory, with one global atomic for each group and flush.

#define GAS_SHARED local
#define GAS_SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define GAS_QUEUE (8 * GROUP)

// A word that other items may be changing, where an old value does no harm. Atomics on one word would take turns.
#if ON_SIMULATOR
#define GAS_READ(word) atomic_or(word, 0)
#define GAS_WRITE(word, value) atomic_xchg(word, value)
#else
#define GAS_READ(word) (*(volatile global uint*)(word))
#define GAS_WRITE(word, value) (*(volatile global uint*)(word) = (value))
#endif

typedef struct {
    uint size, start;
    uint entries[GAS_QUEUE];
} GasQueue;

typedef struct {
    global uint* entries;
    global uint* length;
    bool alone;
} GasList;

INLINE uint gasAdd(global uint* counter, uint amount, bool alone)
{
    return atomic_add(counter, amount);
}

// An entry that does not fit goes straight to the list.
INLINE void gasAppend(local GasQueue* queue, GasList list, uint entry)
{
    const uint at = atomic_inc(&queue->size);
    if (at < GAS_QUEUE)
        queue->entries[at] = entry;
    else
        list.entries[atomic_inc(list.length)] = entry;
}

// Every item must call it.
INLINE void gasFlush(local GasQueue* queue, GasList list)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint size = GAS_MIN(queue->size, (uint)GAS_QUEUE);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        queue->start = size > 0 ? atomic_add(list.length, size) : 0;
        queue->size = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < size; i += GROUP)
        list.entries[queue->start + i] = queue->entries[i];
    barrier(CLK_LOCAL_MEM_FENCE);
}
