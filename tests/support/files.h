#pragma once

#include "pipeline/load.h"

#include <QTemporaryDir>

namespace spectau::test {

/// A folder that is removed with the test.
class Scratch {
public:
    [[nodiscard]] std::filesystem::path path(const std::string& name = {}) const;
    std::filesystem::path write(const std::string& name, std::string_view content) const;

    /// Writes a file and reads it as the product would.
    [[nodiscard]] pipeline::Loaded load(const std::string& name, std::string_view content,
                                        const Settings& options = {}) const;

    /// The status and the message with which that fails.
    [[nodiscard]] QString refusal(const std::string& name, std::string_view content,
                                  const Settings& options = {}) const;

private:
    QTemporaryDir m_folder;
};

[[nodiscard]] QByteArray contentOf(const std::filesystem::path& path);

/// One to a line.
[[nodiscard]] QString textOf(const Messages& notices);

} // namespace spectau::test
