#pragma once

#include "ui/document/datasets.h"
#include "ui/document/recovery.h"

#include <QTimer>

namespace spectau::ui {

/// The document's file: opening and saving it in the background, and a recovery copy while it has unsaved changes.
class ProjectFile : public QObject {
    Q_OBJECT

public:
    ProjectFile(Document& document, Jobs& jobs, Datasets& datasets);
    /// The user has been asked by now, so the recovery copy goes. The jobs must have ended.
    ~ProjectFile() override;

    /// Projects that were opened or saved, the last first.
    [[nodiscard]] static QStringList recent();

    /// Empty until the project has been saved.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] QString title() const;
    /// Whether closing it would lose work.
    [[nodiscard]] bool hasUnsavedWork() const;

    /// These replace what is open, but only once the file has been read whole.
    void open(const std::filesystem::path& path, const std::function<void()>& then = {});
    void recover(const std::shared_ptr<RecoveryFile>& file);
    void startNew();
    /// Whatever the file holds is replaced. `then` is called if it succeeds.
    void save(const std::filesystem::path& path, const std::function<void()>& then = {});
    /// The same to its own file, unless another program has written that since this one read or wrote it.
    void saveInPlace(const std::function<void()>& then = {});

    /// Gives the window's own part of the layout, to be saved.
    void setLayoutSource(std::function<Settings()> source) { m_layoutSource = std::move(source); }

signals:
    /// Another project has been read, and `replace` puts it in the place of this one, which has changed meanwhile.
    void editedWhileOpening(const std::function<void()>& replace);
    /// saveInPlace() has written nothing. `then` is what was to follow the save.
    void changedOnDisk(const std::function<void()>& then);
    /// Just before the project is shown.
    void layoutRead(const spectau::Settings& layout);
    void failed(const QString& heading, const spectau::Message& message);
    void announced(const QString& message);
    void autosaved();

private:
    [[nodiscard]] project::Project snapshot() const;
    void write(const std::filesystem::path& path, bool sparesChanges, const std::function<void()>& then);
    void read(const std::filesystem::path& path, const std::shared_ptr<RecoveryFile>& recovered,
              const std::function<void()>& then);
    /// Or what was asked for before a project was left would turn up in the next one, or replace it.
    void cancelArrivals();
    void adopt(std::vector<DatasetNode> nodes, const project::Project& rest, bool isSaved);
    void setPath(const std::filesystem::path& path);
    void followChanges();
    void autosave();
    void dropRecovery();

    Document& m_document;
    Jobs& m_jobs;
    Datasets& m_datasets;
    std::filesystem::path m_path;
    /// Of that file, as it was last read or written. Only jobs of the saving lane touch it, which run one at a time.
    std::shared_ptr<std::string> m_stamp = std::make_shared<std::string>();
    std::function<Settings()> m_layoutSource;
    std::shared_ptr<RecoveryFile> m_recovery;
    int m_generation = 0; ///< Counts the projects that have been open, so that a late answer reaches only its own.
    int m_autosavedRevision = 0;
    bool m_isAutosaving = false;
    QTimer m_autosave;
};

} // namespace spectau::ui
