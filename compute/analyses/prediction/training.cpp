#include "analyses/prediction/training.h"

#include "analyses/common/analysis.h"
#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "numerics/gap_filling.h"

#include <set>

namespace spectau::prediction {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;
using Places = std::vector<std::uint32_t>;

constexpr std::size_t foldsOfImage = 5;
constexpr std::size_t foldsOfTable = 10;

/// For each class, its groups of pixels that touch at a side or a corner, the largest first.
std::vector<std::vector<Places>> connectedRegions(std::span<const std::uint32_t> pixels,
                                                  std::span<const std::uint32_t> truths, std::size_t classes,
                                                  std::size_t width)
{
    Places parents = evenlySpaced(pixels.size());
    const auto rootOf = [&](std::uint32_t i) {
        while (parents[i] != i)
            i = parents[i] = parents[parents[i]];
        return i;
    };
    for (std::uint32_t i = 0, above = 0; i < pixels.size(); ++i) {
        const auto join = [&](std::uint32_t other) {
            if (truths[other] == truths[i] &&
                std::abs(std::int64_t(pixels[other] % width) - std::int64_t(pixels[i] % width)) <= 1)
                parents[rootOf(i)] = rootOf(other);
        };
        if (i > 0 && pixels[i - 1] + 1 == pixels[i])
            join(i - 1);
        while (pixels[above] + width + 1 < pixels[i])
            ++above;
        for (std::uint32_t other = above; other < i && pixels[other] + width <= pixels[i] + 1; ++other)
            join(other);
    }
    std::vector<std::vector<Places>> regions(classes);
    Places regionOfRoot(pixels.size(), Labels::none);
    for (std::uint32_t i = 0; i < pixels.size(); ++i) {
        std::vector<Places>& own = regions[truths[i]];
        std::uint32_t& region = regionOfRoot[rootOf(i)];
        if (region == Labels::none) {
            region = std::uint32_t(own.size());
            own.emplace_back();
        }
        own[region].push_back(i);
    }
    for (std::vector<Places>& own : regions)
        std::ranges::stable_sort(own, std::greater(), &Places::size);
    return regions;
}

/// The places of the rows that have the same text. A blank one stands alone.
std::vector<Places> groupsByText(const Labels& texts, std::span<const std::uint32_t> rows)
{
    std::vector<Places> groups;
    std::map<std::string, std::size_t> known;
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
        const std::string text = texts[rows[i]];
        const std::size_t group = text.empty() ? groups.size() : known.emplace(text, groups.size()).first->second;
        groups.resize(std::max(groups.size(), group + 1));
        groups[group].push_back(i);
    }
    return groups;
}

/// Rows with one id are replicates. So are rows in a run with one reference value, if most rows are in such runs.
std::vector<Places> likelyReplicates(const Table& table, std::span<const std::uint32_t> rows,
                                     std::span<const double> sortKeys, Run& run)
{
    const auto tell = [&](const char* sign) {
        run.tell(assumed(Phrase::format("{} are taken as replicates, and are held out together.", sign), "replicates")
                     .inBrief("Replicates", "none"));
    };
    const std::size_t distinctKeys = std::set(sortKeys.begin(), sortKeys.end()).size();
    std::vector<Places> groups = groupsByText(table.ids, rows);
    if (groups.size() < rows.size() && (groups.size() > distinctKeys || groups.size() >= foldsOfTable * 2)) {
        tell("Rows with the same id");
        return groups;
    }
    groups.clear();
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
        if (i == 0 || sortKeys[i] != sortKeys[i - 1])
            groups.emplace_back();
        groups.back().push_back(i);
    }
    const auto alone = std::size_t(std::ranges::count(groups, 1, &Places::size));
    if (distinctKeys >= foldsOfTable && 5 * alone <= groups.size() &&
        std::ranges::max(groups, {}, &Places::size).size() * foldsOfTable <= 2 * rows.size()) {
        tell("Adjacent rows with the same response");
        return groups;
    }
    return {};
}

} // namespace

void forEachListedRow(const Array& values, std::span<const std::uint32_t> rows,
                      const std::function<void(std::size_t, std::span<double>)>& visit)
{
    Pieces(rows.size(), values.columns()).forEach([&](std::size_t, Range range) {
        for (std::size_t first = range.begin, end = first; first < range.end; first = end) {
            while (end < range.end && rows[end] - rows[first] == end - first)
                ++end;
            values.forEachRow({rows[first], rows[end - 1] + 1},
                              [&](std::size_t i, std::span<double> row) { visit(first + i - rows[first], row); });
        }
    });
}

TrainingSpectra TrainingSpectra::of(const Array& values, std::span<const std::uint32_t> rows)
{
    MatrixXd all(values.columns(), rows.size());
    forEachListedRow(numerics::withGapsFilled(values), rows, [&](std::size_t place, std::span<double> row) {
        std::ranges::copy(row, all.col(Index(place)).data());
    });
    TrainingSpectra training;
    std::vector<bool> isComplete(values.columns(), true);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto spectrum = all.col(Index(i));
        if (!std::isfinite(spectrum.sum())) {
            if (!spectrum.array().isFinite().any())
                continue;
            for (Index k = 0; k < all.rows(); ++k)
                isComplete[std::size_t(k)] = isComplete[std::size_t(k)] && std::isfinite(spectrum[k]);
        }
        training.kept.push_back(i);
    }
    for (Index k = 0; k < all.rows(); ++k)
        if (isComplete[std::size_t(k)])
            training.bands.push_back(k);
    if (training.bands.empty())
        throw InputError("no band has a value in all the labelled spectra");
    const bool isAll = training.kept.size() == rows.size() && training.bands.size() == values.columns();
    training.spectra = isAll ? std::move(all) : MatrixXd(all(training.bands, training.kept));
    return training;
}

std::vector<double> TrainingSpectra::onAllBands(const VectorXd& values, std::size_t count) const
{
    std::vector<double> all(count, missingValue);
    for (std::size_t k = 0; k < bands.size(); ++k)
        all[std::size_t(bands[k])] = values[Index(k)];
    return all;
}

Folds Folds::ofPixels(std::span<const std::uint32_t> pixels, std::span<const std::uint32_t> truths,
                      const std::vector<Class>& classes, std::size_t width, Run& run)
{
    Folds folds{Places(pixels.size()), foldsOfImage, "regions"};
    std::vector<std::string> inStrips;
    const std::vector<std::vector<Places>> regions = connectedRegions(pixels, truths, classes.size(), width);
    for (std::size_t c = 0; c < classes.size(); ++c) {
        const auto total = std::size_t(std::ranges::count(truths, c));
        std::vector<std::size_t> sizes(foldsOfImage);
        for (const Places& region : regions[c]) {
            // Without such a region too little of its class would be left to learn from.
            const bool isCut = 10 * region.size() > 9 * total;
            const auto emptiest = std::size_t(std::ranges::min_element(sizes) - sizes.begin());
            for (std::size_t i = 0; i < region.size(); ++i)
                ++sizes[folds.of[region[i]] = std::uint32_t(isCut ? i * foldsOfImage / region.size() : emptiest)];
            if (isCut)
                inStrips.push_back(classes[c].name);
        }
    }
    if (inStrips.empty())
        return folds;
    folds.scheme = inStrips.size() == classes.size() ? "strips" : "regions and strips";
    run.tell(
        done(Phrase::format("One region holds all or nearly all of {}, so strips of it are held out. Neighbours are "
                            "alike, so the accuracy is probably too high.",
                            listed(inStrips)),
             {}, "For a fair test, label a second place of each class."));
    return folds;
}

Folds Folds::ofRows(const Table& table, std::span<const std::uint32_t> rows, std::span<const double> sortKeys,
                    const std::string& replicates, Run& run)
{
    std::vector<Places> groups;
    if (replicates.empty())
        groups = likelyReplicates(table, rows, sortKeys, run);
    else if (toLower(replicates) == toLower(table.idName))
        groups = groupsByText(table.ids, rows);
    else if (replicates != "none")
        groups = groupsByText(annotationNamed(table.rowAnnotations, replicates, "replicates").values, rows);
    const bool hasReplicates = !groups.empty();
    for (std::uint32_t i = 0; !hasReplicates && i < rows.size(); ++i)
        groups.push_back({i});
    if (groups.size() < 2)
        throw InputError("--replicates puts all rows into one group, so none can be held out");
    std::ranges::stable_sort(groups, {}, [&](const Places& group) { return sortKeys[group[0]]; });
    Folds folds{Places(rows.size()), std::min(foldsOfTable, groups.size()), {}};
    for (std::size_t g = 0; g < groups.size(); ++g)
        for (const std::uint32_t place : groups[g])
            folds.of[place] = std::uint32_t(g % folds.count);
    folds.scheme = fmt::format("{} folds{}", folds.count, hasReplicates ? ", replicates together" : "");
    return folds;
}

void describeReplicates(Describer& describer, std::string& replicates)
{
    describer
        .add(replicates, {"replicates", "Replicates share",
                          "The annotation that replicates of a sample share, or none. They are held out together. By "
                          "default they are rows with one id, or adjacent rows with one response"})
        .unset("automatic")
        .onlyWith("kind", {"table"})
        .advanced()
        .naming = Parameter::Naming::RowAnnotation;
}

KnownClasses KnownClasses::of(const std::vector<Labelled>& labelled, std::size_t rowCount, std::size_t least, Run& run)
{
    if (labelled.size() < least)
        throw InputError("it takes at least {} classes to tell them apart, and there is {}", least,
                         labelled.empty() ? "none" : "only " + inQuotes(labelled[0].label.name));
    constexpr std::uint32_t inTwo = Labels::none - 1;
    KnownClasses known;
    Places owners(rowCount, Labels::none);
    for (const Labelled& each : labelled) {
        for (const std::uint32_t row : indicesOf(each.rows))
            owners[row] = owners[row] == Labels::none ? std::uint32_t(known.classes.size()) : inTwo;
        known.classes.push_back(each.label);
    }
    for (std::uint32_t row = 0; row < rowCount; ++row) {
        if (owners[row] < inTwo) {
            known.rows.push_back(row);
            known.truths.push_back(owners[row]);
        }
    }
    if (const auto shared = std::size_t(std::ranges::count(owners, inTwo)); shared > 0)
        run.tell(done(
            Phrase::format("{} in two regions, and not learnt from.", pluralise(shared, "pixel lies", "pixels lie"))));
    return known;
}

void KnownClasses::requireEnough(std::span<const std::uint32_t> someTruths, std::string_view noun) const
{
    for (std::size_t c = 0; c < classes.size(); ++c)
        if (const auto count = std::size_t(std::ranges::count(someTruths, c)); count < 3)
            throw InputError("the class {} has {} with values, and needs at least 3", inQuotes(classes[c].name),
                             pluralise(count, noun))
                .withRemedy("label more of it, or leave it out");
}

void addMeansOfClasses(Result& result, const Dataset& data, const std::vector<Class>& classes,
                       const TrainingSpectra& training, std::span<const std::uint32_t> truths)
{
    const MatrixXd& spectra = training.spectra;
    MatrixXd means = MatrixXd::Zero(spectra.rows(), Index(classes.size()));
    MatrixXd squares = means;
    std::vector<double> counts(classes.size());
    VectorXd change(spectra.rows());
    for (Index i = 0; i < spectra.cols(); ++i) {
        const std::uint32_t c = truths[std::size_t(i)];
        change = spectra.col(i) - means.col(c);
        means.col(c) += change * (1 / ++counts[c]);
        squares.col(c) += change.cwiseProduct(spectra.col(i) - means.col(c));
    }
    std::array<std::vector<std::vector<double>>, 2> columns;
    for (std::size_t c = 0; c < classes.size(); ++c) {
        columns[0].push_back(training.onAllBands(means.col(Index(c)), cellsOf(data).columns()));
        columns[1].push_back(
            training.onAllBands((squares.col(Index(c)) / (counts[c] - 1)).cwiseSqrt(), cellsOf(data).columns()));
    }
    result.tables.push_back(withColumnsOfClasses(tableOfBands(data, "means", "Mean spectra"), classes, columns[0]));
    result.tables.push_back(
        withColumnsOfClasses(tableOfBands(data, "spreads", "Standard deviations"), classes, columns[1]));
}

} // namespace spectau::prediction
