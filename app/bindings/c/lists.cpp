// What the library has: its commands, their options, and the devices.

#include "lists.h"

#include "errors.h"
#include "pipeline/catalog.h"
#include "pipeline/invocation.h"

#include <nlohmann/json.hpp>

namespace spectau::capi {
namespace {

using Json = nlohmann::ordered_json;

Json commandOf(const Analysis& command)
{
    constexpr std::array types{"integer", "real", "text", "switch", "choice", "choices"};
    Json options = Json::array();
    for (const Parameter& option : optionsOf(command.name)) {
        std::vector<std::string> choices(option.choices.size());
        std::ranges::transform(option.choices, choices.begin(), &Choice::name);
        options.push_back({{"name", option.name},
                           {"type", types[std::size_t(option.type)]},
                           {"help", option.help},
                           {"default", option.initial},
                           {"choices", choices}});
    }
    Json kinds = Json::array();
    for (const Kind kind : command.kinds)
        kinds.push_back(std::string(nameOf(kind)));
    return {{"name", command.name},   {"title", command.title}, {"method", command.method},
            {"gives", command.gives}, {"kinds", kinds},         {"options", options}};
}

std::string commandList()
{
    Json all = Json::array({commandOf(
        {.name = "info", .title = "What a file holds", .gives = "The summary has its kind, format and sizes."})});
    for (const Analysis& analysis : catalog::analyses())
        all.push_back(commandOf(analysis));
    return all.dump();
}

std::string deviceList()
{
    noteUseOfDevices();
    Json all = Json::array();
    for (const device::Device& device : device::inventory().devices)
        all.push_back({{"number", device.number},
                       {"name", device.name},
                       {"platform", device.platform},
                       {"is_cpu", device.isCpu},
                       {"usable", true},
                       {"has_float64", device.hasDoubles},
                       {"units", device.units},
                       {"memory", device.memory}});
    return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <std::string (*Make)()>
const char* madeOnce()
{
    const char* text = "[]";
    statusOf([&] {
        static const std::string made = Make();
        text = made.c_str();
    });
    return text;
}

} // namespace

std::vector<Parameter> optionsOf(const std::string& command)
{
    if (command == "info")
        return parametersOf<io::ReadOptions>();
    const Analysis& analysis = catalog::analysis(command);
    std::vector<Parameter> all = analysis.parameters;
    all.push_back(pipeline::suggestedFlag());
    for (const std::vector<Parameter>& more :
         {catalog::stepParametersFor(analysis), parametersOf<io::ReadOptions>(), parametersOf<device::DeviceOptions>()})
        all.insert(all.end(), more.begin(), more.end());
    for (const pipeline::Export* each : catalog::exportsOf(analysis))
        all.push_back({.name = "save-" + each->name,
                       .help = each->help + ": " + io::endingsInWords(each->fileTypes),
                       .isFile = true});
    return all;
}

void noteUseOfDevices()
{
    static const long first = system::processId();
    if (first != system::processId())
        throw DeviceError("OpenCL cannot be used in a process that was forked from one that has used it")
            .withRemedy("start the process anew, as Python's multiprocessing does with 'spawn'");
}

} // namespace spectau::capi

const char* spectau_version(void)
{
    return spectau::system::version().data();
}

const char* spectau_commands(void)
{
    return spectau::capi::madeOnce<spectau::capi::commandList>();
}

const char* spectau_devices(void)
{
    return spectau::capi::madeOnce<spectau::capi::deviceList>();
}
