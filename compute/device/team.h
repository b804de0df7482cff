#pragma once

#include "base/parallel.h"
#include "base/parameters.h"
#include "device/member.h"

#include <algorithm>
#include <functional>

namespace spectau::device {

struct TeamOptions {
    std::string device = "auto";
    std::int64_t split = 1;
    Kernels kernels = Kernels::Auto;
    std::optional<double> megabytes = {};

    void describe(Describer& describer);
};

/// A contiguous, non-empty share of a range, and the member that works on it.
struct Block : Range {
    std::size_t index;
    Member& member;
};

/// One T for each block.
template <typename T>
class PerBlock : public std::vector<T> {
public:
    [[nodiscard]] const T& operator[](const Block& block) const { return this->data()[block.index]; }
    [[nodiscard]] T& operator[](const Block& block) { return this->data()[block.index]; }
};

template <typename T>
using Buffers = PerBlock<Buffer<T>>;

/// A range cut into blocks, and the exchanges between them. A solver is written once against this.
/// With a single block the exchanges do nothing, and nothing waits for the device.
class Partition {
public:
    explicit Partition(std::vector<Block> blocks) : m_blocks(std::move(blocks)) {}

    [[nodiscard]] std::size_t size() const { return m_blocks.size(); }
    [[nodiscard]] const Block& front() const { return m_blocks.front(); }
    [[nodiscard]] auto begin() const { return m_blocks.begin(); }
    [[nodiscard]] auto end() const { return m_blocks.end(); }

    /// Lets `queue` queue each block's work, and starts it. The members then run side by side.
    void forEach(const std::function<void(const Block&)>& queue) const;

    template <typename Make>
    [[nodiscard]] auto make(Make makeOne) const
    {
        PerBlock<std::invoke_result_t<Make, const Block&>> made;
        for (const Block& block : m_blocks)
            made.push_back(makeOne(block));
        return made;
    }

    [[nodiscard]] PerBlock<Program> build(const Source& source) const;

    /// `count` values on every block.
    template <typename T>
    [[nodiscard]] Buffers<T> allocate(std::size_t count) const
    {
        return make([&](const Block& block) { return block.member.allocate<T>(count); });
    }

    /// `width` values for each index of a block.
    template <typename T>
    [[nodiscard]] Buffers<T> allocateRows(std::size_t width) const
    {
        return make([&](const Block& block) { return block.member.allocate<T>(block.size() * width); });
    }

    /// Each block's own rows of a matrix, by Member::share.
    template <typename T>
    [[nodiscard]] auto shareRows(const SharedSpan<T>& matrix, std::size_t width) const
    {
        return make([&](const Block& b) { return b.member.share(matrix.slice(b.begin * width, b.size() * width)); });
    }

    /// The elementwise combination, in block order, of the first `count` values of each buffer.
    template <typename T, typename Combine = std::plus<>>
    [[nodiscard]] std::vector<T> total(const Buffers<T>& buffers, std::size_t count, Combine combine = {}) const
    {
        std::vector<T> result(count);
        std::vector<T> part(size() > 1 ? count : 0);
        for (const Block& block : m_blocks) {
            buffers[block].read(block.index == 0 ? result : part);
            if (block.index > 0)
                std::ranges::transform(result, part, result.begin(), combine);
        }
        return result;
    }

    /// Leaves total() at the start of every buffer.
    template <typename T, typename Combine = std::plus<>>
    void reduce(const Buffers<T>& buffers, std::size_t count, Combine combine = {}) const
    {
        if (size() > 1)
            broadcast<T>(buffers, total(buffers, count, combine));
    }

    /// Writes the values to every buffer.
    template <typename T>
    void broadcast(const Buffers<T>& buffers, std::span<const T> values, std::size_t first = 0) const
    {
        for (const Buffer<T>& buffer : buffers)
            buffer.write(values, first);
    }

    /// Copies the first block's buffer to the others, so that rounding on unlike devices cannot let them drift apart.
    template <typename T>
    void broadcast(const Buffers<T>& buffers) const
    {
        if (size() > 1)
            broadcast<T>(buffers, buffers.front().read());
    }

    /// The buffers one after another.
    template <typename T>
    [[nodiscard]] std::vector<T> gather(const Buffers<T>& buffers) const
    {
        std::vector<T> all;
        for (const Buffer<T>& buffer : buffers) {
            all.resize(all.size() + buffer.size());
            buffer.read(std::span(all).last(buffer.size()));
        }
        return all;
    }

private:
    std::vector<Block> m_blocks;
};

/// The devices that work on one job.
class Team {
public:
    /// `shares` weighs the members' blocks; by default they follow the compute units. Throws DeviceError, UsageError.
    /// `work` is asked only if --device auto has a choice to make.
    explicit Team(const TeamOptions& options, std::vector<double> shares = {},
                  const std::function<Workload()>& work = {});

    /// See Member::beforeCompiling.
    void beforeCompiling(const std::function<void()>& notice);

    /// Cuts [0, count) into blocks of equal cost for their shares. `costBefore(i)` is the cost of [0, i), and
    /// defaults to i. A member whose share comes to nothing gets no block.
    [[nodiscard]] Partition cut(std::size_t count, const std::function<double(std::size_t)>& costBefore = {}) const;

    /// A multiple of every member's vector width.
    [[nodiscard]] std::size_t vectorWidth() const;
    /// Whether all its members use the CPU shape.
    [[nodiscard]] bool hasCpuShape() const;
    [[nodiscard]] std::vector<std::string> names() const;

    /// Roughly how many processor cores its devices are worth in double precision, for estimates of time.
    [[nodiscard]] double strength() const;

    /// Spent so far on opening the devices and on building or fetching programs.
    [[nodiscard]] double secondsPreparing() const;

private:
    std::vector<std::unique_ptr<Member>> m_members;
    std::vector<double> m_shares;
    double m_secondsOpening = 0;
};

} // namespace spectau::device
