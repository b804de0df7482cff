#pragma once

#include "data/direction.h"
#include "io/grid/roles.h"
#include "io/growing_file.h"
#include "io/input_file.h"
#include "io/read_options.h"
#include "io/text/text_file.h"

#include <filesystem>
#include <stop_token>

namespace spectau::io {

struct Grid;

/// An opened file, and what a reader is told and may say about it.
class Input {
public:
    /// Reads and unpacks the file. Throws InputError, without the file's name, if it is missing or empty.
    /// Of a text that is longer than `mostText`, text() gives the first lines only. A file that is being followed
    /// is read through `growing`.
    Input(std::filesystem::path path, ReadOptions options, std::stop_token stop = {}, std::size_t mostText = SIZE_MAX,
          GrowingFile* growing = nullptr);
    /// For data that are in memory already. It has no bytes, and `name` stands for it in messages.
    Input(ReadOptions options, std::filesystem::path name, std::stop_token stop);

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

    /// The path without a last ".gz", ".bz2" or ".xz". Of an archive, it goes on to the member that is read.
    [[nodiscard]] std::filesystem::path plainPath() const;
    /// Whether a library that opens path() would find bytes() there: not so for a gzipped file or a pipe.
    [[nodiscard]] bool isPlainFile() const;
    [[nodiscard]] const system::Bytes& bytes() const { return m_bytes; }
    [[nodiscard]] const ReadOptions& options() const { return m_options; }
    [[nodiscard]] const std::stop_token& stopToken() const { return m_stop; }
    void throwIfCancelled() const;

    /// Reads and unpacks another file that belongs to this one, and lists it. An InputError names it.
    [[nodiscard]] system::Bytes readPartner(const std::filesystem::path& path) const;

    /// The text of such a file, decoded as this one is. Nothing if it is not text.
    [[nodiscard]] std::optional<TextFile> readPartnerText(const std::filesystem::path& path) const;

    [[nodiscard]] bool isExcerpt() const { return m_isExcerpt; }

    /// From now on its bytes are this text, which a reader has made of them, with tabs between the fields.
    void replaceByTabbedText(std::string text);

    /// Without the lines that --skip and --roles leave out. Null if the file is not text. It is decoded on the first
    /// call.
    [[nodiscard]] const TextFile* text() const;

    /// The first lines that are not blank; none if the file is not text.
    [[nodiscard]] const std::vector<std::string_view>& head() const;

    /// The text as a grid, which is scanned on the first call. It has no columns if the file is not text.
    [[nodiscard]] const Grid& grid() const;

    /// Calls `parse` with some lines of text(), which it adds to `state`. Of a file that is being followed, it gets
    /// only those that are new, and `state` starts as it ended last time, unless the `method` has changed since.
    template <typename State, typename Parse>
    void parseOnward(std::string_view lines, const std::string& method, State& state, const Parse& parse) const
    {
        if (!m_growing)
            return parse(lines);
        GrowingFile::Parsed last = std::exchange(m_growing->parsed, {});
        State* earlier = std::any_cast<State>(&last.state);
        const bool goesOn =
            earlier && last.method == method && last.lines.data() == lines.data() && last.lines.size() <= lines.size();
        if (goesOn)
            state = std::move(*earlier);
        parse(lines.substr(goesOn ? last.lines.size() : 0));
        m_growing->parsed = {m_text, lines, method, state};
    }

    /// Adds a message to the notices, unless it is there.
    void tell(Message message);
    /// Tells of a problem. `parameter` names the option that can mend it.
    void notice(Phrase cause, std::string parameter = {}, Phrase remedy = {});

    Messages notices;
    Messages assumptions; ///< Defaults that applied because the file says nothing. They are no cause for a warning.
    std::vector<Kind> wantedKinds; ///< For a format that can hold several kinds; empty if any will do.
    /// The values that the file has for an option. With none, the option would do nothing, and is refused.
    std::map<std::string, std::vector<Choice>> offers;
    Roles roles; ///< Of a grid's columns and rows.
    mutable InputFiles files;
    bool isIntervalAssumed = false;  ///< Neither a clock's file nor an option gives the time between its samples.
    bool isDirectionAssumed = false; ///< Neither a graph's file nor an option says whether it is directed.
    std::optional<DirectionEvidence> directionEvidence; ///< What its edges say then.

private:
    std::filesystem::path m_path;
    std::filesystem::path m_member;
    ReadOptions m_options;
    std::stop_token m_stop;
    std::size_t m_mostText;
    GrowingFile* m_growing = nullptr;
    system::Bytes m_bytes;
    mutable bool m_isDecoded = false;
    mutable bool m_isExcerpt = false;
    mutable std::optional<TextFile> m_text;
    mutable std::vector<std::string_view> m_head;
    mutable std::shared_ptr<const Grid> m_grid;
};

/// How sure a reader is, from the first bytes, that a file is its own.
enum class Match : std::uint8_t { No, Possible, Likely, Certain };

/// A folder that is one dataset.
struct FolderFormat {
    std::string holds; ///< For a message: "one 10x matrix".
    /// The file in it that is read for all; nothing for another folder. Throws InputError if it is such, but damaged.
    std::optional<std::filesystem::path> (*mainFileIn)(const std::filesystem::path& folder);
    Settings options = {}; ///< With which that file is read.
    /// Whether such a folder holds other data too, so that opening all of it means opening its files one by one.
    bool (*holdsMore)(const std::filesystem::path& folder) = nullptr;
};

/// All that the rest of the program knows of a format.
struct Reader {
    std::string format; ///< As `info` reports it.
    std::string title;
    std::vector<Kind> kinds;
    Match (*match)(const Input&);
    Dataset (*read)(Input&); ///< Throws InputError with the place and the cause; the caller adds the file's name.
    std::vector<std::string> endings = {}; ///< Its usual ones, for file dialogs. It is match() that tells a format.
    /// The files beside a file that are read with it, going by names alone. They are not opened by themselves.
    std::vector<std::filesystem::path> (*partnersOf)(const std::filesystem::path&) = nullptr;
    std::optional<FolderFormat> folder = {};
    bool holdsTimeError = false;           ///< Its clocks are steered to a reference, so their time error comes first.
    bool holdsGenes = false;               ///< Its tables are of genes and samples, whatever their shape.
    std::vector<std::string> options = {}; ///< The reading options that it takes, of those that only some formats do.
};

/// The options of every reader of a grid, and some more.
[[nodiscard]] std::vector<std::string> gridOptions(std::vector<std::string> more);

} // namespace spectau::io
