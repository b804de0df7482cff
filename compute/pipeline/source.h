#pragma once

#include "base/parameters.h"

#include <filesystem>

namespace spectau::pipeline {

/// A step in a list.
struct StepUse {
    std::string name;
    Settings settings = {};
    bool isOn = true;
    bool isOwn = false; ///< It belongs to one result, and follows the steps that prepare its dataset for everything.

    bool operator==(const StepUse&) const = default;
};

/// In the order in which they are applied. A step may come more than once.
using Steps = std::vector<StepUse>;

/// An analysis on the way to a dataset: one of its tables is the input of what follows.
struct Stage {
    Steps steps;
    std::string analysis;
    Settings parameters;
    std::string table;

    bool operator==(const Stage&) const = default;
};

/// Where a dataset comes from: a file, how to read it, and any analyses that it then goes through.
struct Source {
    std::filesystem::path path;
    Settings options = {}; ///< Of io::ReadOptions.
    std::vector<Stage> stages = {};

    /// That of the file, or of its folder if it stands for all the like files there.
    [[nodiscard]] std::string name() const
    {
        const bool isFolder = options.contains("stack") && options.at("stack") == "true";
        return (isFolder ? absolute(path).lexically_normal().parent_path() : path).filename().string();
    }

    bool operator==(const Source&) const = default;
};

} // namespace spectau::pipeline
