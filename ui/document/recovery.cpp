#include "ui/document/recovery.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace spectau::ui {
namespace {

QString recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery";
}

} // namespace

RecoveryFile::RecoveryFile(const QString& folder, const QString& name)
    : m_path(folder + "/" + name), m_lock(m_path + ".lock")
{
    QDir().mkpath(folder);
    m_lock.setStaleLockTime(0); // Only the death of its owner frees it, however old it is.
    m_lock.tryLock();
}

RecoveryFile::RecoveryFile(const QString& title)
    : RecoveryFile(recoveryFolder(), QUuid::createUuid().toString(QUuid::Id128).left(12) + "-" +
                                         title.left(50).replace('/', '-') + ".spectau")
{
}

std::vector<std::shared_ptr<RecoveryFile>> RecoveryFile::abandoned()
{
    std::vector<std::shared_ptr<RecoveryFile>> found;
    for (const QString& name : QDir(recoveryFolder()).entryList({"*.spectau"}, QDir::Files, QDir::Time))
        if (std::shared_ptr<RecoveryFile> file(new RecoveryFile(recoveryFolder(), name)); file->m_lock.isLocked())
            found.push_back(std::move(file));
    return found;
}

QString RecoveryFile::title() const
{
    return QFileInfo(m_path).completeBaseName().section('-', 1);
}

QDateTime RecoveryFile::time() const
{
    return QFileInfo(m_path).lastModified();
}

void RecoveryFile::discard() const
{
    QFile::remove(m_path);
}

} // namespace spectau::ui
