#include "command/follow.h"

#include "base/platform/recorder.h"
#include "command/printing.h"
#include "io/growing_file.h"
#include "pipeline/growth.h"

#include <ostream>
#include <thread>

namespace spectau::command {
namespace {

/// Null for a plain file. Otherwise the request's source becomes the recording.
std::unique_ptr<system::Recorder> startRecording(Request& request, const Environment& environment)
{
    std::filesystem::path& path = request.source.path;
    if (path == "-")
        path = "/dev/stdin";
    if (!system::isStream(path)) {
        if (std::error_code ignored; !is_regular_file(path, ignored))
            throw InputError("there is no such file to follow")
                .withRemedy("check its name and folder")
                .within(path.string());
        if (request.baud || !request.recording.empty())
            refuseUnused(request.baud ? "baud" : "record-to", "the input is a file already");
        return nullptr;
    }
    const std::filesystem::path file =
        request.recording.empty() ? std::filesystem::path(system::nameForRecording()) : request.recording;
    auto recorder = std::make_unique<system::Recorder>(path, file, request.baud);
    environment.errors << "spectau-cli: the readings are kept in " << printable(file.string()) << '\n' << std::flush;
    path = file;
    return recorder;
}

} // namespace

ExitStatus follow(Request request, const Environment& environment,
                  const std::function<ExitStatus(const Request&, const pipeline::Loaded&)>& update)
{
    const std::unique_ptr<system::Recorder> recorder = startRecording(request, environment);
    request.source.options["growing"] = "true";
    io::GrowingFile file(request.source.path);
    pipeline::FileWatch watch;
    system::Bytes earlier;
    std::string complaint;
    ExitStatus status = ExitStatus::Done;
    const auto hasEnded = [&] { return recorder && recorder->hasEnded(); };
    for (double pause = 0;;) {
        for (const Stopwatch waited; waited.seconds() < pause && !environment.cancel.stop_requested() && !hasEnded();)
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (environment.cancel.stop_requested())
            throw Cancelled();
        const bool isLast = hasEnded();
        const Stopwatch worked;
        // A log that cannot be read may be new, or in the middle of its rotation, so that is told once and waited out.
        try {
            if (watch.hasChanged(file.path()) || (isLast && !complaint.empty())) {
                const pipeline::Loaded loaded = pipeline::loadGrowing(request.source, file, environment.cancel);
                const system::Bytes before = std::exchange(earlier, loaded.files[0].bytes);
                if (!pipeline::continues(before.view, earlier.view))
                    environment.errors
                        << "spectau-cli: the file has started anew; what follows is of its new readings\n";
                status = update(request, loaded);
                environment.out.flush();
                complaint.clear();
            }
        } catch (const InputError& error) {
            if (isLast && recorder->failure().empty())
                throw;
            if (std::exchange(complaint, error.what()) != error.what())
                environment.errors << "spectau-cli: waiting, since " << printable(error.what()) << '\n';
        }
        if (isLast && !recorder->failure().empty())
            throw OutputError(recorder->failure());
        if (isLast)
            return status;
        pause = std::max(0.5, 3 * worked.seconds());
    }
}

} // namespace spectau::command
