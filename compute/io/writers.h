#pragma once

#include "base/summary.h"
#include "data/clock_record.h"
#include "data/graph.h"
#include "data/table.h"

#include <string>

namespace spectau::io {

/// UTF-8 CSV with a header: the ids, the numeric columns, the row annotations. Numbers have just the digits that read
/// back as the same value; missing is empty, and infinite is inf.
[[nodiscard]] std::string csvOf(const Table& table);

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string inertText(std::string_view text);

/// An NPY file of float32 if the array is that, else of float64.
[[nodiscard]] std::string npyOf(const Array& array);

/// As .graphml, .gexf, .mtx or .csv. Returns what the format could not keep. Throws UsageError, OutputError.
Notices writeGraph(const Graph& graph, const std::filesystem::path& path);

/// A clock record in the format that an ending stands for: .txt or .csv for columns of time and readings, .dat, .phd or
/// .frd for Stable32, or .npy. The remarks head it as comments, where the format has those.
/// Throws UsageError if the format cannot hold the record.
[[nodiscard]] std::string recordFile(const ClockRecord& record, const std::string& ending,
                                     const std::vector<std::string>& remarks);

/// What such a file does not keep of the record, and the flags that make up for it when the file is read.
[[nodiscard]] Notices lossesOf(const ClockRecord& record, const std::string& ending);

/// Throws UsageError if it is none of those.
std::string recordEndingOf(const std::filesystem::path& path);

} // namespace spectau::io
