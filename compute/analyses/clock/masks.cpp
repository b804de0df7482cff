#include "analyses/clock/masks.h"

#include "base/error.h"
#include "base/platform/system.h"
#include "base/text.h"
#include "io/input_file.h"
#include "io/text/fields.h"
#include "io/text/text_file.h"

#include <algorithm>
#include <cmath>

namespace spectau::clock {
namespace {

using LimitPieces = std::vector<Limit::Piece>;

struct Standard {
    std::string name, title;
    LimitPieces mtie, tdev; ///< In nanoseconds. With no pieces there is no such limit.
    TimeErrorLimits timeError = {};
    bool isForPackets = false;
    double from = 0.1; ///< The shortest tau.
};

/// A class of G.8273.2, in nanoseconds. Its taus start at the interval of 16 packets a second.
Standard boundaryClock(char letter, double largest, double constant, double mtie, double tdev, double high)
{
    return {fmt::format("g8273.2-{}", toLower({&letter, 1})),
            fmt::format("G.8273.2 class {}", letter),
            {{1000, mtie}},
            {{1000, tdev}},
            {.largest = largest / 1e9, .constant = constant / 1e9, .high = high / 1e9},
            true,
            1.0 / 16};
}

const std::vector<Standard>& standards()
{
    constexpr double endless = HUGE_VAL;
    const LimitPieces primary{{100, 3}, {1000, 0, 0.03}, {1e4, 30}};
    static const std::vector<Standard> all{
        {"g811", "G.811 PRC", {{1000, 25, 0.275}, {endless, 290, 0.01}}, primary},
        {"prtc-a", "G.8272 PRTC-A", {{273, 25, 0.275}, {endless, 100}}, primary, {100e-9}},
        {"prtc-b", "G.8272 PRTC-B", {{54.5, 25, 0.275}, {endless, 40}}, {{100, 1}, {500, 0, 0.01}, {1e5, 5}}, {40e-9}},
        {"eprtc",
         "G.8272.1 ePRTC",
         {{1, 4}, {100, 3.89, 0.11114}, {4e5, 15, 3.75e-5}, {endless, 30}},
         {{3e4, 1}, {3e5, 0, 1 / 3e4}, {1e6, 10}},
         {30e-9}},
        {"g8262",
         "G.8262 option 1",
         {{1, 40}, {100, 0, 40, 0.1}, {1000, 0, 25.25, 0.2}},
         {{25, 3.2}, {100, 0, 0.64, 0.5}, {1000, 6.4}}},
        boundaryClock('A', 100, 50, 40, 4, 70),
        boundaryClock('B', 70, 20, 40, 4, 70),
        boundaryClock('C', 30, 10, 10, 2, 30),
        {"g8273.2-d", "G.8273.2 class D", {}, {}, {.largestLow = 5e-9}, true},
        {"g8271.1",
         "G.8271.1 network limit",
         {{2.4, 100, 75}, {275, 277, 1.1}, {1e4, 580}},
         {},
         {.largestLow = 1100e-9, .high = 200e-9, .highWindow = 1e4},
         true,
         1.3},
    };
    return all;
}

Mask maskOf(const Standard& standard)
{
    Mask mask{standard.title, {}, true, standard.timeError, standard.isForPackets};
    for (auto [statistic, pieces] : {std::pair("mtie", standard.mtie), {"tdev", standard.tdev}}) {
        for (Limit::Piece& piece : pieces) {
            piece.offset *= 1e-9;
            piece.scale *= 1e-9;
        }
        // The packet standards are also measured on an output of one pulse a second.
        if (!pieces.empty())
            mask.limits.push_back({&Statistic::named(statistic), standard.from, std::move(pieces),
                                   std::max(standard.from, standard.isForPackets ? 1.0 : 0.0)});
    }
    return mask;
}

/// A corner on each line: `[statistic] tau limit`. Between corners the limit is straight on logarithmic axes.
std::vector<Limit> limitsIn(const io::TextFile& text, const Statistic& usual)
{
    std::vector<Limit> limits;
    std::map<const Statistic*, std::pair<double, double>> lastCorners;
    for (std::string_view rest = text.view(); !rest.empty();) {
        const std::string_view line = io::takeLine(rest);
        io::Fields words = split(line.substr(0, line.find('#')), " \t,;");
        if (words.empty())
            continue;
        const Statistic* statistic = &usual;
        if (words.size() == 3) {
            statistic = std::ranges::find(statistics, toLower(words[0]), &Statistic::name);
            words.erase(words.begin());
        }
        const double tau = toQuantity(words[0], "s").value_or(0);
        const double value = toQuantity(words.back(), "s").value_or(0);
        if (statistic == statistics.end() || words.size() != 2 || !std::isnormal(tau * value) || tau < 0 || value < 0)
            throw text.errorAt(line, "{} is no corner of a mask", inQuotes(line))
                .withRemedy("write a statistic, a tau and a limit, as in: mtie 100 25ns");
        if (statistic->isTheo() || statistic->terms == Terms::Hybrid)
            throw text.errorAt(line, "a mask cannot be for {}", statistic->label)
                .withRemedy("name oadev, which it estimates");

        const auto [last, isFirst] = lastCorners.try_emplace(statistic, tau, value);
        if (isFirst) {
            limits.push_back({statistic, tau, {{tau, value}}});
            continue;
        }
        const auto [lastTau, lastValue] = std::exchange(last->second, {tau, value});
        if (tau < lastTau)
            throw text.errorAt(line, "the tau is below the one before it").withRemedy("list the corners by rising tau");
        const double exponent = std::log(value / lastValue) / std::log(tau / lastTau);
        if (tau > lastTau)
            std::ranges::find(limits, statistic, &Limit::statistic)
                ->pieces.push_back({tau, 0, value / std::pow(tau, exponent), exponent});
    }
    if (limits.empty())
        throw InputError("it has no corners");
    return limits;
}

} // namespace

double Limit::at(double tau) const
{
    const auto piece =
        std::find_if(pieces.begin(), pieces.end() - 1, [&](const Piece& each) { return tau <= each.to * (1 + 1e-12); });
    return piece->offset + piece->scale * std::pow(tau, piece->exponent);
}

Mask Mask::named(const std::string& name, const Statistic& usual)
{
    std::vector<std::string> names;
    for (const Standard& standard : standards()) {
        if (standard.name == toLower(name))
            return maskOf(standard);
        names.push_back(standard.name);
    }
    const std::filesystem::path path(name);
    if (std::error_code ignored; !exists(path, ignored))
        throw UsageError("--mask cannot be {}", inQuotes(path.filename().string()))
            .withRemedy("give {}, or a file", joined(names, ", "));
    try {
        const auto text = io::TextFile::decode(io::readInput(path).bytes);
        if (!text)
            throw InputError("it is not text");
        return {path.filename().string(), limitsIn(*text, usual)};
    } catch (const InputError& error) {
        throw InputError("the mask {}: {}", name, error.message());
    }
}

std::vector<Choice> Mask::choices()
{
    std::vector<Choice> all;
    for (const Standard& standard : standards())
        all.push_back({standard.name, standard.title});
    return all;
}

} // namespace spectau::clock
