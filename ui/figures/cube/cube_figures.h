#pragma once

#include "data/spectra.h"
#include "pipeline/recipe.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// An image's picture beside its spectra and its histogram; a library's spectra; for another tensor, its
/// samples and its mean along each axis.
[[nodiscard]] std::vector<Figure> tensorFigures(const Tensor& tensor);

[[nodiscard]] Figure imageFigure(const Tensor& tensor);

/// A coarse picture from three bands of an image as they are stored. It reads little else of the file.
[[nodiscard]] Figure firstLookAt(const Tensor& tensor);

/// A formula in the bands as a map, beside the histogram on which a mask is set. It is made when it is first shown.
[[nodiscard]] Figure indexFigure(const Tensor& tensor);

/// The mean spectrum of each of the regions that are drawn: see regions.h.
[[nodiscard]] Spectra spectraOfRegions(const Tensor& tensor, const Settings& kept);

/// Also for the factors of a table, and for an unmixing.
[[nodiscard]] std::vector<Figure> factorFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> cubePcaFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> cubeClusterFigures(const pipeline::AnalysisRecord& record);
[[nodiscard]] std::vector<Figure> rankFigures(const pipeline::AnalysisRecord& record);

/// Three of a model's maps as red, green and blue. `noun` is what a component is called.
[[nodiscard]] Figure compositeFigure(const Tensor& tensor, const Result& result, const QString& noun);

/// The error by pixel, or by sample, and by band.
[[nodiscard]] Figure errorFigure(const Tensor& tensor, const Result& result);

/// The image, its model and the residual, over the measured and the fitted spectrum. It is made when it is first shown.
[[nodiscard]] Figure fitFigure(const DatasetPtr& data, const Result& result);

} // namespace spectau::ui
