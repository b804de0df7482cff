#pragma once

#include "analyses/common/run.h"
#include "data/dataset.h"

#include <filesystem>

namespace spectau::cube {

/// The tables of a result that has been written to a folder.
class SavedModel {
public:
    /// What its result.json says. It is empty if there is none.
    struct Index {
        Kind kind = Kind::Cube;
        std::vector<std::pair<std::string, Settings>> steps = {};
        Settings parameters = {};
        Settings texts = {}; ///< The summary's values.

        [[nodiscard]] std::optional<double> number(const std::string& key) const;
    };

    /// The folder, or any file in it.
    explicit SavedModel(const std::filesystem::path& path);

    [[nodiscard]] bool has(const std::string& name) const;

    /// Throws InputError if it is not there, lacks one of the `columns`, or has another number of `rows`.
    [[nodiscard]] Table table(const std::string& name, const std::vector<std::string>& columns = {},
                              std::optional<std::size_t> rows = {}) const;

    /// Throws InputError if it is damaged.
    [[nodiscard]] Index index() const;

    /// Those of its bands. Empty if they have none.
    [[nodiscard]] std::vector<double> wavelengths() const;
    /// Throws InputError unless the saved result's bands lie where those of `axis` do, within a quarter of a step.
    /// Where only one of them has wavelengths, it warns that the bands are paired by their numbers.
    void requireBandsOf(const TensorAxis& axis, Run& run) const;

private:
    std::filesystem::path m_folder;
};

} // namespace spectau::cube
