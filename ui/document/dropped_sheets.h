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

enum class SheetMatch : std::uint8_t {
    NoSheet, ///< It is data of its own: a graph, a clock, a table of many samples.
    Joins,
    NamesNone ///< It could be a table of vertices, but has none of this graph's.
};

/// Whether a file is a table of a graph's vertices.
[[nodiscard]] SheetMatch matchToVertices(const OpenData& graph, const std::filesystem::path& path,
                                         const std::stop_token& stop);

/// A graph's steps with a file as a further vertex table, before any step that might use its columns.
[[nodiscard]] pipeline::Steps withVertexSheet(pipeline::Steps steps, const std::filesystem::path& path);

} // namespace spectau::ui
