#pragma once

#include "base/platform/recorder.h"
#include "io/growing_file.h"
#include "pipeline/growth.h"
#include "ui/document/datasets.h"

#include <QTimer>

namespace spectau::ui {

/// Keeps clock records, and their live results, up with files that an instrument is writing. What it reads is no edit,
/// so it is not undone. If a file starts anew, the readings that it had become a dataset of their own.
class Follower : public QObject {
    Q_OBJECT

public:
    Follower(Document& document, Jobs& jobs, Runner& runner, Datasets& datasets);

    void setFollowed(DatasetId node, bool isFollowed);
    /// Copies a pipe or a serial port to a new file, which becomes a dataset that is followed. The copying lasts while
    /// it is. Throws as system::Recorder does.
    void record(const std::filesystem::path& stream, const std::filesystem::path& file,
                std::optional<std::int64_t> baud);
    [[nodiscard]] bool follows(DatasetId node) const { return m_logs.contains(node); }

signals:
    void changed();
    void announced(const QString& message);

private:
    struct Log {
        pipeline::FileWatch watch;
        std::shared_ptr<io::GrowingFile> file;
        std::unique_ptr<system::Recorder> recorder;
        std::set<ResultId> liveResults; ///< As they were at the last poll.
        std::weak_ptr<const OpenData> delivered;
        bool isBeingRead = false;
        bool hasHadResult = false;
        double rest = 0; ///< Seconds to wait, so that a long log does not keep the machine busy.
        Stopwatch sinceReading;
    };
    struct Reading;

    void poll();
    /// Where the user has let a live result stay, a copy of it goes on.
    void renewKept(DatasetId id, Log& log);
    void runFirst(DatasetId id);
    void read(DatasetId id, Log& log);
    void take(DatasetId id, const Reading& reading);
    void keepEarlier(const DatasetNode& node, io::InputFiles files);

    Document& m_document;
    Jobs& m_jobs;
    Runner& m_runner;
    Datasets& m_datasets;
    std::map<DatasetId, Log> m_logs;
    QTimer m_timer;
};

} // namespace spectau::ui
