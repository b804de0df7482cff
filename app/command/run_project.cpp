#include "command/run_project.h"

#include "analyses/clock/verdict.h"
#include "base/text.h"
#include "command/printing.h"
#include "io/writers.h"
#include "pipeline/export/result_files.h"
#include "project/repeat.h"

#include <ostream>
#include <set>

namespace spectau::command {
namespace {

namespace fs = std::filesystem;

class ProjectRun {
public:
    ProjectRun(const Request& request, const Environment& environment)
        : m_request(request), m_environment(environment),
          m_project(project::open(request.source.path, environment.cancel)), m_line(environment.errors),
          m_repeater(parsed<device::DeviceOptions>(request.deviceOptions),
                     controlOf(environment, m_line, request.allowsPrograms))
    {
    }

    ExitStatus run()
    {
        if (std::ranges::all_of(m_project.datasets, [](const auto& dataset) { return dataset.results.empty(); }))
            throw InputError("the project has no result to compute again").within(m_request.source.path.string());
        bool hasVerdict = false;
        for (const project::SavedDataset& dataset : m_project.datasets) {
            std::ranges::copy(dataset.spec.files, std::back_inserter(m_inputs));
            for (const project::SavedResult& result : dataset.results) {
                std::ranges::copy(pipeline::filesReadBy(result.record), std::back_inserter(m_inputs));
                hasVerdict |= clock::VerdictView::of(result.record.result.summary).has_value();
            }
        }
        if (m_request.requiresPass && !hasVerdict)
            refuseUnused("require-pass", "no result of the project has a verdict");
        for (const fs::path& input : m_request.inputs)
            m_inputs.push_back({input});
        if (!m_request.inputs.empty() && !m_request.out.empty())
            io::refuseToReplace(m_inputs, m_request.out / "summary.csv");
        io::refuseToReplace(m_inputs, m_request.report);
        if (m_request.inputs.empty())
            repeatAll({}, m_request.out, m_request.report);

        // Files of one name from several folders must not overwrite each other's results.
        std::set<std::string> taken{"summary.csv", ""};
        for (const fs::path& input : m_request.inputs) {
            const std::string own = (fs::absolute(input) / "").lexically_normal().parent_path().filename().string();
            std::string name = own;
            for (int copy = 2; !taken.insert(name).second; ++copy)
                name = fmt::format("{}-{}", own, copy);
            const fs::path folder = m_request.out / name;
            repeatAll(input, folder, m_request.report.empty() ? fs::path() : folder / m_request.report.filename());
        }

        if (!isFirstRank())
            return m_status;
        if (!m_request.inputs.empty() && !m_request.out.empty())
            system::writeFile(m_request.out / "summary.csv", io::csvOf(m_summary.table().table));
        if (m_request.json)
            m_environment.out << "[\n" << joined(m_texts, ",\n") << "]\n";
        else if (!m_request.inputs.empty())
            printTable(m_summary.table(), m_environment.out);
        return m_status;
    }

private:
    void repeatAll(const fs::path& input, const fs::path& folder, const fs::path& report)
    {
        project::Project repeated{.notes = m_project.notes, .overrides = m_project.overrides};
        if (!m_request.sections.empty())
            project::setSections(repeated.overrides, m_request.sections);
        std::size_t number = 0;
        for (const project::SavedDataset& dataset : m_project.datasets) {
            project::SavedDataset again{dataset.spec};
            again.spec.name = input.empty() ? dataset.spec.name : input.filename().string();
            for (const project::SavedResult& saved : dataset.results)
                if (auto result = attempt(saved, input, ++number, folder); result && !report.empty())
                    again.results.push_back(std::move(*result));
            if (!again.results.empty())
                repeated.datasets.push_back(std::move(again));
        }
        if (!isFirstRank())
            return;
        // An earlier run may have had more results.
        if (!m_request.out.empty())
            pipeline::removeNumberedResults(folder, number + 1, m_inputs);
        if (std::error_code ignored; !repeated.datasets.empty())
            m_environment.figures.report(repeated, report);
        else if (!input.empty() && !io::holdsPath(m_inputs, report))
            fs::remove(report, ignored);
    }

    /// Removes what an earlier run has left of a result that this one does not have.
    void clear(const fs::path& folder) const
    {
        pipeline::removeResult(folder, m_inputs);
        if (std::error_code ignored; fs::is_directory(folder, ignored))
            fs::remove(folder, ignored); // Only if nothing else is in it.
    }

    std::optional<project::SavedResult> attempt(const project::SavedResult& saved, const fs::path& input,
                                                std::size_t number, const fs::path& parent)
    {
        try {
            project::SavedResult result{m_repeater.repeat(saved.record, input), saved.metadata};
            m_line.erase();
            if (!input.empty())
                result.metadata.notes.clear(); // They were about other data.
            device::Ranks::world().waitForAll();
            if (isFirstRank())
                write(result, number, parent / std::to_string(number), input.empty());
            m_summary.add(input.string(), number, "ok", result.record.result.summary);
            if (m_status == ExitStatus::Done)
                m_status = statusOf(result.record.result, m_request);
            return result;
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception&) {
            const Error error = currentError();
            if ((error.status() == ExitStatus::NoDevice && input.empty()) || device::Ranks::world().count() > 1)
                throw;
            m_line.erase();
            m_environment.errors << "spectau-cli: result " << number << ": " << printable(error.what()) << '\n';
            m_summary.add(input.string(), number, error.what());
            m_status = ExitStatus::BadData;
            if (!m_request.out.empty())
                clear(parent / std::to_string(number));
            return std::nullopt;
        }
    }

    void writeFiles(const project::SavedResult& result, std::size_t number, const fs::path& folder) const
    {
        std::vector<std::string> figures;
        for (const fs::path& figure : {m_request.plot, m_request.sheet})
            if (!figure.empty())
                figures.push_back(figure.filename().string());
        for (const std::vector<std::string>& names : {pipeline::fileNamesOf(result.record.result), figures})
            for (const std::string& name : names)
                io::refuseToReplace(m_inputs, folder / name);
        pipeline::writeResult(result.record, folder, m_inputs, {number, figures});
        // What an earlier command has written straight into --out would pass for a result of this one.
        pipeline::removeResult(m_request.out, m_inputs);
        if (!m_request.inputs.empty())
            pipeline::removeNumberedResults(m_request.out, 1, m_inputs);
        if (!m_request.plot.empty())
            m_environment.figures.plot(result, folder / m_request.plot.filename(), m_request.plotWidth,
                                       m_request.style);
        if (!m_request.sheet.empty())
            m_environment.figures.sheet(result, folder / m_request.sheet.filename());
    }

    void write(project::SavedResult& result, std::size_t number, const fs::path& folder, bool prints)
    {
        pipeline::AnalysisRecord& record = result.record;
        m_request.addFieldsTo(result.metadata);
        if (!m_request.out.empty())
            writeFiles(result, number, folder);
        if (m_request.json) {
            m_texts.push_back(pipeline::jsonOf(record));
        } else if (prints) {
            m_environment.out << (number > 1 ? "\n" : "") << "Result " << number << ": " << record.recipe.analysis
                              << " of " << record.recipe.input.name() << '\n';
            printRecord(record, m_environment.out, m_environment.errors);
        }
        if (!m_request.report.empty())
            record.input.summary = summarise(*record.input.data);
    }

    const Request& m_request;
    const Environment& m_environment;
    project::Project m_project;
    io::InputFiles m_inputs; ///< Of all its results.
    ProgressLine m_line;
    project::Repeater m_repeater;
    project::BatchSummary m_summary;
    std::vector<std::string> m_texts;
    ExitStatus m_status = ExitStatus::Done;
};

} // namespace

ExitStatus runProject(const Request& request, const Environment& environment)
{
    return ProjectRun(request, environment).run();
}

} // namespace spectau::command
