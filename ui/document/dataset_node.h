#pragma once

#include "pipeline/proposal.h"
#include "pipeline/questions.h"
#include "project/project.h"
#include "ui/document/ids.h"
#include "ui/document/item_map.h"
#include "ui/figures/presentation.h"

namespace spectau::ui {

/// A dataset in memory, after its steps, and ready to be shown.
struct OpenData {
    pipeline::Loaded loaded;
    pipeline::Steps steps;
    pipeline::Prepared prepared;
    Summary summary; ///< Of the prepared data.
    Messages notices;
    Nouns nouns;
    Presentation presentation;
    pipeline::Proposal proposal; ///< For the data as they were read.
    std::vector<pipeline::Question> questions;

    [[nodiscard]] Kind kind() const { return kindOf(*prepared.data); }
    /// If a step fails, a sentence that names it; else nothing. No analysis runs on such data, and none are exported.
    [[nodiscard]] QString stepFailure() const;
};

struct OpenResult {
    pipeline::AnalysisRecord record; ///< Without the input's values.
    Presentation presentation;
};

struct ResultNode {
    std::shared_ptr<const OpenResult> open;
    project::ResultMetadata metadata = {};

    [[nodiscard]] const pipeline::AnalysisRecord& record() const { return open->record; }
};

/// One of an analysis's own steps has failed. That holds while the data and the steps are these.
struct OwnStepFailure {
    std::weak_ptr<const OpenData> data;
    pipeline::Steps steps;
    pipeline::Prepared::Failure failure;
};

/// The SHA-256 of what each file holds; empty for one that cannot be read.
using Checksums = std::map<std::filesystem::path, std::string>;

/// A dataset in the window, with what has been computed from it. Copies share all that is large.
struct DatasetNode : project::DatasetSpec {
    std::shared_ptr<const OpenData> data = {}; ///< Null until it has been read.
    std::map<ResultId, ResultNode> results = {};
    std::map<std::string, OwnStepFailure> ownStepFailures = {}; ///< By analysis.
    Checksums ownChecksums =
        {}; ///< Of the results' own files, where those have been read since the project was opened.

    /// Takes these data, and an analysis that suits them.
    void adopt(const std::shared_ptr<const OpenData>& opened);

    /// Of one of its results, or with null of its data. That of a graph takes in all the results that fit it.
    [[nodiscard]] Presentation presentationOf(const ResultNode* result) const;

    /// The user's; or else the usual one, with what tells it from other results that have the same.
    [[nodiscard]] QString titleOf(const ResultNode& result) const;
    /// The same for all of them.
    [[nodiscard]] std::map<ResultId, QString> titles() const;

    /// Its image, after the steps. Null for any other data.
    [[nodiscard]] const Tensor* image() const;

    /// The regions that are drawn on that, as ui/figures/cube/regions.h keeps them.
    [[nodiscard]] Settings regions() const;

    /// An analysis's settings, with those regions if it takes any and has no file of labels.
    [[nodiscard]] Settings withRegions(const std::string& name, Settings settings) const;

    /// The steps that the next result of an analysis will have besides the dataset's.
    [[nodiscard]] pipeline::Steps ownStepsOf(const std::string& name) const;
    /// Which of those is known to fail; null if none is.
    [[nodiscard]] const pipeline::Prepared::Failure* ownStepFailureOf(const std::string& name) const;
    /// If a step of the dataset or one of those fails, a sentence that names it; else nothing. It needs data.
    [[nodiscard]] QString stepFailureOf(const std::string& name) const;
    /// Whether an analysis with these settings must wait for the answer to a question on the data. It needs data.
    [[nodiscard]] bool awaitsAnswer(const std::string& name, const Settings& settings) const;

    /// A result's record, on the files where those are now.
    [[nodiscard]] pipeline::AnalysisRecord located(const ResultNode& result) const;
    /// Why a result is not what a run would give now; empty if it is.
    [[nodiscard]] QString whyOutOfDate(const ResultNode& result) const;
    /// Whether the other's data are a table of one of this one's results.
    [[nodiscard]] bool feeds(const DatasetNode& other) const;
    /// Items of the data as a crop counts them.
    [[nodiscard]] std::string cropListOf(const IndexSet& items) const;
    /// Whether with those steps a crop that is left as it is would count among other items than now.
    [[nodiscard]] bool wouldShiftACrop(const pipeline::Steps& others) const;
    /// Whether a result's rows and columns are among those of the data now, so that a selection holds for both.
    [[nodiscard]] bool isLinkedWith(const ResultNode& result) const;
    /// Which of them a linked result has.
    [[nodiscard]] ItemMap itemsOf(const ResultNode& result) const;
    [[nodiscard]] bool hasSameItemsAs(const DatasetNode& other) const;
    /// How many rows, or columns, a selection can be made of.
    [[nodiscard]] std::size_t countOf(Domain domain) const;
    /// The end of the crop step's flag for those.
    [[nodiscard]] std::string flagNounOf(Domain domain) const;
    /// What they are called in their field.
    [[nodiscard]] std::string pluralOf(Domain domain) const { return data->nouns.inText(flagNounOf(domain)); }
};

/// A node, or with `result` one of its results.
struct Item {
    DatasetId node = DatasetId::None;
    ResultId result = ResultId::None;

    auto operator<=>(const Item&) const = default;
};

} // namespace spectau::ui
