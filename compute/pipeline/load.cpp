#include "pipeline/load.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "data/spectral_table.h"
#include "io/graph/graph_builder.h"
#include "io/guarded.h"
#include "io/refusals.h"
#include "pipeline/catalog.h"
#include "pipeline/cube_proposal.h"

#include <set>

namespace spectau::pipeline {
namespace {

using io::Match;

struct Candidate {
    const io::Reader* reader = nullptr;
    Match match = Match::No;
};

bool allows(const std::vector<Kind>& wanted, Kind kind)
{
    return wanted.empty() || std::ranges::count(wanted, kind) > 0;
}

[[noreturn]] void refuseKind(Kind found, const std::vector<Kind>& wanted, bool isCertain)
{
    std::vector<std::string> phrases;
    std::vector<std::string> commands;
    phrases.reserve(wanted.size());
    for (const Kind kind : wanted)
        phrases.emplace_back(phraseFor(kind));
    for (const Analysis* analysis : catalog::analysesFor(found))
        commands.push_back(analysis->name);
    throw InputError("it {} {}, not {}", isCertain ? "is" : "looks like", phraseFor(found), joined(phrases, " or "))
        .withRemedy("analyse it with {}{}", joined(commands, " or "),
                    isCertain || wanted[0] == Kind::Cube ? ""
                    : wanted[0] == Kind::Graph           ? ", or name the ends with --edge-columns"
                                                         : ", or insist with --kind");
}

struct ChosenReader {
    const io::Reader* reader = nullptr;
    bool isOnlyForWantedKind = false;
};

ChosenReader chooseReader(io::Input& input)
{
    const std::vector<Kind>& wanted = input.wantedKinds;
    Candidate best;
    Candidate bestWanted;
    for (const io::Reader& reader : catalog::readers()) {
        const Candidate candidate{&reader, reader.match(input)};
        if (candidate.match > best.match)
            best = candidate;
        if (std::ranges::any_of(reader.kinds, [&](Kind kind) { return allows(wanted, kind); }) &&
            candidate.match >= bestWanted.match && (candidate.match > bestWanted.match || candidate.match == Match::No))
            bestWanted = candidate; // Where none matches, the last listed is the most general.
        if (bestWanted.match == Match::Certain)
            return {bestWanted.reader, bestWanted.reader != best.reader};
    }
    if (best.match != Match::Certain)
        io::refuseKnownFormats(input);
    if (!input.text() && !best.reader)
        io::refuseUnknownBytes(input);
    if (input.head().empty() && !best.reader)
        throw InputError("it holds no data, only blank lines");

    // --kind is obeyed as far as the text allows. The kind that an analysis implies yields to strong signs of another.
    const bool insists = input.options().kind && input.text() && wanted[0] != Kind::Cube;
    if (best.match > bestWanted.match && !insists) {
        if (best.match == Match::Certain || bestWanted.match == Match::No)
            refuseKind(best.reader->kinds[0], wanted, best.match == Match::Certain);
        input.notice(Phrase::format("The file looks like {}, but is read as {}.", phraseFor(best.reader->kinds[0]),
                                    phraseFor(bestWanted.reader->kinds[0])),
                     "kind");
    }
    if (wanted.empty() && best.match == Match::Possible)
        input.assumptions.push_back(assumed(Phrase::format("It is not plain what the file holds, so it is read as {}.",
                                                           phraseFor(best.reader->kinds[0])),
                                            "kind")
                                        .inBrief(capitalised(phraseFor(best.reader->kinds[0]))));
    if (bestWanted.match == Match::No && (wanted.empty() || wanted == std::vector{Kind::Cube}))
        throw InputError("it is text, but no table, edge list or clock log: its first line is {}",
                         inQuotes(input.head().front()));
    return {bestWanted.reader, bestWanted.reader != best.reader};
}

/// A folder that is one dataset becomes the file that is read for all, so that a source is always a file.
Source fileIn(Source folder)
{
    std::vector<std::string> known;
    for (const io::Reader& reader : catalog::readers()) {
        if (!reader.folder)
            continue;
        if (const auto file = reader.folder->mainFileIn(folder.path)) {
            for (const auto& [name, value] : reader.folder->options)
                folder.options[name] = value;
            return {*file, folder.options};
        }
        known.push_back(reader.folder->holds);
    }
    io::refuseKnownFolders(folder.path);
    throw InputError("it is a folder, but holds neither {}", joined(known, " nor "))
        .withRemedy("give a file or a folder inside it")
        .within(folder.path.string());
}

bool isOneDataset(const std::filesystem::path& folder)
{
    const auto takesAll = [&](const io::Reader& reader) {
        const std::optional<io::FolderFormat>& format = reader.folder;
        return format && format->mainFileIn(folder) && !(format->holdsMore && format->holdsMore(folder));
    };
    try {
        return std::ranges::any_of(catalog::readers(), takesAll);
    } catch (const InputError&) {
        return true; // Reading it will say which file is damaged.
    }
}

/// What holds for spectra in any format: a table may be one of spectra, and a capture may have references beside it.
void noteSpectra(Dataset& data, const io::Reader& reader, io::Input& input)
{
    if (auto* table = std::get_if<Table>(&data); table && !reader.holdsGenes)
        std::ranges::move(recogniseSpectra(*table), std::back_inserter(input.assumptions));
    const auto* tensor = std::get_if<Tensor>(&data);
    if (Settings references = tensor ? referencesBeside(input.path(), *tensor) : Settings(); !references.empty())
        input.notice(Phrase::format("The values are a camera's counts, and {} lies beside them.",
                                    std::filesystem::path(references["white"]).filename().string()),
                     "white", "For reflectance, give --white and --dark, or --suggested.");
}

Loaded loadFile(const Source& source, std::vector<Kind> wanted, const std::stop_token& stop, std::size_t mostText,
                io::GrowingFile* growing)
{
    const Stopwatch watch;
    const auto options = parsed<io::ReadOptions>(source.options);
    if (options.kind && !allows(wanted, *options.kind))
        throw UsageError("--kind {} does not suit this analysis, which takes {}", nameOf(*options.kind),
                         phraseFor(wanted[0]));
    try {
        io::Input input(source.path, options, stop, mostText, growing);
        input.wantedKinds = options.kind ? std::vector{*options.kind} : std::move(wanted);
        ChosenReader chosen;
        DatasetPtr data;
        io::readGuarded(input, [&] {
            chosen = chooseReader(input);
            input.files.resize(1); // Other readers may have looked at files beside it.
            Dataset read = chosen.reader->read(input);
            noteSpectra(read, *chosen.reader, input);
            if (auto* graph = std::get_if<Graph>(&read))
                io::settleDirection(*graph, input);
            data = std::make_shared<const Dataset>(std::move(read));
        });
        if (const std::string_view line = input.text() ? input.text()->guessedLine() : ""; !line.empty())
            input.assumptions.push_back(
                assumed(Phrase::format("It is not Unicode, and is read as Windows-1252, as in {}.", inQuotes(line)),
                        "encoding", "If that looks wrong, set --encoding.")
                    .inBrief("Windows-1252"));
        if (!allows(input.wantedKinds, kindOf(*data)))
            refuseKind(kindOf(*data), input.wantedKinds, true);
        for (Message& assumption : input.assumptions)
            if (assumption.kind == Message::Kind::Problem)
                assumption.kind = Message::Kind::Assumption;
        return {.source = source,
                .data = data,
                .format = chosen.reader->format,
                .formatTitle = chosen.reader->title,
                .notices = std::move(input.notices),
                .assumptions = std::move(input.assumptions),
                .seconds = watch.seconds(),
                .files = std::move(input.files),
                .offers = std::move(input.offers),
                .roles = std::move(input.roles),
                .isExcerpt = input.isExcerpt(),
                .isText = input.text() != nullptr,
                .isIntervalAssumed = input.isIntervalAssumed,
                .directionEvidence = input.directionEvidence,
                .isKindImposed =
                    chosen.isOnlyForWantedKind ||
                    (!input.wantedKinds.empty() && chosen.reader->kinds.size() > 1 && kindOf(*data) != Kind::Cube)};
    } catch (const InputError& error) {
        throw error.within(source.path.string());
    } catch (const std::bad_alloc&) {
        throw InputError("there is not enough memory to read it")
            .withRemedy("close other programs, or use a part of it")
            .within(source.path.string());
    }
}

} // namespace

Settings Loaded::traits() const
{
    Settings all{
        {"kind", std::string(nameOf(kindOf(*data)))}, {"format", format}, {"content", isText ? "text" : "binary"}};
    for (const io::Reader& reader : catalog::readers())
        for (const std::string& option : reader.options)
            if (const auto trait = all.emplace("format-takes-" + option, "false").first; reader.format == format)
                trait->second = "true";
    return all;
}

Loaded load(const Source& source, std::vector<Kind> wanted, const std::stop_token& stop, std::size_t mostText)
{
    std::error_code ignored;
    return loadFile(is_directory(source.path, ignored) ? fileIn(source) : source, std::move(wanted), stop, mostText,
                    nullptr);
}

Loaded loadGrowing(Source source, io::GrowingFile& file, const std::stop_token& stop)
{
    source.options["growing"] = "true";
    if (std::exchange(file.options, source.options) != source.options)
        file.parsed = {};
    return loadFile(source, {Kind::Clock}, stop, SIZE_MAX, &file);
}

std::vector<std::filesystem::path> filesAmong(const std::vector<std::filesystem::path>& paths)
{
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        std::set<fs::path> inside;
        for (const fs::directory_entry& child : fs::directory_iterator(path, ignored))
            if (child.is_regular_file(ignored) && !child.path().filename().string().starts_with('.'))
                inside.insert(child.path());
        if (!inside.empty() && isOneDataset(path))
            inside.clear();
        files.insert(files.end(), inside.begin(), inside.end());
        if (inside.empty())
            files.push_back(path);
    }
    std::set<fs::path> partners;
    for (const fs::path& file : files)
        for (const io::Reader& reader : catalog::readers())
            if (reader.partnersOf)
                std::ranges::copy(reader.partnersOf(file), std::inserter(partners, partners.end()));
    std::erase_if(files, [&](const fs::path& file) { return partners.contains(file); });
    return files;
}

} // namespace spectau::pipeline
