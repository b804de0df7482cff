#pragma once

#include "base/parameters.h"

#include <filesystem>

/// Synthetic datasets, made from fixed seeds and written as ordinary files.
namespace spectau::examples {

struct File {
    std::string name;
    std::string content;
};

struct Example {
    std::string title;
    std::string description;
    std::string file; ///< The one to open.
    std::vector<File> (*generate)(const std::string& file);
    std::string analysis; ///< The analysis that shows it best, and its settings.
    Settings parameters;
    bool isFeatured = true; ///< One of each kind of data is on the welcome page. The others serve the manual's walks.
};

[[nodiscard]] const std::vector<Example>& all();

/// Returns the path of the file to open. Throws OutputError.
std::filesystem::path write(const Example& example, const std::filesystem::path& folder);

[[nodiscard]] std::vector<File> farmland(const std::string& file);
[[nodiscard]] std::vector<File> heatShock(const std::string& file);
[[nodiscard]] std::vector<File> proteinNetwork(const std::string& file);
[[nodiscard]] std::vector<File> dolphins(const std::string& file);
[[nodiscard]] std::vector<File> rubidiumClock(const std::string& file);
[[nodiscard]] std::vector<File> boundaryClock(const std::string& file);
[[nodiscard]] std::vector<File> inertialUnit(const std::string& file);
[[nodiscard]] std::vector<File> seedTray(const std::string& file);
[[nodiscard]] std::vector<File> flour(const std::string& file);
[[nodiscard]] std::vector<File> drugExperiment(const std::string& file);
[[nodiscard]] std::vector<File> singleCells(const std::string& file);

} // namespace spectau::examples
