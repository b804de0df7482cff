#include "ui/document/own_step_checker.h"

#include "ui/document/input_files.h"

namespace spectau::ui {

OwnStepChecker::OwnStepChecker(Document& document, Jobs& jobs) : m_document(document), m_jobs(jobs)
{
    connect(&document, &Document::changed, this, &OwnStepChecker::follow);
}

void OwnStepChecker::follow()
{
    std::erase_if(m_trials, [this](const auto& each) { return !m_document.node(each.first); });
    for (const auto& [id, node] : m_document.nodes()) {
        const Trial& last = m_trials[id];
        const pipeline::Steps steps = node->ownStepsOf(node->analysis);
        const bool isTried = last.data.lock() == node->data && last.analysis == node->analysis && last.steps == steps;
        if (node->data && !steps.empty() && !isTried && node->stepFailureOf(node->analysis).isEmpty())
            start(id, node);
    }
}

void OwnStepChecker::start(DatasetId id, const std::shared_ptr<const DatasetNode>& node)
{
    const pipeline::Steps steps = node->ownStepsOf(node->analysis);
    const auto work = [=, this](const JobControl& control) -> Jobs::Delivery {
        pipeline::Loaded input = node->data->loaded;
        input.data = node->data->prepared.data;
        pipeline::Steps located = steps;
        EmbeddedCopies(*node, EmbeddedCopies::Reach::Results).ofResults().apply(located);
        const auto failure = pipeline::prepareUntilFailure(input, located, {.cancel = control.cancel}).failure;
        if (!failure)
            return {};
        return [=, this] { mark(id, node->analysis, {node->data, steps, *failure}); };
    };
    m_jobs.cancel(m_trials[id].job);
    // A live run starts at the same moment, and must not wait behind this.
    const JobId job = m_jobs.submit({.lane = Jobs::Lane::Loading, .work = work, .node = id});
    m_trials[id] = {node->data, node->analysis, steps, job};
}

void OwnStepChecker::mark(DatasetId id, const std::string& analysis, const OwnStepFailure& found)
{
    m_trials.erase(id);
    m_document.annotate(id, [&](DatasetNode& node) { node.ownStepFailures.insert_or_assign(analysis, found); });
    // A run may have met the same failure, which now has its place on the step.
    if (Status status = m_document.status(id); !status.error.empty()) {
        status.error = {};
        m_document.setStatus(id, status);
    }
}

} // namespace spectau::ui
