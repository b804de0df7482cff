// Which of a file's variables is the data.

#include "io/arrays/variables.h"

#include "base/text.h"
#include "io/arrays/variable_axes.h"
#include "io/arrays/variable_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

/// The values of the first short variable that has one of these names, if they could be the sizes of axes.
Shape sizesNamed(const Variables& variables, std::initializer_list<std::string_view> names)
{
    const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
        return isOneOf(variable.ownName(), names) && !variable.description.isElsewhere && variable.size() <= 4;
    });
    Shape sizes;
    for (const double size : found == variables.end() ? std::vector<double>() : found->values.toVector()) {
        if (!(size >= 1 && size < 1e9) || size != std::floor(size))
            return {};
        sizes.push_back(std::size_t(size));
    }
    return sizes;
}

/// A tensor that is stored as a matrix, in MATLAB's order.
struct Folding {
    Shape shape;
    bool hasBandsFirst = false;

    [[nodiscard]] Array applyTo(const Array& matrix) const
    {
        const Array folded = matrix.reversedAxes().reshaped({shape.rbegin(), shape.rend()}).reversedAxes();
        return hasBandsFirst ? folded.permuted({1, 2, 0}) : folded;
    }
};

std::optional<Folding> foldingOf(const Variable& variable, const Variables& variables)
{
    const Shape& shape = variable.values.shape();
    if (shape.size() != 2)
        return std::nullopt;
    // Unmixing benchmarks hold an image as bands × pixels, with its size in two scalars.
    const Shape rows = sizesNamed(variables, {"nrow", "lines", "h"});
    const Shape columns = sizesNamed(variables, {"ncol", "cols", "w"});
    if (rows.size() == 1 && columns.size() == 1 && rows[0] * columns[0] == shape[1])
        return Folding{{shape[0], rows[0], columns[0]}, true};
    // PLS_Toolbox holds it as pixels × bands.
    if (const Shape image = sizesNamed(variables, {"imagesize"}); image.size() == 2 && image[0] * image[1] == shape[0])
        return Folding{{image[0], image[1], shape[1]}};
    // The N-way toolbox has a row for each sample.
    const Shape modes = sizesNamed(variables, {"dimx"});
    if (modes.size() > 2 && modes[0] == shape[0] &&
        std::accumulate(modes.begin() + 1, modes.end(), 1.0, std::multiplies()) == double(shape[1]))
        return Folding{modes};
    return std::nullopt;
}

std::string titleOf(const Variable& variable)
{
    return fmt::format("{} ({})", variable.name, extentOf(Tensor::of(variable.values)));
}

std::string listOf(const Variables& variables, const Variable* except, std::size_t leastSize)
{
    std::vector<std::string> names;
    for (const Variable& variable : variables)
        if (&variable != except && variable.size() >= leastSize)
            names.push_back(titleOf(variable));
    return listed(names, 8);
}

/// A preview, or a layer that says how good the data are.
bool isAuxiliary(const Variable& variable)
{
    const auto isPicture = [](const std::string& word) {
        return isOneOf(word, {"preview", "thumbnail", "quicklook", "overview", "rgb"});
    };
    const auto isQuality = [](const std::string& word) {
        return isOneOf(word, {"mask", "flag", "flags", "qa", "qual", "quality", "err", "error", "errors", "unc",
                              "uncertainty", "variance", "variances"});
    };
    return std::ranges::any_of(wordsInName(variable.name), isPicture) ||
           std::ranges::any_of(wordsInName(variable.ownName()), isQuality);
}

[[noreturn]] void refuseAsElsewhere(const Variable& variable)
{
    throw InputError("its variable {} is kept in another file, or is virtual, and no other file is opened for it",
                     variable.name)
        .withRemedy("open the file that has the values, or name another array with --variable");
}

const Variable& variableNamed(const Variables& variables, const std::string& name)
{
    const auto found = std::ranges::find(variables, name.substr(name.starts_with('/') ? 1 : 0), &Variable::name);
    if (found == variables.end())
        throw InputError("it has no numeric array {}; --variable can be {}", inQuotes(name),
                         listOf(variables, nullptr, 2));
    if (found->description.isElsewhere)
        refuseAsElsewhere(*found);
    return *found;
}

const Variable& likeliestData(const Variables& variables, Input& input)
{
    const bool prefersCube = input.wantedKinds.empty() || std::ranges::count(input.wantedKinds, Kind::Cube) > 0;
    const auto isCube = [&](const Variable& variable) {
        return variable.values.shape().size() > 2 || foldingOf(variable, variables);
    };
    const Variable& best = *std::ranges::max_element(variables, {}, [&](const Variable& variable) {
        const bool isOfCubes = isCube(variable);
        const bool isMain = isOfCubes && !isAuxiliary(variable);
        return std::tuple(!variable.description.isElsewhere, isOfCubes == prefersCube, isMain,
                          isMain && variable.description.isSignal, isMain && hasNamedBands(variable), variable.size());
    });

    std::vector<std::string> elsewhere;
    for (const Variable& variable : variables) {
        if (!variable.description.isElsewhere)
            continue;
        if (!isCube(best) || (variable.description.isSignal && !best.description.isSignal))
            refuseAsElsewhere(variable);
        elsewhere.push_back(variable.name);
    }
    if (!elsewhere.empty())
        input.notice(Phrase::format("What it keeps in other files is not read: {}.", listed(elsewhere)));
    // Scalars and axis vectors are not worth a mention.
    const std::size_t longest = best.values.shape().empty() ? 1 : std::ranges::max(best.values.shape());
    const std::size_t rival = std::max<std::size_t>(2, std::min(best.size(), longest + 1));
    if (const std::string others = listOf(variables, &best, rival); !others.empty())
        input.tell(
            assumed(Phrase::format("Read the variable {}. The file also holds {}.", best.name, others), "variable")
                .inBrief(fmt::format("Variable {}", best.name)));
    return best;
}

const Variable& choose(const Variables& variables, Input& input)
{
    if (variables.empty())
        throw InputError("it holds no real numeric array")
            .withRemedy("save the data as one, outside any cell, table or object");
    for (const Variable& variable : variables)
        if (variable.size() > 1)
            input.offers["variable"].push_back({variable.name, titleOf(variable)});
    const std::string& name = input.options().variable;
    return name.empty() ? likeliestData(variables, input) : variableNamed(variables, name);
}

} // namespace

const VariableAttribute* Variable::attribute(std::initializer_list<std::string_view> names) const
{
    for (const std::string_view wanted : names)
        for (const auto& [key, value] : description.attributes)
            if (isOneOf(key, {wanted}))
                return &value;
    return nullptr;
}

Dataset datasetAmong(const Variables& variables, Input& input)
{
    const Variable& variable = choose(variables, input);
    Array array = variable.read ? variable.read() : variable.values;
    if (const auto folding = foldingOf(variable, variables); folding && input.options().kind != Kind::Table)
        array = folding->applyTo(array);
    if (variable.size() == 0 || (array.shape().size() < 3 && scaleCount(variable) == 1))
        return datasetOf(scaled(withoutInvalid(array, variable, input), variable), input);

    auto [tensor, good] =
        array.shape().size() > 2 ? arranged(array, variable, variables, input) : ArrangedTensor{Tensor::of(array)};
    tensor.values = tensor.stored = withoutInvalid(tensor.stored, variable, input);
    Calibration calibration = calibrationOf(variable, tensor.stored.columns());
    calibration.good = std::move(good);
    calibrate(tensor, std::move(calibration), input);
    return array.shape().size() > 2 ? Dataset(tensor) : datasetOf(tensor.values, input);
}

} // namespace spectau::io
