#include "io/reader.h"

#include "base/cancellation.h"
#include "base/text.h"
#include "io/archives.h"
#include "io/grid/grid.h"

#include <algorithm>

namespace spectau::io {

Input::Input(std::filesystem::path path, ReadOptions options, std::stop_token stop, std::size_t mostText,
             GrowingFile* growing)
    : m_path(std::move(path)), m_options(std::move(options)), m_stop(std::move(stop)), m_mostText(mostText),
      m_growing(growing)
{
    const system::Bytes packed =
        files.emplace_back(growing ? growing->update() : readInput(m_path, m_options.isGrowing)).bytes;
    m_bytes = decompressed(packed, m_stop);
    if (const std::optional<Member> member = dataMemberOf(m_bytes.view, packed.view.size(), m_stop)) {
        m_member = member->name;
        m_bytes = member->bytes;
        assumptions.push_back({Phrase::format("Of the archive, {} is read.", inQuotes(m_member.string()))});
    }
    if (m_options.isGrowing && !contains(m_bytes.view.substr(0, 256), {"\0", 1}))
        m_bytes.view = m_bytes.view.substr(0, m_bytes.view.find_last_of("\r\n") + 1);
    if (m_bytes.view.empty())
        throw InputError("the file is empty");
}

Input::Input(ReadOptions options, std::filesystem::path name, std::stop_token stop)
    : m_path(std::move(name)), m_options(std::move(options)), m_stop(std::move(stop)), m_mostText(SIZE_MAX)
{
}

system::Bytes Input::readPartner(const std::filesystem::path& path) const
{
    try {
        return decompressed(files.emplace_back(readInput(path)).bytes, m_stop);
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

std::optional<TextFile> Input::readPartnerText(const std::filesystem::path& path) const
{
    const system::Bytes partner = readPartner(path);
    try {
        return TextFile::decode(partner, m_stop, m_options.encoding);
    } catch (const InputError& error) {
        throw error.within(path.filename().string());
    }
}

void Input::replaceByTabbedText(std::string text)
{
    m_bytes = system::ownedBytes(std::move(text));
    m_options.separator = ReadOptions::Separator::Tab;
    m_isDecoded = false;
    m_grid.reset();
}

std::filesystem::path Input::plainPath() const
{
    const std::filesystem::path path = m_member.empty() ? m_path : m_path / m_member.filename();
    return isOneOf(path.extension().string(), {".gz", ".bz2", ".xz"}) ? path.parent_path() / path.stem() : path;
}

bool Input::isPlainFile() const
{
    std::error_code ignored;
    return std::filesystem::file_size(m_path, ignored) == m_bytes.view.size();
}

void Input::throwIfCancelled() const
{
    throwIfStopped(m_stop);
}

const TextFile* Input::text() const
{
    if (!std::exchange(m_isDecoded, true)) {
        m_text = TextFile::decode(m_bytes, m_stop, m_options.encoding);
        if (m_text) {
            m_text->refuseLongLines();
            std::vector<std::size_t> leftOut;
            for (const auto& [line, role] : StatedRoles::parse(m_options.roles).lines)
                if (role == Role::LeftOut)
                    leftOut.push_back(line);
            m_text->emptyLines(leftOut);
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

const Grid& Input::grid() const
{
    if (!m_grid)
        m_grid = std::make_shared<const Grid>(text() ? Grid::scan(*text(), m_options) : Grid());
    return *m_grid;
}

void Input::notice(Phrase cause, std::string parameter, Phrase remedy)
{
    tell({std::move(cause), std::move(parameter), std::move(remedy)});
}

void Input::tell(Message message)
{
    if (std::ranges::count(notices, message.text(), &Message::text) == 0)
        notices.push_back(std::move(message));
}

std::vector<std::string> gridOptions(std::vector<std::string> more)
{
    more.insert(more.end(), {"decimal", "missing", "header", "roles"});
    return more;
}

} // namespace spectau::io
