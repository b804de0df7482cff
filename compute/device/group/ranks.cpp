// MPI's own answer to an error is to end the job with a message, so no status is checked here.

#include "device/group/ranks.h"

#include "base/error.h"
#include "base/platform/system.h"
#include "base/stopwatch.h"
#include "base/text.h"

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <array>
#include <cstdlib>

namespace spectau::device {
namespace {

constexpr std::size_t mostInMessage = std::size_t{1} << 26; // MPI counts in an int.

Ranks allRanks;
bool hasStarted = false;

void* symbol(const char* name)
{
    void* found = system::librarySymbol("libmpi.so.40", name);
    if (!found)
        throw DeviceError("it was started by an MPI launcher, and Open MPI's library, libmpi.so.40, cannot be loaded")
            .withRemedy("install it (the package libopenmpi3), or load its module");
    return found;
}

// Open MPI's handles are the addresses of objects in its library.
#define MPI_FUNCTION(name)                                                                                             \
    ([] {                                                                                                              \
        static auto* const function = reinterpret_cast<decltype(name)*>(symbol(#name));                                \
        return function;                                                                                               \
    }())
#define MPI_HANDLE(Type, name)                                                                                         \
    ([] {                                                                                                              \
        static auto* const handle = static_cast<Type>(symbol(#name));                                                  \
        return handle;                                                                                                 \
    }())

MPI_Comm everyone()
{
    return MPI_HANDLE(MPI_Comm, ompi_mpi_comm_world);
}

/// This process's place in a group, and the group's size.
std::pair<std::size_t, std::size_t> placeIn(MPI_Comm group)
{
    int index = 0;
    int count = 0;
    MPI_FUNCTION(MPI_Comm_rank)(group, &index);
    MPI_FUNCTION(MPI_Comm_size)(group, &count);
    return {index, count};
}

/// By way of the first rank: a reduction to all need not give each the same bits.
template <typename T>
void reduce(const Ranks& ranks, std::span<T> values, MPI_Datatype type, MPI_Op how)
{
    for (std::size_t done = 0; done < values.size(); done += mostInMessage)
        MPI_FUNCTION(MPI_Reduce)
    (ranks.index() == 0 ? MPI_IN_PLACE : &values[done], &values[done],
     int(std::min(mostInMessage, values.size() - done)), type, how, 0, everyone());
    ranks.broadcast(std::as_writable_bytes(values), 0);
}

double secondsToBroadcast(const Ranks& ranks, std::size_t size, std::size_t rounds)
{
    std::vector<std::byte> message(size);
    ranks.waitForAll();
    const Stopwatch watch;
    for (std::size_t round = 0; round < rounds; ++round)
        ranks.broadcast(message, round % ranks.count());
    std::array seconds{watch.seconds() / double(rounds)};
    ranks.combine(seconds, Ranks::Combining::Most);
    return seconds[0];
}

/// MPICH, Intel MPI, MVAPICH and Slurm's PMI-2 start ranks that Open MPI cannot join together.
void refuseOtherLaunchers()
{
    for (const char* variable : {"PMI_SIZE", "MV2_COMM_WORLD_SIZE"})
        if (toInteger(system::environmentVariable(variable)).value_or(1) > 1)
            throw UsageError(
                "it was started as several ranks by a launcher that is not Open MPI's, so each would do the whole job")
                .withRemedy("use Open MPI's mpirun, or srun --mpi=pmix. For a job of its own in each rank, unset {}",
                            variable);
}

} // namespace

void Ranks::start()
{
    if (hasStarted)
        return;
    if (system::environmentVariable("OMPI_COMM_WORLD_SIZE").empty() && system::environmentVariable("PMIX_RANK").empty())
        return refuseOtherLaunchers();
    int provided = 0;
    system::keepingSignalHandlers([&] {
        MPI_FUNCTION(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    });
    hasStarted = true;
    std::tie(allRanks.m_index, allRanks.m_count) = placeIn(everyone());
    MPI_Comm node = nullptr;
    MPI_FUNCTION(MPI_Comm_split_type)
    (everyone(), MPI_COMM_TYPE_SHARED, 0, MPI_HANDLE(MPI_Info, ompi_mpi_info_null), &node);
    std::tie(allRanks.m_indexOnNode, allRanks.m_countOnNode) = placeIn(node);
    MPI_FUNCTION(MPI_Comm_free)(&node);
    constexpr std::size_t longMessage = 1 << 20;
    allRanks.m_link = {secondsToBroadcast(allRanks, 8, 32), longMessage / secondsToBroadcast(allRanks, longMessage, 4)};
}

bool Ranks::areLaunched()
{
    return hasStarted;
}

const Ranks& Ranks::world()
{
    return allRanks;
}

void Ranks::finish()
{
    if (std::exchange(hasStarted, false))
        MPI_FUNCTION(MPI_Finalize)();
    allRanks = {};
}

void Ranks::abort(int status)
{
    if (hasStarted)
        MPI_FUNCTION(MPI_Abort)(everyone(), status);
    std::_Exit(status);
}

void Ranks::broadcast(std::span<std::byte> bytes, std::size_t from) const
{
    for (std::size_t done = 0; m_count > 1 && done < bytes.size(); done += mostInMessage)
        MPI_FUNCTION(MPI_Bcast)
    (&bytes[done], int(std::min(mostInMessage, bytes.size() - done)), MPI_HANDLE(MPI_Datatype, ompi_mpi_byte),
     int(from), everyone());
}

std::vector<std::string> Ranks::gather(const std::string& own) const
{
    std::vector<double> sizes(m_count);
    sizes[m_index] = double(own.size());
    combine(sizes);
    std::vector<std::string> texts(m_count, own);
    for (std::size_t rank = 0; rank < m_count; ++rank) {
        texts[rank].resize(std::size_t(sizes[rank]));
        broadcast(std::as_writable_bytes(std::span(texts[rank])), rank);
    }
    return texts;
}

void Ranks::combine(std::span<double> values, Combining how) const
{
    if (m_count > 1)
        reduce(*this, values, MPI_HANDLE(MPI_Datatype, ompi_mpi_double),
               how == Combining::Sum     ? MPI_HANDLE(MPI_Op, ompi_mpi_op_sum)
               : how == Combining::Least ? MPI_HANDLE(MPI_Op, ompi_mpi_op_min)
                                         : MPI_HANDLE(MPI_Op, ompi_mpi_op_max));
}

void Ranks::unite(std::span<std::byte> bytes) const
{
    if (m_count > 1)
        reduce(*this, bytes, MPI_HANDLE(MPI_Datatype, ompi_mpi_byte), MPI_HANDLE(MPI_Op, ompi_mpi_op_bor));
}

void Ranks::waitForAll() const
{
    if (m_count > 1)
        MPI_FUNCTION(MPI_Barrier)(everyone());
}

} // namespace spectau::device
