#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace spectau::device {

/// The processes that an MPI launcher has started for one job. Every one must make the same calls, in the same order.
/// By default it is this process alone, and no call does anything.
class Ranks {
public:
    enum class Combining : std::uint8_t { Sum, Least, Most };

    struct Link {
        double seconds = 0;          ///< For a short message to reach all.
        double bytesInSecond = 1e30; ///< Of a long one.
    };

    /// Loads and starts Open MPI if a launcher has started this process; else it needs no MPI. Throws DeviceError.
    static void start();
    [[nodiscard]] static bool areLaunched();
    /// All the ranks after start().
    [[nodiscard]] static const Ranks& world();
    /// Ends MPI, when all have come here.
    static void finish();
    /// Ends every rank.
    [[noreturn]] static void abort(int status);

    [[nodiscard]] std::size_t index() const { return m_index; }
    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] std::size_t indexOnNode() const { return m_indexOnNode; }
    [[nodiscard]] std::size_t countOnNode() const { return m_countOnNode; }
    /// As measured at the start.
    [[nodiscard]] const Link& link() const { return m_link; }

    void broadcast(std::span<std::byte> bytes, std::size_t from) const;
    /// Every rank's text, in their order.
    [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;
    /// Value by value. All get the same bits.
    void combine(std::span<double> values, Combining how = Combining::Sum) const;
    /// For values of which each is set on one rank at most, and is all zero bits on the others.
    void unite(std::span<std::byte> bytes) const;
    void waitForAll() const;

private:
    std::size_t m_index = 0;
    std::size_t m_count = 1;
    std::size_t m_indexOnNode = 0;
    std::size_t m_countOnNode = 1;
    Link m_link;
};

} // namespace spectau::device
