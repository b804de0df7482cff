#include "analyses/ntf/ntf.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::ntf {
namespace {

std::string citeNFindr(Methods& methods)
{
    return methods.cite("Winter ME (1999). N-FINDR: an algorithm for fast autonomous spectral end-member "
                        "determination in hyperspectral data. Proceedings of SPIE 3753, 266–275.");
}

void writeMaterials(Methods& methods, const Settings& settings, const SummaryField& origin)
{
    methods.add(
        fmt::format("The spectra of {} materials were found by N-FINDR {} among the pixels scaled to length 1, "
                    "refined as the means of their purest pixels, and exchanged for other pixels where that gave a "
                    "better balance of fit and distinctness",
                    settings.at("rank"), citeNFindr(methods)));
    if (std::get<std::string>(origin.value) == "facets")
        methods.add("The pixels did not fit inside that simplex, so its facets were moved out to enclose them");
    methods.add("Each pixel's amounts were solved by non-negative least squares over its observed bands " +
                methods.cite("Lawson CL, Hanson RJ (1974). Solving Least Squares Problems. Prentice-Hall.") +
                ", and its fractions are those amounts over their sum");
}

void writeDescent(Methods& methods, const Settings& settings, const Summary& summary)
{
    const std::string solver =
        settings.at("method") == "mu"
            ? "multiplicative updates " +
                  methods.cite("Lee DD, Seung HS (2001). Algorithms for non-negative matrix factorization. Advances in "
                               "Neural Information Processing Systems 13, 556–562.")
            : (settings.at("model") == "cp" ? "extrapolated " : "") +
                  std::string("hierarchical alternating least squares ") +
                  methods.cite("Cichocki A, Phan AH (2009). Fast local algorithms for large scale nonnegative matrix "
                               "and tensor factorizations. IEICE Transactions on Fundamentals E92-A, 708–721.");
    const std::string& model = settings.at("model");
    const std::string name =
        model == "cp"    ? "CP (PARAFAC) model"
        : model == "nmf" ? "matrix factorisation"
                         : fmt::format("block-term model, with maps of rank {},", numberOf(summary, "block_rank"));
    methods.add(fmt::format("A non-negative {} with {} components was fitted to the observed values by {}", name,
                            settings.at("rank"), solver));
    if (settings.contains("start"))
        methods.add("It started from an earlier result");
    else if (model != "cp")
        methods.add("It started from the purest pixels by N-FINDR " + citeNFindr(methods));
}

} // namespace

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const auto origin = std::ranges::find(summary, "spectra_from", &SummaryField::key);
    if (origin == summary.end())
        writeDescent(methods, settings, summary);
    else
        writeMaterials(methods, settings, *origin);
    if (settings.contains("known"))
        methods.add(fmt::format("The spectra of {} were held fixed",
                                std::filesystem::path(settings.at("known")).filename().string()));
    if (settings.contains("sum-to-one") && settings.at("sum-to-one") == "true")
        methods.add("Each pixel's amounts were constrained to sum to one");
    const auto starts = std::uint64_t(numberOf(summary, "restarts"));
    const std::string sweeps = pluralise(std::uint64_t(numberOf(summary, "iterations")), "sweep");
    methods.add(fmt::format("{} (seed {}) {}left a relative error of {}",
                            starts == 1 ? "One start" : fmt::format("The best of {} starts", starts),
                            settings.at("seed"), origin == summary.end() ? "took " + sweeps + " and " : "",
                            readable(numberOf(summary, "relative_error"), 4)));
    if (std::ranges::count(summary, "split_half", &SummaryField::key) > 0)
        methods.add(fmt::format(
            "Separate fits to the odd and the even samples agreed with a Tucker congruence of at least {:.3f} "
            "in every profile",
            std::floor(1000 * numberOf(summary, "split_half")) / 1000));
}

} // namespace spectau::ntf
