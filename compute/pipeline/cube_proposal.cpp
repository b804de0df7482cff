#include "pipeline/cube_proposal.h"

#include "base/text.h"
#include "data/groups.h"
#include "data/moments.h"

namespace spectau::pipeline {
namespace {

namespace fs = std::filesystem;

/// The letters of a text, in lower case.
std::string lettersOf(std::string_view text)
{
    std::string letters = toLower(text);
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    return letters;
}

/// One that has the capture's own name in its name goes before a general one. Empty unless there is just one.
fs::path referenceBeside(const fs::path& file, const std::string& shade)
{
    const std::string stem = toLower(file.stem().string());
    const auto isReference = [&](const std::string& name) {
        const std::string letters = lettersOf(name);
        return letters.starts_with(shade) && std::ranges::none_of(name, isDigit) &&
               isOneOf(letters.substr(shade.size()), {"", "ref", "reference", "calibration", "current"});
    };
    std::array<std::vector<fs::path>, 2> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
        std::string name = toLower(entry.path().stem().string());
        if (entry.path().extension() != file.extension() || name == stem)
            continue;
        if (isReference(name))
            found[1].push_back(entry.path());
        else if (const std::size_t at = name.rfind(stem);
                 at != std::string::npos && isReference(name.erase(at, stem.size())))
            found[0].push_back(entry.path());
    }
    const std::vector<fs::path>& best = found[found[0].empty() ? 1 : 0];
    return best.size() == 1 ? best[0].lexically_normal() : fs::path();
}

bool areCameraCounts(const Tensor& tensor)
{
    const std::vector<double> spectrum = tensor.values.row(tensor.values.rows() / 2);
    return tensor.valueKind == ValueKind::Unknown && Moments::of(spectrum).high > 2 &&
           std::ranges::none_of(spectrum, [](double value) { return std::abs(value - std::round(value)) > 0; });
}

void proposeFluorescence(Proposal& proposal, const Tensor& tensor, const Settings& chosen)
{
    const std::vector<std::string>& names = tensor.axes[0].labels;
    std::vector<std::string> blanks;
    std::ranges::copy_if(names, std::back_inserter(blanks), [](const std::string& name) {
        const std::string letters = lettersOf(name);
        return contains(letters, "blank") || isOneOf(letters, {"blk", "milliq", "mq", "nano", "nanopure", "purewater"});
    });
    if (!blanks.empty() && blanks.size() < names.size() && !chosen.contains("blank")) {
        proposal.steps["blank-sample"] = joined(blanks, ",");
        const Phrase sentence =
            blanks.size() == 1
                ? Phrase::format("By its name, {} is the blank. It is subtracted from the other samples.",
                                 inQuotes(blanks[0]))
                : Phrase::format("By their names, {} are blanks. Their mean is subtracted from the other samples.",
                                 listed(blanks));
        proposal.notices.push_back(assumed(sentence, "blank-sample").inBrief("Blank subtracted"));
    }
    proposal.steps.insert({{"rayleigh", "15"}, {"raman", "10"}});
    proposal.notices.push_back(
        assumed("Emission within 15 nm of Rayleigh scatter, and 10 nm of Raman scatter, is left out.", "rayleigh")
            .inBrief("Scatter masked"));
    if (names.size() >= 10)
        proposal.parameters["ntf"]["split-half"] = "true";
}

} // namespace

Settings referencesBeside(const fs::path& file, const Tensor& tensor)
{
    const std::string name = lettersOf(file.stem().string());
    const bool isReference =
        name.starts_with("whiteref") || name.starts_with("darkref") || isOneOf(name, {"white", "dark"});
    if (file.empty() || isReference || !tensor.isImage)
        return {};
    Settings flags;
    for (const std::string shade : {"white", "dark"})
        if (const fs::path reference = referenceBeside(file, shade); !reference.empty())
            flags[shade] = reference.string();
    return flags.contains("white") && areCameraCounts(tensor) ? flags : Settings();
}

Proposal proposalForCube(const Tensor& tensor, const fs::path& file, const Settings& chosen)
{
    const auto axes = chosen.find("axes-are");
    const bool isImage = axes == chosen.end() ? tensor.isImage : axes->second == "image";
    Proposal proposal{.analysis = "ntf", .parameters = {{"ntf", isImage ? Settings{{"model", "nmf"}} : Settings()}}};
    if (!chosen.contains("white") && !chosen.contains("white-pixels"))
        proposal.steps = referencesBeside(file, tensor);
    if (!proposal.steps.empty())
        proposal.notices.push_back(
            assumed("The references that lie beside the capture turn its counts into reflectance.", "white")
                .inBrief("Calibrated"));
    // Named samples are a folder of tables as the instrument wrote them. A tensor in one file has mostly been
    // corrected.
    if (tensor.axes.size() == 3 && tensor.axes[1].name == "Emission" && !tensor.axes[0].labels.empty())
        proposeFluorescence(proposal, tensor, chosen);
    return proposal;
}

Proposal proposalForSpectra(const Table& table)
{
    const std::size_t possible = std::clamp<std::size_t>(std::min(table.rows() - 1, table.columns()), 1, 5);
    Proposal proposal{.analysis = "pca", .parameters = {{"pca", {{"components", std::to_string(possible)}}}}};
    for (const Annotation& annotation : table.rowAnnotations)
        for (const Groups& groups : Groups::among({annotation}))
            proposal.parameters[groups.numbers.empty() ? "classify" : "pls"].emplace("response", groups.title);
    if (proposal.parameters.contains("classify"))
        proposal.parameters.emplace("pls", proposal.parameters["classify"]);
    return proposal;
}

} // namespace spectau::pipeline
