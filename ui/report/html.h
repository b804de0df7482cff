#pragma once

#include "ui/report/report_content.h"

/// The parts that reports and sheets are made of, in the HTML that both browsers and QTextDocument know. All text from
/// files and users is escaped.
namespace spectau::ui::html {

using Pairs = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] QString escaped(std::string_view text);
[[nodiscard]] QString element(const QString& tag, const QString& content, const QString& attributes = {});

/// Names and values. Short ones stand two to a row.
[[nodiscard]] QString tableOf(const Pairs& pairs);
/// Those that have a value.
[[nodiscard]] QString tableOf(const std::vector<project::Field>& fields);

/// All its rows if it has at most `most`; else its digest, or the top of a ranking, or its first few.
[[nodiscard]] QString tableOf(const ShownTable& shown, std::size_t most, std::optional<Qt::SortOrder> ranking);

[[nodiscard]] QString paragraphsOf(const QString& notes);

/// A message as its reader needs it, who has neither the program nor the files: with no flag, path or remedy.
[[nodiscard]] std::string forReader(const Message& message);

/// The item's messages of one kind, in those words. Those about devices are left out.
[[nodiscard]] std::vector<std::string> messagesOf(const ReportItem& item, Message::Kind kind);

/// The rules of style that both know.
[[nodiscard]] QString style();

} // namespace spectau::ui::html
