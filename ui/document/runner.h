#pragma once

#include "ui/document/document.h"
#include "ui/document/jobs.h"

#include <set>

namespace spectau::ui {

class EmbeddedCopies;

/// A record ready to be shown, without its input's values. It takes the names of the model's parts.
[[nodiscard]] std::shared_ptr<const OpenResult> openedResult(pipeline::AnalysisRecord record,
                                                             const std::optional<ResultNode>& model);

/// Starts analyses, and puts their results into the document.
class Runner : public QObject {
    Q_OBJECT

public:
    struct Options {
        /// It replaces the dataset's live result of this analysis, and is replaced in turn.
        bool isLive = false;
        /// It is shown when it is ready, unless the user has turned to another dataset.
        bool shows = true;
        /// The result whose figure edits and names it takes. By default the one that is shown, or the last like it.
        std::optional<ResultNode> model = {};
        std::function<void(Item)> then = {};
        std::optional<Settings> parameters = {}; ///< In place of those that the node is set up with.
        bool cancelsOthers = true;               ///< The node's live runs that are under way.
    };

    Runner(Document& document, Jobs& jobs);

    /// The analysis that the node is set up for.
    void run(DatasetId node, const Action& action, const Options& options);
    /// Sets an analysis up, with parameters that have been checked, and runs it for a result that stays. If the data
    /// are being changed, it waits for that. With no `ownSteps`, those that the analysis has stay.
    void run(DatasetId node, const std::string& analysis, const Settings& parameters,
             const std::function<void(Item)>& then = {}, const std::optional<pipeline::Steps>& ownSteps = {});

    /// Runs again the quick live results of a graph's other algorithms, since one drawing shows several of them.
    /// Returns whether `shown` is among those.
    bool follow(DatasetId node, const Action& action, const ResultNode* shown);

    /// The user has written this vertex program, chosen it, or agreed to it. That holds until the window closes.
    void trust(const std::string& program) { m_trusted.insert(program); }

    /// Whether that analysis takes so little time that it may follow its parameters.
    [[nodiscard]] bool isQuick(DatasetId node) const;

    void choose(DatasetId node, const std::string& analysis);
    /// They must have been checked. A quick analysis then runs live.
    void setParameters(DatasetId node, const std::string& analysis, const Settings& parameters,
                       const pipeline::Steps& ownSteps);

    /// Runs the analysis that a result gives advice for, with that advice.
    void takeAdvice(Item item);

    /// While a node's file is followed, its live results go on, and a run adds a copy of the moment beside them.
    void setFollowed(DatasetId node, bool isFollowed);

    /// Makes a live result one that stays.
    void keep(Item item);

    /// Names the result's components or clusters. An empty name gives the number back.
    void setNames(Item item, std::vector<std::string> names);

    /// A value for --device.
    void setDevice(const std::string& choice)
    {
        m_deviceOptions.device = choice;
        emit deviceChanged();
    }
    [[nodiscard]] const device::DeviceOptions& deviceOptions() const { return m_deviceOptions; }

signals:
    void deviceChanged();
    /// A run did not start, because its program came with a project. `agree` trusts that, and starts it.
    void consentNeeded(const QString& program, const std::function<void()>& agree);

private:
    void setUp(DatasetId node, const Action& action, const std::string& analysis, const Settings& parameters,
               const pipeline::Steps& ownSteps);
    void add(DatasetId node, const Action& action, const Options& options,
             const std::shared_ptr<const OpenResult>& open, const EmbeddedCopies& copies);

    Document& m_document;
    Jobs& m_jobs;
    device::DeviceOptions m_deviceOptions;
    std::set<std::string> m_trusted;
    std::set<DatasetId> m_followed;
    /// The last run for a result that stays, while it is under way.
    struct Started {
        std::weak_ptr<const void> job;
        std::weak_ptr<const OpenData> data;
        pipeline::Recipe recipe;
        Settings deviceOptions;
    } m_started;
    std::map<DatasetId, std::function<void()>> m_waiting; ///< Runs of nodes whose data are being changed.
};

} // namespace spectau::ui
