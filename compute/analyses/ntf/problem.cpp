#include "analyses/ntf/problem.h"

#include "analyses/common/device_survey.h"
#include "analyses/common/observations.h"
#include "base/error.h"
#include "base/text.h"
#include "data/gaps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::ntf {
namespace {

/// Figures for each column, as doubles, so that the loop over a row is one of vectors.
struct ColumnTotals {
    explicit ColumnTotals(std::size_t size) : sums(size), squares(size), counts(size), negatives(size), positives(size)
    {
    }

    void add(std::span<const double> row)
    {
        double* __restrict sum = sums.data();
        double* __restrict square = squares.data();
        double* __restrict count = counts.data();
        double* __restrict negative = negatives.data();
        double* __restrict positive = positives.data();
        for (std::size_t k = 0; k < row.size(); ++k) {
            const bool observed = zeroOrGap(row[k]) == 0;
            const double value = observed ? row[k] : 0;
            sum[k] += value;
            square[k] += value * value;
            count[k] += observed ? 1 : 0;
            negative[k] += value < 0 ? 1 : 0;
            positive[k] += value > 0 ? 1 : 0;
        }
    }

    /// Rows of floats, four at a time, but for any that are left over. A missing cell spoils its column's sum.
    SPECTAU_VECTORISED void addComplete(const float* values, std::size_t rows)
    {
        const std::size_t width = sums.size();
        double* __restrict sum = sums.data();
        double* __restrict square = squares.data();
        double* __restrict negative = negatives.data();
        double* __restrict positive = positives.data();
        std::ranges::fill(counts, double(rows - rows % 4));
        for (; rows >= 4; rows -= 4, values += 4 * width) {
            for (std::size_t ahead = 8 * width; ahead < std::min<std::size_t>(rows, 12) * width; ahead += 16)
                __builtin_prefetch(values + ahead);
            for (std::size_t k = 0; k < width; ++k) {
                const float a = values[k], b = values[width + k], c = values[2 * width + k], d = values[3 * width + k];
                sum[k] += (double(a) + b) + (double(c) + d);
                square[k] += (double(a) * a + double(b) * b) + (double(c) * c + double(d) * d);
                negative[k] += int(a < 0) + int(b < 0) + int(c < 0) + int(d < 0);
                positive[k] += int(a > 0) + int(b > 0) + int(c > 0) + int(d > 0);
            }
        }
    }

    std::vector<double> sums, squares, counts, negatives, positives;
};

/// The index in each leading mode of a row of the array.
void splitRow(std::size_t row, const Shape& shape, std::vector<std::size_t>& indices)
{
    for (std::size_t mode = shape.size() - 1; mode-- > 0; row /= shape[mode])
        indices[mode] = row % shape[mode];
}

ColumnTotals totalsOnHost(const Array& values, const Run& run, std::vector<char>& rowHasValue)
{
    const Pieces pieces(run.devices().ownPart(values.rows()), values.columns());
    std::vector<ColumnTotals> parts(pieces.size(), ColumnTotals(values.columns()));
    pieces.forEach([&](std::size_t piece, Range range) {
        run.throwIfCancelled();
        if (const auto floats = values.packedFloats()) {
            parts[piece].addComplete(floats->data() + range.begin * values.columns(), range.size());
            if (std::isfinite(std::reduce(parts[piece].sums.begin(), parts[piece].sums.end())))
                for (std::size_t done = range.size() / 4 * 4; done > 0; --done)
                    rowHasValue[range.begin++] = 1;
            else
                parts[piece] = ColumnTotals(values.columns());
        }
        values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            parts[piece].add(row);
            rowHasValue[i] = hasValue(row) ? 1 : 0;
        });
        if (!values.packedFloats())
            values.releasePages();
    });

    const device::Ranks& ranks = run.devices().ranks();
    ranks.unite(std::as_writable_bytes(std::span(rowHasValue)));
    ColumnTotals all(values.columns());
    for (const auto figure : {&ColumnTotals::sums, &ColumnTotals::squares, &ColumnTotals::counts,
                              &ColumnTotals::negatives, &ColumnTotals::positives}) {
        for (const ColumnTotals& part : parts)
            std::ranges::transform(all.*figure, part.*figure, (all.*figure).begin(), std::plus());
        ranks.combine(all.*figure);
    }
    return all;
}

ColumnTotals totalsOf(const Array& values, const Run& run, std::vector<char>& rowHasValue)
{
    const std::optional<ColumnSurvey> found = ColumnSurvey::onDevices(values, run);
    if (!found)
        return totalsOnHost(values, run, rowHasValue);
    rowHasValue = found->rowsWithValues(values);
    ColumnTotals all(0);
    all.sums = found->sums;
    all.squares = found->squares;
    all.counts = found->counts;
    all.negatives = found->negatives;
    all.positives = found->positives;
    return all;
}

/// Fills in all but the data.
Problem survey(const Array& values, const Run& run, Problem::Layout layout)
{
    const Shape shape = layout == Problem::Layout::Axes ? values.shape() : Shape{values.rows(), values.columns()};
    std::vector<char> rowHasValue(values.rows());
    const ColumnTotals all = totalsOf(values, run, rowHasValue);
    if (layout == Problem::Layout::AllRows)
        std::ranges::fill(rowHasValue, 1);

    std::vector<std::vector<bool>> used;
    const bool allHaveValues = std::ranges::count(rowHasValue, 0) == 0;
    for (const std::size_t size : shape)
        used.emplace_back(size, allHaveValues);
    std::vector<std::size_t> indices(shape.size() - 1);
    for (std::size_t row = 0; row < values.rows() && !allHaveValues; ++row) {
        splitRow(row, shape, indices);
        for (std::size_t mode = 0; mode < indices.size() && rowHasValue[row] != 0; ++mode)
            used[mode][indices[mode]] = true;
    }

    Problem problem{shape};
    double sum = 0;
    double squares = 0;
    double positives = 0;
    for (std::size_t k = 0; k < values.columns(); ++k) {
        sum += all.sums[k];
        squares += all.squares[k];
        positives += all.positives[k];
        problem.observed += std::size_t(all.counts[k]);
        problem.negatives += std::size_t(all.negatives[k]);
        used.back()[k] = all.counts[k] > 0;
    }
    if (positives == 0)
        throw InputError("no value is positive: of {}, {} are negative and the rest are 0 or missing. Non-negative "
                         "factors have nothing to fit; --negatives shift raises them",
                         grouped(elementCount(shape)), grouped(problem.negatives));
    problem.rms = std::sqrt(squares / double(problem.observed));
    if (!std::isnormal(problem.rms))
        throw InputError("its values are too large or too small to square")
            .withRemedy("if they are fill values, mark them as missing");
    problem.mean = sum / double(problem.observed) / problem.rms;

    for (const std::vector<bool>& mode : used) {
        std::vector<std::size_t>& kept = problem.kept.emplace_back();
        for (std::size_t i = 0; i < mode.size(); ++i)
            if (mode[i])
                kept.push_back(i);
        problem.shape.push_back(kept.size());
    }
    return problem;
}

/// Packs and scales this rank's kept entries, and lists the gaps among them.
void copy(const Array& values, Problem& problem, const Run& run)
{
    const std::vector<std::size_t>& bands = problem.kept.back();
    const Range own = run.devices().ownPart(problem.shape.front());
    const std::size_t slice = elementCount(problem.shape) / problem.shape.front();
    const std::size_t rowsInSlice = values.rows() / problem.fullShape.front();
    problem.firstHeld = own.begin * slice;
    problem.copied = SharedSpan<float>::allocate(own.size() * slice);
    if (own.size() == 0)
        return;
    const Pieces pieces({problem.kept[0][own.begin] * rowsInSlice, (problem.kept[0][own.end - 1] + 1) * rowsInSlice},
                        values.columns());
    std::vector<std::vector<std::uint64_t>> gaps(pieces.size());
    const double scale = 1 / problem.rms;
    pieces.forEach([&](std::size_t piece, Range range) {
        run.throwIfCancelled();
        std::vector<std::size_t> indices(problem.shape.size() - 1);
        values.forEachRow(range, [&](std::size_t row, std::span<double> entries) {
            splitRow(row, problem.fullShape, indices);
            std::size_t packedRow = 0;
            for (std::size_t mode = 0; mode < indices.size(); ++mode) {
                const auto found = std::ranges::lower_bound(problem.kept[mode], indices[mode]);
                if (found == problem.kept[mode].end() || *found != indices[mode])
                    return;
                packedRow = packedRow * problem.shape[mode] + std::size_t(found - problem.kept[mode].begin());
            }
            for (std::size_t k = 0, at = packedRow * bands.size(); k < bands.size(); ++k, ++at) {
                const bool observed = std::isfinite(entries[bands[k]]);
                problem.copied[at - problem.firstHeld] = observed ? float(entries[bands[k]] * scale) : 0;
                if (!observed)
                    gaps[piece].push_back(at);
            }
        });
        values.releasePages();
    });
    std::vector<std::uint64_t> all;
    for (const std::vector<std::uint64_t>& part : gaps)
        all.insert(all.end(), part.begin(), part.end());
    problem.gaps = SharedSpan<const std::uint64_t>(std::move(all));
}

} // namespace

Problem Problem::outlineOf(const Array& values, const Run& run, Layout layout)
{
    return survey(values, run, layout);
}

Problem Problem::of(const Array& values, const Run& run, Layout layout)
{
    Problem problem = survey(values, run, layout);
    // Unscaled sums must stay well inside the range of a float.
    const auto packed = values.packedFloats();
    if (packed && problem.observed == packed->size() && problem.rms > 1e-8 && problem.rms < 1e8) {
        problem.borrowed = *packed;
        problem.scale = 1 / problem.rms;
    } else {
        copy(values, problem, run);
    }
    return problem;
}

} // namespace spectau::ntf
