// libFuzzer's entry. SPECTAU_FUZZ names one of fuzz/targets.h; tests/fuzz/run sets it.

#include "base/platform/system.h"
#include "fuzz/targets.h"

#include <map>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    using namespace spectau;
    static const auto target = std::map<std::string, void (*)(std::string_view)>{
        {"readers", fuzz::readers},
        {"project", fuzz::project},
        {"texts", fuzz::texts}}.at(system::environmentVariable("SPECTAU_FUZZ"));
    // Those are parsed by their libraries, in the helper, where the fuzzer sees nothing.
    const std::string_view bytes(data, size);
    if (bytes.starts_with("\x89HDF") || bytes.starts_with("MATLAB"))
        return -1;
    target(bytes);
    return 0;
}
