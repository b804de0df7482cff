#pragma once

#include "data/spectra.h"
#include "io/reader.h"

namespace spectau::io {

/// The spectra of a table that has one in each column, or one in each row. Their wavelengths may be its ids, a column
/// that is named so, or its headings. Throws InputError if the table could be read either way.
[[nodiscard]] Spectra spectraInTable(const Table& table, Input& input);

/// The USGS library marks a deleted channel as -1.23e34.
void markDeletedChannels(Spectra& spectra);

} // namespace spectau::io
