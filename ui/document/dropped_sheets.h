// Whether a file that is opened describes the samples or the vertices of another dataset.
#pragma once

#include "ui/document/opening.h"

namespace spectau::ui {

/// The table's steps with a file as its sample sheet, if that names its samples and is no dataset in its own right.
[[nodiscard]] std::optional<pipeline::Steps> withSampleSheet(const OpenData& table, const std::filesystem::path& path,
                                                             const std::stop_token& stop);

/// Of two files, a table and then the sheet of its samples. Empty if they are anything else.
[[nodiscard]] std::vector<std::filesystem::path> tableAndItsSheet(std::vector<std::filesystem::path> files,
                                                                  const JobControl& control);

/// The graph's steps with a file as its vertex table, if that has a row for most of its vertices and is no edge list.
[[nodiscard]] std::optional<pipeline::Steps> withVertexSheet(const OpenData& graph, const std::filesystem::path& path,
                                                             const std::stop_token& stop);

} // namespace spectau::ui
