#pragma once

#include "base/parallel.h"
#include "device/group/device_session.h"

#include <algorithm>
#include <functional>

namespace spectau::device {

/// A contiguous, non-empty share of a range, and the session that works on it. A session may have several.
struct Block : Range {
    std::size_t index;
    DeviceSession& session;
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

    /// Lets `queue` queue each block's work, and starts it. The sessions then run side by side.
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
        return make([&](const Block& block) { return block.session.allocate<T>(count); });
    }

    /// `width` values for each index of a block.
    template <typename T>
    [[nodiscard]] Buffers<T> allocateRows(std::size_t width) const
    {
        return make([&](const Block& block) { return block.session.allocate<T>(block.size() * width); });
    }

    /// Each block's own rows of a matrix, by DeviceSession::share.
    template <typename T>
    [[nodiscard]] auto shareRows(const SharedSpan<T>& matrix, std::size_t width) const
    {
        return make([&](const Block& b) { return b.session.share(matrix.slice(b.begin * width, b.size() * width)); });
    }

    /// The same, from just the rows of DeviceGroup::ownPart().
    template <typename T>
    [[nodiscard]] auto shareOwnRows(const SharedSpan<T>& rows, std::size_t width) const
    {
        const auto first = std::ranges::find_if(m_blocks, [](const Block& block) { return block.session.isHere(); });
        return make([&](const Block& b) {
            return b.session.isHere() ? b.session.share(rows.slice((b.begin - first->begin) * width, b.size() * width))
                                      : b.session.allocate<std::remove_const_t<T>>(b.size() * width);
        });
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
        std::size_t count = 0;
        for (const Buffer<T>& buffer : buffers)
            count += buffer.size();
        std::vector<T> all;
        reserveLarge(all, count);
        for (const Buffer<T>& buffer : buffers) {
            all.resize(all.size() + buffer.size());
            buffer.read(std::span(all).last(buffer.size()));
        }
        return all;
    }

private:
    std::vector<Block> m_blocks;
};

} // namespace spectau::device
