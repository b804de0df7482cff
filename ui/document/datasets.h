#pragma once

#include "pipeline/examples/examples.h"
#include "ui/document/runner.h"

namespace spectau::ui {

/// Brings datasets into the document, and changes how they are made. All of it returns at once. A change is made only
/// when its data are ready, so a reading that fails costs nothing. A step that fails stays, with its error.
class Datasets : public QObject {
    Q_OBJECT

public:
    Datasets(Document& document, Jobs& jobs, Runner& runner);

    /// Takes files and folders. A header and its data file are opened once.
    void open(const std::vector<std::filesystem::path>& paths);
    void openExample(const examples::Example& example);
    /// With a cold cache, compiles the usual kernels in the background, until the user opens something.
    void prepareKernels();
    /// Cells from a spreadsheet. They have no file, so the project embeds them.
    void paste(const QString& text);
    /// The same for any text, which is made in the background, and read as if it had that file name.
    void openText(const Action& action, const std::string& name, const std::string& file,
                  const std::function<std::string()>& make);
    /// A new dataset from data that have been read already, with steps of its own. Its analysis `runs`, or does if
    /// quick.
    void openPrepared(const Action& action, const project::DatasetSpec& spec, const pipeline::Loaded& loaded,
                      bool runs = false);
    /// One of a result's tables, as the input of further analyses.
    void openTable(Item item, const std::string& table);
    /// The selection, as a dataset of its own.
    void openSelection(DatasetId node);
    /// Opens the files as the result's own was, computes it for each, and shows them compared.
    void applyToFiles(Item item, const std::vector<std::filesystem::path>& paths);

    /// Opens the files with the steps of a result that suit other data, and applies its model to each.
    void applyModel(Item item, const std::vector<std::filesystem::path>& paths);

    /// Reads the nodes that have no data yet, as after opening a project.
    void readSaved(const std::vector<DatasetId>& ids);
    /// Reads a node's file again, with other options.
    void reread(DatasetId node, const Settings& options);
    /// Reads it from where it has been moved to. Other missing files are then sought there too.
    void relocate(DatasetId node, const std::filesystem::path& path);

    void setSteps(DatasetId node, const pipeline::Steps& steps, const QString& label);
    /// Takes the answers to the questions on a node's data, as one edit.
    void answer(DatasetId node, const std::vector<pipeline::Question::Answer>& answers);

    /// Joins a file's table to the vertices of a graph, and shows the graph with it.
    void joinToVertices(DatasetId node, const std::filesystem::path& path);
    /// The same for a table of the project. The graph gets a copy, which the project embeds.
    void joinToVertices(DatasetId node, const std::string& name, const Table& table);

    /// Adds a crop step for the selection, or for all but the selection.
    void cropToSelection(DatasetId node, bool keepsSelected);

signals:
    /// A file that was opened by itself could be more than one kind of data.
    void ambiguous(DatasetId node);
    void announced(const QString& message);

private:
    using Make = std::function<std::shared_ptr<const OpenData>(const JobControl&)>;

    /// What a dataset is to become, and how much must be done anew for that.
    struct Change {
        enum class Extent : std::uint8_t { Steps, SameFile, OtherFile };

        project::DatasetSpec spec;
        Extent extent;
    };

    [[nodiscard]] DatasetId add(const Action& action, project::DatasetSpec spec, bool shows);
    DatasetId openFile(const Action& action, const std::filesystem::path& path, bool isFirst, bool isAlone,
                       const std::filesystem::path& sheet = {});
    void readFirst(DatasetId id, const Make& make, const std::function<void()>& then = {});
    void change(DatasetId id, const Action& action, const Change& wanted, const std::function<void()>& then = {});
    void runAfterChange(DatasetId id, const Action& action, const DatasetNode& before);
    void runIfQuick(DatasetId id, const Action& action);
    void seekMissingIn(const std::filesystem::path& folder, const Action& action);
    [[nodiscard]] static Make remaking(const project::DatasetSpec& spec);
    [[nodiscard]] std::optional<pipeline::StepUse> cropOf(DatasetId id, bool keepsSelected);

    Document& m_document;
    Jobs& m_jobs;
    Runner& m_runner;
    std::map<DatasetId, Make> m_firstReadings; ///< Of nodes that have never had data, to be tried again after an undo.
};

} // namespace spectau::ui
