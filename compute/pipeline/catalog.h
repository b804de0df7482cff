#pragma once

#include "analyses/common/analysis.h"
#include "io/reader.h"
#include "io/writers.h"
#include "pipeline/export/export.h"
#include "steps/step.h"

/// The lists of what Spectau can read, prepare, analyse and write. Whatever is listed here works in every front end.
namespace spectau::catalog {

/// Of readers that are equally sure of a file, the first wins.
[[nodiscard]] const std::vector<io::Reader>& readers();

/// The first reader of a format; null if there is none, as for data that were not read from a file.
[[nodiscard]] const io::Reader* readerOf(std::string_view format);

/// The formats in which each type of data can be written. A dialog proposes the first.
[[nodiscard]] const io::Writers<Tensor>& cubeWriters();
[[nodiscard]] const io::Writers<Spectra>& libraryWriters();
[[nodiscard]] const io::Writers<Graph>& graphWriters();
[[nodiscard]] const io::Writers<ClockRecord>& clockWriters();

/// In the order of their flags and menu entries.
[[nodiscard]] const std::vector<pipeline::Export>& exports();

/// Those whose flags an analysis has.
[[nodiscard]] std::vector<const pipeline::Export*> exportsOf(const Analysis& analysis);

/// In the order in which their flags apply. Those of one name stand together.
[[nodiscard]] const std::vector<steps::Step>& steps();
[[nodiscard]] const std::vector<Analysis>& analyses();

/// Throws UsageError if there is none of that name.
[[nodiscard]] const Analysis& analysis(std::string_view name);

/// Those that accept a kind of data; the ones made chiefly for it come first.
[[nodiscard]] std::vector<const Analysis*> analysesFor(Kind kind);

/// The parameters of all the steps that apply to any of these kinds.
[[nodiscard]] std::vector<Parameter> stepParameters(const std::vector<Kind>& kinds);

/// Those for an analysis's kinds, without any step that has a flag of the analysis's own.
[[nodiscard]] std::vector<Parameter> stepParametersFor(const Analysis& analysis);

/// Those of the steps of one name, for whichever kind. Empty if there is none.
[[nodiscard]] std::vector<Parameter> parametersOfStep(std::string_view name);

/// Throws UsageError if there is none.
[[nodiscard]] const steps::Step& step(std::string_view name, Kind kind);

} // namespace spectau::catalog
