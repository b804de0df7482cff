#pragma once

#include "ui/document/follower.h"
#include "ui/document/own_step_checker.h"
#include "ui/document/project_file.h"
#include "ui/figures/comparison.h"
#include "ui/report/report_content.h"

namespace spectau::ui {

/// The window without its widgets: the document, and the parts that work on it.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(QObject* parent = nullptr);
    ~Workbench() override { m_jobs.shutDown(); }

    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] Jobs& jobs() { return m_jobs; }
    [[nodiscard]] Runner& runner() { return m_runner; }
    [[nodiscard]] Datasets& datasets() { return m_datasets; }
    [[nodiscard]] ProjectFile& file() { return m_file; }
    [[nodiscard]] Follower& follower() { return m_follower; }

    /// Null until they have been listed.
    [[nodiscard]] const device::Inventory* devices() const { return m_devices; }

    /// The node whose selection holds for all these results, if there is one.
    [[nodiscard]] DatasetId linkedNode(const std::vector<Item>& results) const;
    [[nodiscard]] ItemMap itemsOf(Item result) const;
    /// Its figures are without the edits of comparisons.
    [[nodiscard]] Comparison comparisonOf(const std::vector<Item>& results) const;
    /// On one result, or several compared; with none, on the whole project.
    [[nodiscard]] Report reportOn(const std::vector<Item>& results) const;

signals:
    void devicesFound();

private:
    Document m_document;
    Jobs m_jobs;
    Runner m_runner{m_document, m_jobs};
    OwnStepChecker m_ownStepChecker{m_document, m_jobs};
    Datasets m_datasets{m_document, m_jobs, m_runner};
    ProjectFile m_file{m_document, m_jobs, m_datasets};
    Follower m_follower{m_document, m_jobs, m_runner, m_datasets};
    const device::Inventory* m_devices = nullptr;
};

} // namespace spectau::ui
