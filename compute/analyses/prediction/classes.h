#pragma once

#include "analyses/common/result.h"
#include "analyses/cube/saved_model.h"
#include "analyses/prediction/linear_scores.h"
#include "data/spectra.h"

namespace spectau::prediction {

struct Class {
    std::string name;
    std::size_t number;   ///< Its value in a class map, from 1.
    std::uint32_t colour; ///< 0xRRGGBB.
};

/// Gives each spectrum the class with the highest score.
struct Classifier {
    /// What the scores are, which decides what the confidence is.
    enum class Rule : std::uint8_t {
        Discriminant, ///< Logarithms of densities. The confidence is the class's probability.
        Angle,        ///< Projections on directions of length 1. The confidence is the angle, in radians.
        Membership    ///< Predictions of 1 for a member, and 0 for others. The confidence is that prediction.
    };

    struct Decision {
        std::uint32_t index = Labels::none; ///< Among the classes. None beyond the limit, or for a missing spectrum.
        double confidence = missingValue;   ///< Missing only for the latter.
    };

    std::vector<Class> classes;
    LinearModel model;
    Rule rule;
    double mostAngle = HUGE_VAL;

    /// From the numbers that the model gives.
    [[nodiscard]] Decision decide(std::span<const double> scores) const;

    /// Throws InputError.
    [[nodiscard]] static Classifier of(const cube::SavedModel& saved);
};

/// How spectra of known classes were classified by models that had not seen them.
struct Validation {
    std::vector<std::uint32_t> rows; ///< Of the data.
    std::vector<std::uint32_t> truths;
    std::vector<Classifier::Decision> decisions;
};

/// Classifies all the data. The result has the tables `class_summary`, `discriminants` and `offsets`; for a cube the
/// arrays `classes` and `confidence`, and for a table `predictions`; and with a validation, its accuracy and
/// `confusion`.
[[nodiscard]] Result classifyAll(const Dataset& data, const Classifier& classifier, const Validation* validation,
                                 Run& run);

/// Those of a result that has the table `class_summary`.
[[nodiscard]] std::vector<Class> classesOf(const Result& result);

/// The spectra of its table `means`.
[[nodiscard]] Spectra meansOfClasses(const Result& result, const TensorAxis& axis);

/// The start of a table with a row for each class, and its end: each one's number and colour.
[[nodiscard]] TableBuilder tableOfClasses(const std::vector<Class>& classes, std::string title);
[[nodiscard]] ResultTable withColours(TableBuilder table, const std::vector<Class>& classes);

/// The start of a table with a row for each band of a cube, or each column of a table, and its wavelength if it has
/// one.
[[nodiscard]] TableBuilder tableOfBands(const Dataset& data, std::string name, std::string title);

/// A table of bands with a column for each class: c1, c2 and so on, under the classes' names.
[[nodiscard]] ResultTable withColumnsOfClasses(TableBuilder table, const std::vector<Class>& classes,
                                               const std::vector<std::vector<double>>& columns);

/// Of one pixel, in hectares. 0 unless the data are a map whose unit is known.
[[nodiscard]] double hectaresOfPixel(const Dataset& data);

void checkClasses(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::prediction
