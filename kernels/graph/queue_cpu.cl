// Appending to a list, in the CPU shape. Each item collects a private batch, so that the cores meet at one atomic for
// every GAS_QUEUE entries. An item that works `alone` needs no atomics at all.

#define GAS_SHARED private
#define GAS_SYNC
#define GAS_QUEUE 256

// A word that other items may be changing. A read is far cheaper than an atomic on a CPU.
#define GAS_READ(word) (*(volatile global uint*)(word))
#define GAS_WRITE(word, value) (*(volatile global uint*)(word) = (value))

typedef struct {
    uint size;
    uint entries[GAS_QUEUE];
} GasQueue;

typedef struct {
    global uint* entries;
    global uint* length;
    bool alone;
} GasList;

INLINE uint gasAdd(global uint* counter, uint amount, bool alone)
{
    if (!alone)
        return atomic_add(counter, amount);
    *counter += amount;
    return *counter - amount;
}

INLINE void gasFlush(GasQueue* queue, GasList list)
{
    const uint at = queue->size > 0 ? gasAdd(list.length, queue->size, list.alone) : 0;
    for (uint i = 0; i < queue->size; ++i)
        list.entries[at + i] = queue->entries[i];
    queue->size = 0;
}

INLINE void gasAppend(GasQueue* queue, GasList list, uint entry)
{
    if (list.alone) {
        list.entries[(*list.length)++] = entry;
        return;
    }
    queue->entries[queue->size++] = entry;
    if (queue->size == GAS_QUEUE)
        gasFlush(queue, list);
}
