#include "device/cost_model/timed_jobs.h"

#include "base/error.h"
#include "base/platform/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

namespace spectau::device {
namespace {

/// For each power of 4 of the modelled seconds, the logarithm of the measured over the modelled.
using Ratios = std::map<long, double>;

long sizeClassOf(double modelled)
{
    return std::lround(std::log2(modelled) / 2);
}

/// Empty if there is no cache, or the work has no name.
std::filesystem::path fileOfTimes(const JobClass& job)
{
    const std::filesystem::path cache = system::cacheDirectory();
    const std::size_t key =
        std::hash<std::string>()(fmt::format("{}\n{}\n{}", job.work, job.devices, system::version()));
    return cache.empty() || job.work.empty() ? "" : cache / "timings" / fmt::format("{:016x}.txt", key);
}

Ratios ratiosIn(const std::filesystem::path& path)
{
    Ratios ratios;
    std::ifstream file(path);
    for (std::pair<long, double> line; file >> line.first >> line.second;)
        if (std::abs(line.first) < 100 && std::abs(line.second) < 10)
            ratios.insert(line);
    return ratios;
}

} // namespace

double corrected(const JobClass& job, double modelled)
{
    const Ratios ratios = modelled > 0 ? ratiosIn(fileOfTimes(job)) : Ratios();
    const auto distanceOf = [&](const auto& each) { return std::abs(each.first - sizeClassOf(modelled)); };
    const auto nearest = std::ranges::min_element(ratios, {}, distanceOf);
    return nearest == ratios.end() ? modelled : modelled * std::exp(nearest->second);
}

void noteTime(const JobClass& job, double modelled, double measured)
{
    constexpr double leastSeconds = 0.05;
    const std::filesystem::path path = fileOfTimes(job);
    if (!(modelled > 0) || path.empty() || std::max(measured, corrected(job, modelled)) < leastSeconds)
        return;
    Ratios ratios = ratiosIn(path);
    // Each job counts as much as all before it, so a busy hour is soon forgotten.
    const double ratio = std::log(measured / modelled);
    double& kept = ratios.try_emplace(sizeClassOf(modelled), ratio).first->second;
    kept = (kept + ratio) / 2;
    std::string text;
    for (const auto& [size, logarithm] : ratios)
        text += fmt::format("{} {}\n", size, logarithm);
    try {
        std::error_code ignored;
        create_directories(path.parent_path(), ignored);
        system::writeFile(path, text);
    } catch (const OutputError&) { // NOLINT(bugprone-empty-catch): the model then goes by its formula alone.
    }
}

} // namespace spectau::device
