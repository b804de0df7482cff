#include "io/reader.h"

#include "base/text.h"
#include "io/gzip.h"

namespace spectau::io {

Input::Input(std::filesystem::path path, ReadOptions options, std::stop_token stop)
    : m_path(std::move(path)), m_options(std::move(options)), m_stop(std::move(stop)),
      m_bytes(unpacked(system::readFile(m_path), m_stop))
{
    if (m_bytes.view.empty())
        throw InputError("the file is empty");
}

std::filesystem::path Input::plainPath() const
{
    return lowered(m_path.extension().string()) == ".gz" ? m_path.parent_path() / m_path.stem() : m_path;
}

bool Input::isPlainFile() const
{
    std::error_code ignored;
    return std::filesystem::file_size(m_path, ignored) == m_bytes.view.size();
}

void Input::throwIfCancelled() const
{
    if (m_stop.stop_requested())
        throw Cancelled();
}

const TextFile* Input::text() const
{
    if (!std::exchange(m_isDecoded, true)) {
        m_text = TextFile::decode(m_bytes);
        m_head = firstLines(m_text ? m_text->view() : "", 200);
    }
    return m_text ? &*m_text : nullptr;
}

const std::vector<std::string_view>& Input::head() const
{
    (void)text();
    return m_head;
}

void Input::notice(std::string text, std::string setting)
{
    notices.push_back({std::move(text), std::move(setting)});
}

} // namespace spectau::io
