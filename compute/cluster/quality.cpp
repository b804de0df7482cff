#include "cluster/quality.h"

#include "base/random.h"
#include "cluster/pairs.h"
#include "data/moments.h"

#include <map>

namespace spectau::cluster {

double adjustedRandIndex(const std::vector<std::uint32_t>& some, const std::vector<std::uint32_t>& others)
{
    // Each point makes a pair with every earlier one that has its label.
    std::map<std::uint64_t, double> inBoth;
    std::vector<double> inSome(std::ranges::max(some) + 1);
    std::vector<double> inOthers(std::ranges::max(others) + 1);
    double both = 0;
    double first = 0;
    double second = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
        both += inBoth[std::uint64_t(some[i]) << 32 | others[i]]++;
        first += inSome[some[i]]++;
        second += inOthers[others[i]]++;
    }
    const double chance = first * second / (double(some.size()) * double(some.size() - 1) / 2);
    const double most = (first + second) / 2;
    return most == chance ? 1 : (both - chance) / (most - chance);
}

Silhouettes::Silhouettes(const Subjects& subjects, Distance distance, std::uint64_t seed, Run& run)
    : m_sample(evenlySpaced(subjects.survey.rows.size()))
{
    Random random(seed);
    random.keepSome(m_sample, 5000);
    std::ranges::sort(m_sample);
    Survey sampled = subjects.survey;
    sampled.rows.clear();
    for (const std::uint32_t i : m_sample)
        sampled.rows.push_back(subjects.survey.rows[i]);

    const Cloud cloud = Cloud::of(subjects.observations.values, sampled, distance, run);
    m_toLater.resize(cloud.count);
    const auto store = [&](std::size_t i, std::span<const float> row) {
        m_toLater[i].resize(row.size());
        std::ranges::transform(row, m_toLater[i].begin(),
                               [&](float square) { return float(cloud.distanceOf(square) / cloud.unit); });
    };
    Pairs(cloud, run).forEachRow(Pairs::Digits::Relative, store, [&](double) { run.throwIfCancelled(); });
}

double Silhouettes::meanOf(const std::vector<std::uint32_t>& labels, std::size_t k) const
{
    struct Mean {
        double sum = 0;
        double count = 0;
    };
    const std::size_t n = m_sample.size();
    std::vector<Mean> means(k * n);
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = i + 1; j < n; ++j) {
            const float distance = m_toLater[i][j - i - 1];
            for (Mean* mean : {&means[labels[m_sample[j]] * n + i], &means[labels[m_sample[i]] * n + j]})
                *mean = std::isnan(distance) ? *mean : Mean{mean->sum + distance, mean->count + 1};
        }
    }
    double total = 0;
    for (std::size_t i = 0; i < n; ++i) {
        const std::size_t own = labels[m_sample[i]];
        const double within = means[own * n + i].sum / means[own * n + i].count;
        double beyond = HUGE_VAL;
        for (std::size_t c = 0; c < k; ++c)
            beyond = c == own ? beyond : std::fmin(beyond, means[c * n + i].sum / means[c * n + i].count);
        const double width = (beyond - within) / std::max(within, beyond);
        total += std::isfinite(width) ? width : 0;
    }
    return total / double(n);
}

} // namespace spectau::cluster
