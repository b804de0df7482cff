// The parent sends a request, and later perhaps an empty packet for "stop and keep". To cancel, it hangs up. The helper
// sends reports, of which the last is the outcome or a failure.

#include "pipeline/isolation.h"

#include "analyses/common/fault_recovery.h"
#include "base/cancellation.h"
#include "io/helper/helper.h"
#include "io/input_file.h"
#include "pipeline/catalog.h"
#include "pipeline/isolation_wire.h"

#include <thread>

namespace spectau::pipeline {
namespace {

namespace wire = io::wire;

struct IsolatedJob {
    std::string analysis;
    Settings parameters;
    device::DeviceOptions deviceOptions;
    bool refusesUnused = false;
    bool reportsProgress = false;
    Labels ids;
    Edges edges;
    bool isDirected = false;
    std::vector<Annotation> annotations;
    std::string featured;

    void serialize(auto& archive)
    {
        archive(analysis, parameters, deviceOptions, refusesUnused, reportsProgress, ids, edges, isDirected,
                annotations, featured);
    }
};

struct LongJobWarning {
    Message message;

    void serialize(auto& archive) { archive(message); }
};

struct IsolatedOutcome {
    Result result;
    device::DeviceOptions deviceOptions;
    std::vector<std::string> pathsRead;

    void serialize(auto& archive) { archive(result, deviceOptions, pathsRead); }
};

using HelperReport = std::variant<Progress, LongJobWarning, IsolatedOutcome, wire::Failure>;

Result runHere(const Analysis& analysis, const Dataset& data, const Settings& parameters,
               device::DeviceOptions& deviceOptions, const JobControl& control)
{
    return runOnDevices(deviceOptions, analysis.workload(data, parameters), control, [&](Run& job) {
        Result result = analysis.run(data, parameters, job);
        if (analysis.check)
            analysis.check(data, parameters, result);
        return result;
    });
}

/// Passes on the reports and the requests to stop. Nothing if the helper ends without a word.
std::optional<IsolatedOutcome> awaitOutcome(const system::Channel& helper, const JobControl& control)
{
    bool hasAskedToStop = false;
    const auto passOnRequests = [&] {
        throwIfStopped(control.cancel);
        if (control.stopAndKeep.stop_requested() && !std::exchange(hasAskedToStop, true))
            (void)helper.send({});
    };
    while (std::optional<HelperReport> report = wire::unpacked<HelperReport>(helper.receive(passOnRequests))) {
        if (auto* outcome = std::get_if<IsolatedOutcome>(&*report))
            return std::move(*outcome);
        if (const auto* failure = std::get_if<wire::Failure>(&*report))
            failure->raise();
        if (const auto* progress = std::get_if<Progress>(&*report); progress && control.onProgress)
            control.onProgress(*progress);
        if (const auto* warning = std::get_if<LongJobWarning>(&*report); warning && control.onLongJob)
            control.onLongJob(warning->message);
    }
    return std::nullopt;
}

Result runInHelper(const Analysis& analysis, const Graph& graph, const Settings& parameters,
                   device::DeviceOptions& deviceOptions, const JobControl& control)
{
    const Stopwatch watch;
    constexpr std::chrono::milliseconds timeToTidyUp(300);
    const auto helper = io::startHelper(io::analysingRole, control.cancel, timeToTidyUp);
    const bool isSent = helper->channel().send(wire::packed(
        IsolatedJob{analysis.name, parameters, deviceOptions, control.refusesUnused, bool(control.onProgress),
                    graph.ids(), graph.edges(), graph.isDirected(), graph.annotations(), graph.featured()}));
    std::optional<IsolatedOutcome> outcome = isSent ? awaitOutcome(helper->channel(), control) : std::nullopt;
    if (!outcome)
        throw InputError("the program crashed, and nothing else was harmed. Look for a pointer or an index that goes "
                         "out of bounds");
    for (const std::string& path : outcome->pathsRead)
        (void)io::readInput(path);
    deviceOptions = outcome->deviceOptions;
    // Starting the helper and handing the data over count as opening the devices does.
    outcome->result.seconds.compile = watch.seconds() - outcome->result.seconds.compute;
    return std::move(outcome->result);
}

HelperReport outcomeOf(IsolatedJob job, const JobControl& control)
{
    try {
        const io::InputLog log;
        const Dataset data =
            Graph(job.ids, std::move(job.edges), job.isDirected, job.annotations).featuring(job.featured);
        IsolatedOutcome outcome{.deviceOptions = job.deviceOptions};
        outcome.result = runHere(catalog::analysis(job.analysis), data, job.parameters, outcome.deviceOptions, control);
        for (const io::InputFile& file : log.files)
            outcome.pathsRead.push_back(file.path.string());
        return outcome;
    } catch (const std::exception&) {
        return wire::Failure::current();
    }
}

} // namespace

Result runAnalysis(const Analysis& analysis, const Dataset& data, const Settings& parameters,
                   device::DeviceOptions& deviceOptions, const JobControl& control)
{
    if (analysis.needsIsolation && analysis.needsIsolation(parameters) && device::Ranks::world().count() == 1)
        return runInHelper(analysis, std::get<Graph>(data), parameters, deviceOptions, control);
    return runHere(analysis, data, parameters, deviceOptions, control);
}

void serveAnalysis(const system::Channel& parent)
{
    std::optional<IsolatedJob> job = wire::unpacked<IsolatedJob>(parent.receive());
    if (!job)
        return;
    std::stop_source cancel;
    std::stop_source stopAndKeep;
    const std::jthread listener([&] {
        while (parent.receive())
            stopAndKeep.request_stop();
        cancel.request_stop();
    });
    const auto report = [&](const HelperReport& what) { (void)parent.send(wire::packed(what)); };
    JobControl control{.cancel = cancel.get_token(),
                       .stopAndKeep = stopAndKeep.get_token(),
                       .onLongJob = [&](const Message& message) { report(LongJobWarning{message}); },
                       .refusesUnused = job->refusesUnused};
    if (job->reportsProgress)
        control.onProgress = report;
    report(outcomeOf(std::move(*job), control));
}

} // namespace spectau::pipeline
