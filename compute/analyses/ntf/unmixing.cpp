// The amounts of given spectra in each pixel, by exact non-negative least squares.

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/ntf/amounts.h"
#include "analyses/ntf/checks.h"
#include "analyses/ntf/ntf.h"
#include "analyses/ntf/starts.h"
#include "analyses/ntf/tables.h"
#include "base/error.h"
#include "base/text.h"

namespace spectau::ntf {
namespace {

struct UnmixingParameters {
    std::string library;
    std::string names;
    bool sumsToOne = false;

    void describe(Describer& describer)
    {
        describer
            .add(library, {"library", "Library",
                           "An ENVI or CSV library; or spectra.csv of another cube's result, to project this cube on "
                           "to that model"})
            .file()
            .unset("choose a file");
        describer
            .add(names, {"use", "Spectra", "Only the spectra whose names contain one of these, with commas between"})
            .unset("all");
        describer.add(sumsToOne,
                      {"sum-to-one", "Amounts sum to one", "The library must then be in the cube's own unit"});
    }
};

Spectra chosenOf(const Spectra& library, const std::string& names)
{
    Spectra chosen{.axis = library.axis};
    const std::string lower = toLower(names);
    const std::vector<std::string_view> wanted = split(lower, ",");
    for (const std::string_view part : wanted)
        if (std::ranges::none_of(library.names, [&](const std::string& name) { return contains(toLower(name), part); }))
            throw UsageError("--use names {}, which is in no name of the library: {}", inQuotes(part),
                             listed(library.names, 12));
    for (std::size_t i = 0; i < library.names.size(); ++i) {
        if (wanted.empty() || std::ranges::any_of(wanted, [&](std::string_view part) {
                return contains(toLower(library.names[i]), part);
            })) {
            chosen.names.push_back(library.names[i]);
            chosen.values.push_back(library.values[i]);
        }
    }
    if (chosen.names.size() > 1024)
        throw UsageError("the library has {} spectra", grouped(chosen.names.size()))
            .withRemedy("choose at most 1,024 with --use");
    return chosen;
}

Result unmix(const Dataset& dataset, const UnmixingParameters& parameters, Run& run)
{
    const auto& tensor = std::get<Tensor>(dataset);
    if (parameters.library.empty())
        throw UsageError("unmixing needs a --library.")
            .withRemedy("To find the spectra from the cube itself, factorise it with --model nmf");
    if (tensor.axes.size() != 3)
        throw InputError("unmixing takes three axes, and it has {}", tensor.axes.size());
    const Spectra library = chosenOf(cube::libraryFor(dataset, parameters.library), parameters.names);
    return unmixInto(library, dataset, parameters.sumsToOne, run);
}

void writeUnmixingMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    methods.add(fmt::format("Each pixel was unmixed into {} spectra of {} by non-negative least squares {}{}, which "
                            "left a relative error of {}",
                            numberOf(summary, "rank"),
                            std::filesystem::path(settings.at("library")).filename().string(),
                            methods.cite("Lawson CL, Hanson RJ (1974). Solving Least Squares Problems. Prentice-Hall."),
                            settings.at("sum-to-one") == "true" ? " with amounts that sum to one" : "",
                            readable(numberOf(summary, "relative_error"), 4)));
}

} // namespace

Result unmixInto(const Spectra& library, const Dataset& dataset, bool sumsToOne, Run& run)
{
    const auto& tensor = std::get<Tensor>(dataset);
    const std::size_t rank = library.values.size();
    const Array values = cube::onBandsOf(library, tensor.values, run);
    run.checkpoint({0, "reading"});
    run.devices().creditHost();
    const Problem problem = Problem::outlineOf(values, run, Problem::Layout::Rows);
    if (rank > problem.shape[1])
        run.warn(Phrase::format("With {} spectra on {}, other mixtures may fit as well. --use chooses fewer.", rank,
                                pluralise(problem.shape[1], "band")),
                 "use");

    Factors spectra{std::vector<double>(problem.shape[1] * rank)};
    placeSpectra(spectra, problem, library.values);
    const Solution solution = solveAmounts(values, problem, spectra[0], sumsToOne, run);
    if (sumsToOne && solution.error > 0.5)
        run.warn("The fit is poor. Amounts that sum to one need a library in the cube's own unit.", "sum-to-one");
    else if (solution.error > 0.3)
        run.warn("The fit is poor. The library may lack the materials of this scene.");

    Result result = tabulate(dataset, problem, solution, {true, library.names});
    cube::assess(result, tensor, run);
    return result;
}

Analysis unmixing()
{
    return Analysis{
        .name = "unmix",
        .title = "Unmixing by a library",
        .method = "The amounts of a library's spectra in each pixel, by non-negative least squares. The library is "
                  "resampled on to the cube's bands.",
        .kinds = {Kind::Cube},
        .gives = "The array maps has the amounts, as spectra x rows x columns.",
        .writeMethods = writeUnmixingMethods,
        .check = checkAmounts,
        .goals = {{"Map known materials"}}}
        .with(unmix);
}

} // namespace spectau::ntf
