#include "io/reader.h"

#include "base/text.h"
#include "io/gzip.h"

#include <algorithm>

namespace spectau::io {

Input::Input(std::filesystem::path path, ReadOptions options, std::stop_token stop, std::size_t mostText)
    : m_path(std::move(path)), m_options(std::move(options)), m_stop(std::move(stop)), m_mostText(mostText)
{
    const system::Bytes packed = system::readFile(m_path, m_options.isGrowing);
    files.push_back({m_path, packed.view.size(), {}, packed});
    m_bytes = unpacked(packed, m_stop);
    if (m_options.isGrowing && !contains(m_bytes.view.substr(0, 256), {"\0", 1}))
        m_bytes.view = m_bytes.view.substr(0, m_bytes.view.find_last_of("\r\n") + 1);
    if (m_bytes.view.empty())
        throw InputError("the file is empty");
}

system::Bytes Input::readPartner(const std::filesystem::path& path) const
{
    try {
        const system::Bytes packed = system::readFile(path);
        files.push_back({path, packed.view.size(), {}, packed});
        return unpacked(packed, m_stop);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.filename().string(), error.what());
    }
}

void Input::replaceByTabbedText(std::string text)
{
    m_bytes = system::ownedBytes(std::move(text));
    m_options.separator = ReadOptions::Separator::Tab;
    m_isDecoded = false;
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
        m_text = TextFile::decode(m_bytes, m_stop);
        if (m_text) {
            m_text->skipLines(std::size_t(m_options.skip));
            m_isExcerpt = m_text->shortenTo(m_mostText);
        }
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
    if (std::ranges::count(notices, text, &Notice::text) == 0)
        notices.push_back({std::move(text), std::move(setting)});
}

} // namespace spectau::io
