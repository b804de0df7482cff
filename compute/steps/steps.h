#pragma once

#include "steps/step.h"

/// The steps, but for those of table/table_steps.h. catalog::steps() lists them.
namespace spectau::steps {

[[nodiscard]] Step cubeCrop();
[[nodiscard]] Step axisOrder();
[[nodiscard]] Step wavelengths();
[[nodiscard]] Step calibration();
[[nodiscard]] Step bandChoice();
[[nodiscard]] Step pixelMask();
[[nodiscard]] Step scatterMask();
[[nodiscard]] Step binning();
[[nodiscard]] Step fluorescenceCorrection();
[[nodiscard]] Step despiking();
[[nodiscard]] Step resampling();
[[nodiscard]] Step absorbance();
[[nodiscard]] Step baselineRemoval();
[[nodiscard]] Step continuumRemoval();
[[nodiscard]] Step savitzkyGolay();
[[nodiscard]] Step standardNormalVariate();
[[nodiscard]] Step scatterCorrection();
[[nodiscard]] Step bandMath();
[[nodiscard]] Step normalising();
[[nodiscard]] Step reduction();
/// A step of cubes as one of tables, whose rows it takes for spectra.
[[nodiscard]] Step onTables(Step step);

[[nodiscard]] Step tableCrop();
[[nodiscard]] Step graphCrop();
[[nodiscard]] Step clockCrop();
[[nodiscard]] Step logarithm();
[[nodiscard]] Step joining();
[[nodiscard]] Step addingClocks();
[[nodiscard]] Step subtraction();
[[nodiscard]] Step spanOfTime();
[[nodiscard]] Step unwrapping();
[[nodiscard]] Step scaling();
[[nodiscard]] Step phaseStepRemoval();
[[nodiscard]] Step outlierRemoval();
[[nodiscard]] Step gapFilling();
[[nodiscard]] Step averaging();
[[nodiscard]] Step conversion();
[[nodiscard]] Step trendRemoval();
[[nodiscard]] Step vertexSheet();
[[nodiscard]] Step reweighting(std::vector<std::string> algorithmsWithWeights);
[[nodiscard]] Step simplification();
[[nodiscard]] Step projection();
[[nodiscard]] Step graphFilter();

} // namespace spectau::steps
