#pragma once

#include <string>

/// What jobs that have run teach the cost model. It is kept in the cache, beside the devices' throughput.
namespace spectau::device {

/// Like jobs: one kind of work, on the same devices.
struct JobClass {
    std::string work;
    std::string devices;
};

/// The model's time, times the ratio that like jobs have had to theirs: of about that size, or else of the nearest.
[[nodiscard]] double corrected(const JobClass& job, double modelled);

/// A job of a few milliseconds teaches nothing, unless more was expected. A cache that cannot be written is no error.
void noteTime(const JobClass& job, double modelled, double measured);

} // namespace spectau::device
