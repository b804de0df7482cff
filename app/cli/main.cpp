#include "base/platform/paging.h"
#include "base/platform/system.h"
#include "command/command.h"

int main(int argc, char** argv)
{
    using namespace spectau;
    system::prepareHeap();
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    command::Environment environment = command::Environment::ofProcess();

    // This program links no Qt, so that it starts at once and runs on cluster nodes. For figures it becomes the other.
    environment.beforeFigures = [&] {
        std::vector<std::string> delegated = arguments;
        delegated.emplace(delegated.begin(), command::delegationFlag);
        system::replaceProcess(system::programDirectory() / "spectau", delegated);
    };
    return command::execute(arguments, environment);
}
