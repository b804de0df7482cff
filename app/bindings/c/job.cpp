#include "base/cancellation.h"
#include "base/text.h"
#include "errors.h"
#include "lists.h"
#include "matrices.h"
#include "pipeline/catalog.h"
#include "pipeline/export/result_files.h"
#include "pipeline/invocation.h"
#include "result.h"

#include <mutex>

using namespace spectau;
using capi::require;

struct spectau_job {
    explicit spectau_job(const char* name) : command(name), options(capi::optionsOf(command)) {}

    std::string command;
    std::vector<Parameter> options;
    Settings settings;
    std::filesystem::path path;
    std::optional<capi::Matrix> matrix;
    capi::Names names;
    spectau_progress progress = nullptr;
    void* user = nullptr;
    capi::Wording wording;

    std::mutex stopMutex;
    std::stop_source stop;
};

namespace {

template <typename Action>
spectau_status statusOf(const spectau_job* job, Action action)
{
    return capi::statusOf(action, job ? job->wording : capi::Wording());
}

Settings pickedBy(const std::vector<Parameter>& parameters, Settings settings)
{
    std::erase_if(settings,
                  [&](const auto& each) { return std::ranges::count(parameters, each.first, &Parameter::name) == 0; });
    return settings;
}

pipeline::AnalysisRecord recordOf(spectau_job& job, std::stop_source stop)
{
    if (!job.matrix && job.path.empty())
        throw UsageError("the job has no input").withRemedy("give it a file or an array");
    throwIfStopped(stop.get_token());
    pipeline::Source source{job.matrix ? "the array" : job.path,
                            pickedBy(parametersOf<io::ReadOptions>(), job.settings)};
    const auto load = [&](const std::vector<Kind>& wanted) {
        return job.matrix ? capi::loadedFrom(*job.matrix, job.names, source, wanted, stop.get_token())
                          : pipeline::load(source, wanted, stop.get_token());
    };
    if (job.command == "info") {
        const pipeline::Loaded loaded = load({});
        pipeline::checkReadingOptions(source.options, loaded);
        return pipeline::describeFile(loaded);
    }

    capi::noteUseOfDevices();
    const Analysis& analysis = catalog::analysis(job.command);
    if (job.matrix)
        source.options.merge(Settings(analysis.arrayOptions));
    std::map<const pipeline::Export*, std::string> exports;
    for (const pipeline::Export* each : catalog::exportsOf(analysis))
        if (const auto path = job.settings.find("save-" + each->name); path != job.settings.end())
            (void)io::indexOfType(each->fileTypes, exports[each] = path->second);
    const auto suggested = job.settings.find(pipeline::suggestedFlag().name);
    const std::vector<pipeline::Invocation> chain{
        {.analysis = job.command,
         .parameters = pipeline::withProgramChosen(analysis, pickedBy(analysis.parameters, job.settings)),
         .stepFlags = {pickedBy(catalog::stepParametersFor(analysis), job.settings)},
         .takesProposal = suggested != job.settings.end() && suggested->second == "true",
         .keepsData = !exports.empty()}};
    pipeline::checkChain(source, chain);
    const auto deviceOptions = parsed<device::DeviceOptions>(job.settings);
    JobControl control{.cancel = stop.get_token(), .allowsProgram = [](const std::string&) { return true; }};
    if (job.progress)
        control.onProgress = [&](const Progress& progress) {
            if (job.progress(job.user, progress.fraction.value_or(missingValue), progress.text.c_str()) != 0)
                stop.request_stop();
        };
    const pipeline::Loaded loaded = load(analysis.kinds);
    pipeline::AnalysisRecord record = pipeline::runChain(source, chain, deviceOptions, control, &loaded);
    throwIfStopped(stop.get_token());
    for (const auto& [what, path] : exports) {
        const pipeline::ExportSource made{
            record.prepared, source, record.recipe.steps, {record}, pipeline::filesReadBy(record)};
        std::ranges::move(pipeline::save(*what, made, path, stop.get_token()),
                          std::back_inserter(record.result.warnings));
    }
    return record;
}

} // namespace

spectau_job* spectau_job_new(const char* command)
{
    spectau_job* job = nullptr;
    capi::statusOf([&] {
        require(command, "command");
        job = new spectau_job(command);
    });
    return job;
}

void spectau_job_free(spectau_job* job)
{
    delete job;
}

spectau_status spectau_job_set_option(spectau_job* job, const char* name, const char* value)
{
    return statusOf(job, [&] {
        require(job, "job");
        require(name, "name");
        std::string flag = toLower(name);
        std::ranges::replace(flag, '_', '-');
        const auto option = std::ranges::find(job->options, flag, &Parameter::name);
        // As on the command line, these may be given to every analysis, iterative or not.
        if (option == job->options.end() && isOneOf(flag, {"iterations", "tolerance", "seed"}))
            return;
        if (option == job->options.end())
            throw UsageError("{} has no option {}", job->command, inQuotes(name));
        if (!value) {
            job->settings.erase(flag);
            return;
        }
        const bool isSwitch = option->type == Parameter::Type::Switch;
        const std::string checked =
            option->checked(isSwitch && isOneOf(value, {"0", "1"}) ? (*value == '1' ? "true" : "false") : value);
        job->settings[flag] = checked;
        // Not being directed is being undirected.
        if (!option->opposite.empty())
            job->settings[option->opposite] = checked == "true" ? "false" : "true";
    });
}

spectau_status spectau_job_set_number(spectau_job* job, const char* name, double value)
{
    std::array<char, 32> text{};
    const bool isWhole = std::abs(value) < 0x1p63 && value == std::floor(value);
    if (isWhole)
        fmt::format_to(text.data(), "{}", std::int64_t(value));
    else
        fmt::format_to(text.data(), "{}", value);
    return spectau_job_set_option(job, name, text.data());
}

spectau_status spectau_job_set_file(spectau_job* job, const char* path)
{
    return statusOf(job, [&] {
        require(job, "job");
        require(path, "path");
        job->path = path;
        job->matrix.reset();
    });
}

spectau_status spectau_job_set_array(spectau_job* job, const void* values, spectau_type type, size_t axes,
                                     const size_t* shape, spectau_order order)
{
    return statusOf(job, [&] {
        require(job, "job");
        if (axes == 0)
            throw InputError("the array is a single number");
        require(shape, "shape");
        job->matrix = capi::arrayOver(values, type, {shape, shape + axes}, order);
    });
}

spectau_status spectau_job_set_sparse(spectau_job* job, const void* values, spectau_type type, const void* starts,
                                      const void* indices, spectau_type index_type, const size_t shape[2],
                                      spectau_order order)
{
    return statusOf(job, [&] {
        require(job, "job");
        require(shape, "shape");
        job->matrix = capi::Compressed::over(values, type, starts, indices, index_type, shape, order);
    });
}

spectau_status spectau_job_set_names(spectau_job* job, size_t axis, size_t count, const char* const* names)
{
    return statusOf(job, [&] {
        require(job, "job");
        if (axis > 1)
            throw UsageError("only the axes 0 and 1 can have names");
        if (count > 0)
            require(names, "list of names");
        for (const char* name : std::span(names, count))
            require(name, "name");
        job->names[axis].assign(names, names + count);
    });
}

void spectau_job_set_progress(spectau_job* job, spectau_progress progress, void* user)
{
    if (job) {
        job->progress = progress;
        job->user = user;
    }
}

void spectau_job_set_wording(spectau_job* job, spectau_wording wording, void* user)
{
    if (job)
        job->wording = {wording, user};
}

void spectau_job_cancel(spectau_job* job)
{
    if (job) {
        const std::scoped_lock lock(job->stopMutex);
        job->stop.request_stop();
    }
}

spectau_status spectau_job_run(spectau_job* job, spectau_result** result)
{
    if (result)
        *result = nullptr;
    return statusOf(job, [&] {
        require(job, "job");
        require(result, "place for the result");
        // A request to cancel holds for one run.
        std::stop_source next;
        const auto renew = [&](void*) {
            const std::scoped_lock lock(job->stopMutex);
            job->stop.swap(next);
        };
        const std::unique_ptr<void, decltype(renew)> renewal(job, renew);
        *result = new spectau_result(recordOf(*job, job->stop), job->wording);
    });
}
