#include "analyses/clock/totals.h"
#include "base/random.h"
#include "base/text.h"
#include "bench.h"
#include "serial.h"

#include <numeric>

namespace spectau::bench {

void sigmaTau(Bench& bench)
{
    using namespace clock;
    if (!bench.session().device().hasDoubles)
        return;
    const std::size_t count = bench.isOnCpu() ? 100'000 : 300'000;
    std::vector<double> x(count);
    Random random(5);
    double walk = 0;
    std::ranges::generate(x, [&] { return 1e-11 * random.normal() + (walk += 1e-12 * random.normal()); });
    const Phase phase(ClockRecord{.samples = SharedSpan<const double>(x), .tau0 = 1});
    Run run(bench.devices(), {});
    const OnProgress quietly = [](double) {};

    struct Case {
        const char* name;
        std::size_t lagsInTerm;
        std::vector<double> (*serially)(std::span<const double>, std::size_t);
        double operationsInTerm;
    };
    for (const Case& each :
         {Case{"oadev", 2, serial::oadev, 5}, Case{"mdev", 3, serial::mdev, 13}, Case{"ohdev", 3, serial::ohdev, 7}}) {
        Stretch stretch{Statistic::named(each.name), Factors((count - 1) / each.lagsInTerm)};
        std::iota(stretch.factors.begin(), stretch.factors.end(), 1);
        Bench::title(fmt::format("All taus of {} on {} samples", each.name, grouped(count)));
        Totals totals;
        std::vector<double> theirs;
        const double baseline = bench.secondsOf([&] { theirs = each.serially(x, stretch.factors.size()); });
        const auto checked = [&](const std::function<Totals()>& method) {
            const double seconds = bench.secondsOf([&] { totals = method(); });
            std::vector<double> ratios;
            for (std::size_t i = 0; i < totals.size(); ++i)
                ratios.push_back(stretch.statistic.deviation(totals[i].value, totals[i].count, i + 1, 1) / theirs[i]);
            requireSame("the deviations", ratios, std::vector(theirs.size(), 1.0), 1e-9);
            return seconds;
        };
        const TermWork work = termWorkFor(stretch, phase);
        const double direct = checked([&] { return totalsOf(work, bench.devices(), quietly); });
        double terms = 0;
        for (const Total& total : totals)
            terms += total.count;
        bench.share("The direct sums", direct, {8 * double(count), 0, terms * each.operationsInTerm});
        Bench::ratio("Serial C, beside our quickest method", baseline,
                     checked([&] { return totalsOf(stretch, phase, run, quietly); }));
    }
}

} // namespace spectau::bench
