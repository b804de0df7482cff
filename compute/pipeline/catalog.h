#pragma once

#include "analyses/common/analysis.h"
#include "io/reader.h"
#include "steps/step.h"

/// The lists of what Spectau can read, prepare and analyse. Whatever is listed here works in every front end.
namespace spectau::catalog {

/// Of readers that are equally sure of a file, the first wins.
[[nodiscard]] const std::vector<io::Reader>& readers();

/// In the order in which their flags apply. Those of one name stand together.
[[nodiscard]] const std::vector<steps::Step>& steps();
[[nodiscard]] const std::vector<Analysis>& analyses();

/// Throws UsageError if there is none of that name.
[[nodiscard]] const Analysis& analysis(std::string_view name);

/// Those that accept a kind of data; the ones made chiefly for it come first.
[[nodiscard]] std::vector<const Analysis*> analysesFor(Kind kind);

/// The parameters of all the steps that apply to any of these kinds.
[[nodiscard]] std::vector<Parameter> stepParameters(const std::vector<Kind>& kinds);

/// Those of the steps of one name, for whichever kind. Empty if there is none.
[[nodiscard]] std::vector<Parameter> parametersOfStep(std::string_view name);

/// Throws UsageError if there is none.
[[nodiscard]] const steps::Step& step(std::string_view name, Kind kind);

} // namespace spectau::catalog
