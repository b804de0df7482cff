#pragma once

#include "data/table.h"

#include <filesystem>

namespace spectau::cubes {

/// The tables of a result that has been written to a folder.
class SavedModel {
public:
    /// The folder, or any file in it.
    explicit SavedModel(const std::filesystem::path& path);

    [[nodiscard]] bool has(const std::string& name) const;

    /// Throws InputError if it is not there.
    [[nodiscard]] Table table(const std::string& name) const;

private:
    std::filesystem::path m_folder;
};

} // namespace spectau::cubes
