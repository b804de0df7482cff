#include "support/files.h"

#include "base/platform/system.h"
#include "support/registry.h"

#include <QFile>

namespace spectau::test {

std::filesystem::path Scratch::path(const std::string& name) const
{
    return std::filesystem::path(m_folder.path().toStdString()) / name;
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view content) const
{
    system::writeFile(path(name), content);
    return path(name);
}

pipeline::Loaded Scratch::load(const std::string& name, std::string_view content, const Settings& options) const
{
    return pipeline::load({write(name, content), options});
}

QString Scratch::refusal(const std::string& name, std::string_view content, const Settings& options) const
{
    return failureOf([&] { (void)load(name, content, options); });
}

QByteArray contentOf(const std::filesystem::path& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString textOf(const Messages& notices)
{
    QString text;
    for (const Message& notice : notices)
        text += QString::fromStdString(notice.text()) + "\n";
    return text;
}

} // namespace spectau::test
