#pragma once

#include <QDateTime>
#include <QLockFile>

#include <filesystem>
#include <memory>

namespace spectau::ui {

/// A file for unsaved work, with a lock that marks it as a running window's own. One whose lock has no living owner was
/// left by a crash.
class RecoveryFile {
public:
    /// A new one. Nothing is written yet.
    explicit RecoveryFile(const QString& title);

    /// Those that were left, newest first. They are locked, so no other window offers them too.
    [[nodiscard]] static std::vector<std::shared_ptr<RecoveryFile>> abandoned();

    [[nodiscard]] std::filesystem::path path() const { return m_path.toStdString(); }
    [[nodiscard]] QString title() const;
    [[nodiscard]] QDateTime time() const;
    /// Without this the file stays, to be offered again.
    void discard() const;

private:
    RecoveryFile(const QString& folder, const QString& name);

    QString m_path;
    QLockFile m_lock;
};

} // namespace spectau::ui
