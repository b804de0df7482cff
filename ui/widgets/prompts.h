#pragma once

#include "base/message.h"

#include <QStringList>

#include <filesystem>
#include <functional>

class QWidget;

/// The small dialogs. None of them blocks: each calls back when it has been answered, and not if it is cancelled.
/// File dialogs start in the folder last used for their `purpose`.
namespace spectau::ui {

using Paths = std::vector<std::filesystem::path>;

void askForFiles(QWidget* parent, const QString& title, const QString& purpose, const QStringList& filters,
                 bool takesMany, const std::function<void(const Paths&)>& use);

void askForFolder(QWidget* parent, const QString& title, const QString& purpose,
                  const std::function<void(const std::filesystem::path&)>& use);

/// `check` sees each path that the user picks to save to, from this window or its dialogs, and may throw.
void guardSaving(QWidget* window, std::function<void(const std::filesystem::path&)> check);

/// A name with no ending gets that of the chosen filter. What `write` throws is shown as a message.
void askWhereToSave(QWidget* parent, const QString& title, const QString& purpose, const QString& name,
                    const QStringList& filters, const std::function<void(const std::filesystem::path&)>& write);

/// Shows a vertex program that came with a project, and asks whether it may run.
void askToTrust(QWidget* parent, const QString& program, const std::function<void()>& agree);

/// The message is one of the core's, and is put into the window's words.
void complain(QWidget* parent, const QString& heading, const Message& message);
void complain(QWidget* parent, const QString& heading, const QString& text);

} // namespace spectau::ui
