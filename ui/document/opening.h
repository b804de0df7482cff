#pragma once

#include "ui/document/dataset_node.h"

/// Making a node's data, on a job's thread.
namespace spectau::ui {

/// Applies the steps, and builds the figures. Throws what a step throws.
[[nodiscard]] std::shared_ptr<const OpenData> openData(pipeline::Loaded loaded, pipeline::Steps steps,
                                                       const JobControl& control);

/// The same, but a step that fails stays in the list with its error, and the data are those that go into it. Steps for
/// another kind of data are dropped. If the files are not the `earlier` ones, a notice says so.
[[nodiscard]] std::shared_ptr<const OpenData> openDataAnyway(pipeline::Loaded loaded, pipeline::Steps steps,
                                                             const io::InputFiles& earlier, const JobControl& control);

/// With the steps that are usual for such data.
[[nodiscard]] std::shared_ptr<const OpenData> openDataAsProposed(pipeline::Loaded loaded, const JobControl& control);

} // namespace spectau::ui
