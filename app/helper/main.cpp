// spectau-helper runs, for the programs and the library, what can crash or hang: other people's libraries on a user's
// file, and a user's own code. Each process reads or writes one file, or runs one analysis.

#include "base/error.h"
#include "base/platform/paging.h"
#include "helper/reading.h"
#include "helper/writing.h"
#include "io/helper/helper.h"
#include "pipeline/isolation.h"

#include <iostream>

int main(int argc, char** argv)
{
    using namespace spectau;
    system::prepareHeap();
    const std::string_view role = argc == 2 ? argv[1] : "";
    const std::optional<system::Channel> parent = system::joinParent();
    if (!parent || (role != io::readingRole && role != io::writingRole && role != io::analysingRole)) {
        std::cerr << "spectau-helper: this is a part of Spectau, which starts it when it is needed; use spectau-cli\n";
        return int(ExitStatus::Usage);
    }
    system::guardProcess();
    if (!parent->send({std::string(system::version()), {}}))
        return int(ExitStatus::Interrupted);
    if (role == io::readingRole)
        helper::serveReading(*parent);
    else if (role == io::writingRole)
        helper::serveWriting(*parent);
    else
        pipeline::serveAnalysis(*parent);
    return int(ExitStatus::Done);
}
