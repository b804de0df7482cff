#pragma once

#include "base/parameters.h"
#include "data/tensor.h"
#include "numerics/passes.h"

namespace spectau::numerics {

/// Band math: a formula in the bands of one cube, such as (b800 - b670) / (b800 + b670).
///
/// `b800` is the band nearest to that wavelength, `band12` the twelfth, and `mean` the mean of all. A band's own name
/// serves too, and so does that of a usual index, such as `ndvi`. Case does not matter. A comparison gives 1 or 0.
class BandFormula {
public:
    /// Throws UsageError if it is malformed, and InputError if it names a band that the cube lacks. `flag` is the
    /// parameter that it came from.
    BandFormula(std::string_view text, const Tensor& tensor, std::string_view flag);

    /// The indices that are known by name.
    [[nodiscard]] static std::vector<Choice> indices();

    /// Which band each wavelength stands for: "b800 is 801.2 nm".
    [[nodiscard]] const std::vector<std::string>& choices() const { return m_choices; }

    /// Its value for each pixel. It is missing where it is not finite, or a band that it uses is missing.
    [[nodiscard]] std::vector<double> values(const Watch& watch) const;

private:
    struct Variable {
        std::string name;
        std::optional<std::size_t> band; ///< Nothing for the mean.
    };

    Array m_cube;
    std::string m_expression;
    std::vector<Variable> m_variables;
    std::vector<std::string> m_choices;
};

} // namespace spectau::numerics
