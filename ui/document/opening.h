#pragma once

#include "ui/document/entry.h"

/// Making an entry's data, on a job's thread.
namespace spectau::ui {

/// Reads a file as the window does for one that is dropped: with the options that the data suggest, each stated.
[[nodiscard]] catalog::Loaded loadTakingProposals(catalog::Source source, const std::stop_token& stop);

/// Applies the steps, and builds the figures. Throws what a step throws.
[[nodiscard]] std::shared_ptr<const OpenData> openData(catalog::Loaded loaded, catalog::Steps steps,
                                                       const std::stop_token& stop);

/// The same for steps that were made for another reading of the file, or another file. Those for another kind of data
/// are dropped; if the rest fail, they are switched off, with a notice. So is it noticed if the files are not the
/// `earlier` ones.
[[nodiscard]] std::shared_ptr<const OpenData> openDataAnyway(catalog::Loaded loaded, catalog::Steps steps,
                                                             const io::InputFiles& earlier,
                                                             const std::stop_token& stop);

/// With the steps that are usual for such data.
[[nodiscard]] std::shared_ptr<const OpenData> openDataAsProposed(catalog::Loaded loaded, const std::stop_token& stop);

} // namespace spectau::ui
