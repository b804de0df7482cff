#include "pipeline/examples/warm_up.h"

#include "pipeline/examples/examples.h"
#include "pipeline/recipe.h"

namespace spectau::examples {

void prepareKernels(const std::filesystem::path& folder, const device::DeviceOptions& devices,
                    const std::stop_token& stop)
{
    std::string all(system::version());
    for (const device::Device& device : device::inventory().devices)
        all += device.name + device.driver;
    // It lies among the programs, and goes when those are deleted.
    const std::filesystem::path cache = system::cacheDirectory();
    const std::filesystem::path mark =
        cache / "programs" / fmt::format("prepared-{:016x}", std::hash<std::string>()(all));
    if (std::error_code ignored; cache.empty() || exists(mark, ignored))
        return;
    for (const Example& example : examples::all()) {
        if (!example.isFeatured)
            continue;
        const pipeline::Source source{write(example, folder)};
        const auto run = [&](const Settings& settings) {
            (void)pipeline::run({source, pipeline::stepsIn(example.parameters), example.analysis, settings}, devices,
                                {.cancel = stop});
        };
        run(example.parameters);
        if (example.analysis == "graph")
            for (const char* algorithm : {"layout", "pagerank"})
                run({{"algorithm", algorithm}});
    }
    system::writeFile(mark, {});
}

} // namespace spectau::examples
