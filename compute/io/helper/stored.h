#pragma once

#include "data/array.h"
#include "io/arrays/variable_description.h"

#include <string>
#include <variant>

/// What a reader in the helper finds in a file, as plain data. The reader's other half makes a dataset of it.
namespace spectau::io {

/// The file that the helper is asked about.
struct FileToRead {
    std::string path;      ///< Empty if the content is nowhere on a disk, as after unpacking.
    system::Bytes content; ///< Only in that case.
    std::size_t size = 0;

    void serialize(auto& archive) { archive(path, content, size); }
};

/// Packed values whose last axis varies fastest.
struct StoredArray {
    Shape shape;
    ValueType type = ValueType::F64;
    bool isBigEndian = false;
    system::Bytes bytes = {};
    std::optional<std::size_t> offsetInFile = {}; ///< In place of the bytes, if the file has them just so.

    void serialize(auto& archive) { archive(shape, type, isBigEndian, bytes, offsetInFile); }
};

struct StoredVariable {
    std::string name;
    StoredArray values;
    bool isColumnMajor = false;
    /// If it is set, `values` has only the shape, and the question "values" with this argument gives the rest.
    std::optional<std::string> ticket = {};
    VariableDescription description = {}; ///< Its axes are in the order of `values`.

    void serialize(auto& archive) { archive(name, values, isColumnMajor, ticket, description); }
};

struct StoredTexts {
    std::string name;
    std::vector<std::string> texts;

    void serialize(auto& archive) { archive(name, texts); }
};

/// As CompressedRows, and not yet checked. The arrays have its types, in this machine's byte order.
struct StoredSparse {
    std::size_t width = 0;
    bool isByRows = true;
    StoredArray starts, indices, values;

    void serialize(auto& archive) { archive(width, isByRows, starts, indices, values); }
};

/// A matrix, with what is known of its rows and of its columns. The first texts of each are the ids.
struct StoredMatrix {
    std::variant<StoredArray, StoredSparse> values;
    std::vector<StoredTexts> rows, columns;
    bool isTransposed = false; ///< The file has a line of values for each of the columns.

    void serialize(auto& archive) { archive(values, rows, columns, isTransposed); }
};

} // namespace spectau::io
