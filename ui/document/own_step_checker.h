#pragma once

#include "ui/document/document.h"
#include "ui/document/jobs.h"

namespace spectau::ui {

/// Tries the own steps of each dataset's next analysis whenever they or the data change, and marks one that fails. So
/// it shows its error at once, as a step of the dataset does.
class OwnStepChecker : public QObject {
public:
    OwnStepChecker(Document& document, Jobs& jobs);

private:
    struct Trial {
        std::weak_ptr<const OpenData> data;
        std::string analysis;
        pipeline::Steps steps;
        JobId job = JobId::None;
    };

    void follow();
    void start(DatasetId id, const std::shared_ptr<const DatasetNode>& node);
    void mark(DatasetId id, const std::string& analysis, const OwnStepFailure& found);

    Document& m_document;
    Jobs& m_jobs;
    std::map<DatasetId, Trial> m_trials; ///< The last of each dataset, unless it has failed.
};

} // namespace spectau::ui
