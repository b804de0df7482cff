#pragma once

#include "project/relocation.h"
#include "ui/document/dataset_node.h"

/// What has become of a dataset's files while its project is open. It is found out on a job's thread.
namespace spectau::ui {

/// The copies that stand in for embedded files that have gone, as they would if the project were opened anew.
class EmbeddedCopies {
public:
    /// The files that are about to be read. Each takes in those before it.
    enum class Reach : std::uint8_t { Results, Steps, Source };

    /// Writes the copies into the cache. Throws OutputError.
    EmbeddedCopies(const DatasetNode& node, Reach reach);

    /// Leads to the copies of what an analysis or its own steps read.
    [[nodiscard]] const project::Relocation& ofResults() const { return m_ofResults; }

    /// These make everything that names such a file name its copy.
    void applyTo(pipeline::Recipe& recipe) const;
    void applyTo(DatasetNode& node) const;

private:
    project::Relocation m_ofDataset;
    project::Relocation m_ofResults;
};

/// Reads the files that the results' own settings name, such as masks and libraries.
[[nodiscard]] Checksums checksumsOfOwnFiles(const DatasetNode& node, const std::stop_token& stop);

} // namespace spectau::ui
