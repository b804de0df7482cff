#include "analyses/clock/theo.h"

#include "numerics/trend.h"

#include <cfloat>
#include <cmath>

namespace spectau::clock {
namespace {

double termsAt(std::size_t m, std::size_t phases)
{
    return double(phases - m) * double(m) / 2;
}

double plainCost(const Factors& factors, std::size_t phases)
{
    double cost = 0;
    for (const std::size_t m : factors)
        cost += 0.25e-9 * termsAt(m, phases) + 1e-7 * double(m);
    return cost;
}

/// The differences that the lags below this one have.
double differencesBefore(std::size_t lag, std::size_t phases)
{
    return double(lag) * (double(phases) - double(lag) / 2);
}

double passCost(const Factors& factors, std::size_t phases)
{
    return factors.empty() ? 0 : 2e-9 * differencesBefore(factors.back(), phases);
}

/// The total of one factor from those of its k = 1, 2... Each k keeps its weight, however many of its terms are left.
Total totalOverK(std::span<const Total> ofEachK)
{
    double meanSquares = 0;
    double count = 0;
    for (std::size_t k = 1; k <= ofEachK.size(); ++k) {
        if (ofEachK[k - 1].count == 0)
            return {};
        meanSquares += ofEachK[k - 1].value / ofEachK[k - 1].count / double(k);
        count += ofEachK[k - 1].count;
    }
    return {meanSquares * count / double(ofEachK.size()), count};
}

Totals plainTotals(const Factors& factors, const Phase& phase, device::DeviceGroup& devices,
                   const OnProgress& onProgress)
{
    const Phase::Samples& x = phase.values();
    const double cost = plainCost(factors, x.size());
    // A missing phase shows as NaN in just the terms that touch it. A missing frequency spoils all that span it.
    const SharedSpan<const std::uint32_t> breaks =
        phase.isFromFrequency() ? phase.breaks()
                                : SharedSpan<const std::uint32_t>(std::vector<std::uint32_t>(phase.breaks().size()));
    Totals sums;
    for (auto next = factors.begin(); next != factors.end();) {
        // Each k of each factor is a task, so a few factors at a time bound the memory.
        const auto first = next;
        TermWork work{.kind = TermWork::Ends, .a = x, .breaks = breaks};
        for (; next != factors.end() && work.tasks.size() < 100'000; ++next)
            for (std::size_t k = 1; k <= *next / 2; ++k)
                work.tasks.push_back({0, x.size() - *next, 1, k, *next});
        const Totals totals = totalsOf(work, devices,
                                       partOf(onProgress, plainCost({factors.begin(), first}, x.size()) / cost,
                                              plainCost({factors.begin(), next}, x.size()) / cost));
        std::span<const Total> rest = totals;
        for (const std::size_t m : std::span(first, next)) {
            sums.push_back(totalOverK(rest.first(m / 2)));
            rest = rest.subspan(m / 2);
        }
    }
    return sums;
}

/// One block's share of kernels/clock/theo.cl. Index i of the block is the lag i + 1.
class LagWorker {
public:
    LagWorker(const device::Block& block, const Phase::Samples& x, const Phase::Samples& reciprocals, std::size_t most)
        : m_block(block), m_most(most), m_next(block.begin),
          m_groups(std::min(block.session.parts(block.size(), 1), 1 + (std::size_t(1) << 26) / x.size())),
          m_program(block.session.build(theoSource())), m_x(block.session.share(x)),
          m_reciprocals(block.session.share(reciprocals)),
          m_workspace(block.session.allocate<double>(m_groups * x.size())),
          m_sums(block.session.allocate<double>(m_groups * (most / 2 + 1))),
          m_wholes(block.session.allocate<double>(most / 2 + 1))
    {
        m_sums.clear();
        m_wholes.clear();
    }

    [[nodiscard]] bool isDone() const { return m_next == m_block.end; }

    void launch()
    {
        const std::size_t lags = roundUp(1 + m_block.session.device().cores() * 50'000'000 / m_x.size(), m_groups);
        const std::size_t end = std::min(m_block.end, m_next + lags);
        m_program.launch("addLags", m_block.session.groups(m_groups).doing(32 * double((end - m_next) * m_x.size())),
                         m_x, m_x.size(), m_most, m_next + 1, end + 1, m_reciprocals, m_workspace, m_sums, m_wholes);
        m_next = end;
    }

    /// Waits for the launch, and returns the differences that it has formed so far.
    [[nodiscard]] double await() const
    {
        std::array<double, 1> any{};
        m_wholes.read(any);
        return differencesBefore(m_next, m_x.size()) - differencesBefore(m_block.begin, m_x.size());
    }

    [[nodiscard]] device::Buffer<double> sums() const
    {
        auto summed = m_block.session.allocate<double>(m_wholes.size());
        m_block.session.sumParts(m_sums, m_groups, m_wholes.size(), summed);
        return summed;
    }

    [[nodiscard]] const device::Buffer<double>& wholes() const { return m_wholes; }

private:
    const device::Block& m_block;
    std::size_t m_most;
    std::size_t m_next;
    std::size_t m_groups;
    device::Program m_program;
    device::Buffer<double> m_x, m_reciprocals, m_workspace, m_sums, m_wholes;
};

/// NaN where rounding could reach the ninth digit, as it does at small m under drift.
std::vector<double> sumsByLags(const Factors& factors, const Phase::Samples& phase, device::DeviceGroup& devices,
                               const OnProgress& onProgress)
{
    const std::size_t most = factors.back();
    const auto x = SharedSpan<double>::allocate(phase.size());
    std::ranges::copy(phase, x.begin());
    numerics::subtractTrend(x, 1);
    const auto reciprocals = SharedSpan<double>::allocate(most / 2 + 1);
    std::vector<double> harmonic{0};
    reciprocals[0] = 0;
    for (std::size_t k = 1; k <= most / 2; ++k)
        harmonic.push_back(harmonic.back() + (reciprocals[k] = 1 / double(k)));

    const device::Partition blocks =
        devices.cut(most, [&](std::size_t lag) { return differencesBefore(lag, x.size()); });
    auto workers = blocks.make([&](const device::Block& block) { return LagWorker(block, x, reciprocals, most); });
    while (!std::ranges::all_of(workers, &LagWorker::isDone)) {
        blocks.forEach([&](const device::Block& block) { workers[block].launch(); });
        double done = 0;
        for (const LagWorker& worker : workers)
            done += worker.await();
        onProgress(done / differencesBefore(most, x.size()));
    }
    const std::vector<double> added =
        blocks.total(blocks.make([&](const device::Block& block) { return workers[block].sums(); }), most / 2 + 1);
    const std::vector<double> wholes =
        blocks.total(blocks.make([&](const device::Block& block) { return workers[block].wholes(); }), most / 2 + 1);

    std::vector<double> sums;
    for (const std::size_t m : factors) {
        const double taken = wholes[m / 2] * harmonic[m / 2];
        const double sum = added[m / 2] - taken;
        // At the last factors few terms are left, yet each came from prefix sums over the whole record.
        const double rounding = DBL_EPSILON * std::sqrt(double(x.size())) * (taken + wholes[m / 4]);
        sums.push_back(rounding <= 1e-9 * sum ? sum : missingValue);
    }
    return sums;
}

} // namespace

device::Source theoSource()
{
    return {.files = {"clock/subgroups.cl", "clock/theo.cl"}, .usesDoubles = true};
}

double theoCost(const Factors& factors, std::size_t phases, bool hasGaps)
{
    return hasGaps ? 2 * plainCost(factors, phases) : std::min(plainCost(factors, phases), passCost(factors, phases));
}

Totals theoTotals(const Factors& factors, const Phase& phase, device::DeviceGroup& devices,
                  const OnProgress& onProgress)
{
    const Phase::Samples& x = phase.values();
    if (phase.hasGaps() || plainCost(factors, x.size()) <= passCost(factors, x.size()))
        return plainTotals(factors, phase, devices, onProgress);
    constexpr double share = 0.95;
    const std::vector<double> sums = sumsByLags(factors, x, devices, partOf(onProgress, 0, share));
    Factors open;
    for (std::size_t i = 0; i < factors.size(); ++i)
        if (std::isnan(sums[i]))
            open.push_back(factors[i]);
    const Totals plain = plainTotals(open, phase, devices, partOf(onProgress, share, 1));

    Totals totals;
    for (std::size_t i = 0, next = 0; i < factors.size(); ++i)
        totals.push_back(std::isnan(sums[i]) ? plain[next++] : Total{sums[i], termsAt(factors[i], x.size())});
    return totals;
}

} // namespace spectau::clock
