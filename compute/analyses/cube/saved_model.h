#pragma once

#include "analyses/common/run.h"

#include <filesystem>

namespace spectau::cube {

/// The tables of a result that has been written to a folder.
class SavedModel {
public:
    /// The folder, or any file in it.
    explicit SavedModel(const std::filesystem::path& path);

    [[nodiscard]] bool has(const std::string& name) const;

    /// Throws InputError if it is not there.
    [[nodiscard]] Table table(const std::string& name) const;

    /// Throws InputError unless the saved result's bands lie where those of `axis` do, within a quarter of a step.
    /// Where only one of them has wavelengths, it warns that the bands are paired by their numbers.
    void requireBandsOf(const TensorAxis& axis, Run& run) const;

private:
    std::filesystem::path m_folder;
};

} // namespace spectau::cube
