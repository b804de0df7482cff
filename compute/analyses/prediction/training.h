#pragma once

#include "analyses/prediction/labels.h"
#include "numerics/matrix.h"

namespace spectau::prediction {

/// Spectra to learn from, in memory and with no gap.
struct TrainingSpectra {
    std::vector<std::size_t> kept;      ///< The places, among the rows that were asked for, of those that have values.
    std::vector<numerics::Index> bands; ///< Those that all of them have.
    numerics::MatrixXd spectra;         ///< A column for each.

    /// The rows rise. Their gaps are filled by what their other bands say of them.
    [[nodiscard]] static TrainingSpectra of(const Array& values, std::span<const std::uint32_t> rows);

    /// Values for the kept bands, on all of so many bands, with NaN for the others.
    [[nodiscard]] std::vector<double> onAllBands(const numerics::VectorXd& values, std::size_t count) const;
};

/// Shows `visit` some rising rows, with the place of each among them, on all cores.
void forEachListedRow(const Array& values, std::span<const std::uint32_t> rows,
                      const std::function<void(std::size_t place, std::span<double> values)>& visit);

/// Each of some rows is held out of one fit of a cross-validation.
struct Folds {
    std::vector<std::uint32_t> of;
    std::size_t count = 0;
    std::string scheme; ///< For the summary: "10 folds", "regions".

    /// Neighbouring pixels are alike, so a class's connected regions are held out whole. A class that has one large
    /// region is cut into strips instead, and `run` is told. `truths` has each pixel's class.
    [[nodiscard]] static Folds ofPixels(std::span<const std::uint32_t> pixels, std::span<const std::uint32_t> truths,
                                        const std::vector<Class>& classes, std::size_t width, Run& run);

    /// Up to ten folds, dealt in turn in the order of `sortKeys`, such as the response, so that each fold spans it.
    /// Replicates stay together. `replicates` is the parameter.
    [[nodiscard]] static Folds ofRows(const Table& table, std::span<const std::uint32_t> rows,
                                      std::span<const double> sortKeys, const std::string& replicates, Run& run);
};

void describeReplicates(Describer& describer, std::string& replicates);

/// The spectra of known classes. One that is in two is in neither.
struct KnownClasses {
    std::vector<Class> classes;
    std::vector<std::uint32_t> rows; ///< Rising.
    std::vector<std::uint32_t> truths;

    /// Throws InputError for fewer than `least` classes.
    [[nodiscard]] static KnownClasses of(const std::vector<Labelled>& labelled, std::size_t rowCount, std::size_t least,
                                         Run& run);

    /// Throws InputError, which names it, if a class has fewer than three of these. `noun` is "pixel" or "sample".
    void requireEnough(std::span<const std::uint32_t> someTruths, std::string_view noun) const;
};

/// Adds the tables `means` and `spreads`, with the mean and the standard deviation of each class in each band.
void addMeansOfClasses(Result& result, const Dataset& data, const std::vector<Class>& classes,
                       const TrainingSpectra& training, std::span<const std::uint32_t> truths);

} // namespace spectau::prediction
