#pragma once

#include "examples/examples.h"
#include "ui/document/document.h"
#include "ui/jobs/jobs.h"

namespace spectau::ui {

/// What the user can ask for: it starts the jobs, and puts their answers into the document.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(QObject* parent = nullptr);

    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] Jobs& jobs() { return m_jobs; }

    /// Takes files and folders. A header and its data file are opened once. Returns at once.
    void open(const std::vector<std::filesystem::path>& paths);
    void openExample(const examples::Example& example);

    /// Reads an entry's file again with other options. If that fails, the entry keeps its data.
    void reread(int entry, const Settings& options);

    /// `settings` holds the analysis's parameters and the steps'. The result is shown when it is ready, unless the user
    /// has turned to another file.
    void run(int entry, const std::string& analysis, const Settings& settings);

    /// Cancels the jobs of an entry that is removed.
    void remove(Item item);

    /// A value for --device.
    void setDevice(const std::string& choice) { m_team["device"] = choice; }

signals:
    void devicesFound(const spectau::device::Inventory& inventory);

private:
    struct Reading {
        catalog::Source source;
        bool takesProposals = false;
        std::function<void()> before = {};         ///< Called first, on the job's thread.
        std::function<void(const OpenData&)> then; ///< Called with the data, once they are in the document.
    };

    void openFile(const std::filesystem::path& path, bool show);
    void read(int entry, const Reading& reading);
    int submitFor(int entry, Jobs::Job job);

    Settings m_team;
    Document m_document;
    std::multimap<int, int> m_jobsOfEntries;
    std::map<int, int> m_readingJobs;
    Jobs m_jobs;
};

} // namespace spectau::ui
