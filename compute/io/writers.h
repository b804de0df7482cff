#pragma once

#include "data/clock_record.h"
#include "data/graph.h"
#include "data/spectra.h"
#include "data/table.h"
#include "io/writer.h"

#include <string>

namespace spectau::io {

/// UTF-8 CSV with a header: the ids, the numeric columns, the row annotations. Numbers have just the digits that read
/// back as the same value; missing is empty, and infinite is inf.
/// So many of the columns of text stand before the numbers.
[[nodiscard]] std::string csvOf(const Table& table, std::size_t leadingTexts = 0);

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string inertText(std::string_view text);

/// An NPY file of float32 if the array is that, else of float64.
[[nodiscard]] std::string npyOf(const Array& array);

/// A clock record as a Stable32 file, headed by the remarks.
[[nodiscard]] std::string stable32Of(const ClockRecord& record, const std::vector<std::string>& remarks);

/// Three axes as float32, with their wavelengths and georeference.
[[nodiscard]] Writer<Tensor> enviWriter();
[[nodiscard]] Writer<Tensor> geoTiffWriter();
/// Both write a tensor that has categories as bytes, with its colours. This one declares the file of their names too.
[[nodiscard]] Writer<Tensor> geoTiffClassWriter();

[[nodiscard]] Writer<Spectra> enviLibraryWriter();
/// With a column for each spectrum.
[[nodiscard]] Writer<Spectra> csvLibraryWriter();

[[nodiscard]] Writer<Graph> graphMlWriter();
[[nodiscard]] Writer<Graph> gexfWriter();
[[nodiscard]] Writer<Graph> matrixMarketWriter();
[[nodiscard]] Writer<Graph> edgeListWriter();

/// Their notices name the flags that make up for what a file does not keep.
[[nodiscard]] Writer<ClockRecord> clockColumnsWriter();
[[nodiscard]] Writer<ClockRecord> stable32Writer();
[[nodiscard]] Writer<ClockRecord> clockCsvWriter();
[[nodiscard]] Writer<ClockRecord> clockNpyWriter();

} // namespace spectau::io
