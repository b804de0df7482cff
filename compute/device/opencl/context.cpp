#include "device/opencl/context.h"

#include "base/error.h"
#include "base/platform/system.h"
#include "device/opencl/opencl.h"
#include "device/opencl/pocl.h"
#include "device/opencl/program.h"

#include <algorithm>
#include <map>

namespace spectau::device {
namespace {

constexpr std::size_t checksumLength = 16;

/// 64-bit FNV-1a, in hexadecimal.
std::string checksum(std::string_view bytes)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

/// The file is the binary's checksum and then the binary, since some drivers crash on a damaged one.
void storeBinary(cl_program program, const std::filesystem::path& file)
{
    std::size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS || size == 0)
        return;
    std::string binary(size, '\0');
    char* destination = binary.data();
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr) != CL_SUCCESS)
        return;
    try {
        system::writeFile(file, checksum(binary) + binary);
    } catch (const OutputError&) {
        return; // A cache that cannot be written only costs time.
    }
}

std::mutex contextsMutex;

std::map<cl_device_id, std::shared_ptr<Context>>& contexts()
{
    // Never destroyed: at exit a driver may be unloaded before static destructors run.
    static auto* const all = new std::map<cl_device_id, std::shared_ptr<Context>>;
    return *all;
}

} // namespace

Context::Context(Device device, std::filesystem::path cacheFolder)
    : m_device(std::move(device)), m_cacheFolder(std::move(cacheFolder))
{
    cl_int status = CL_SUCCESS;
    m_context = own(clCreateContext(nullptr, 1, &m_device.id, nullptr, nullptr, &status), clReleaseContext);
    check(status, "opening " + m_device.name);
}

std::shared_ptr<Context> Context::of(const Device& device)
{
    const std::scoped_lock lock(contextsMutex);
    std::shared_ptr<Context>& context = contexts()[device.id];
    if (!context) {
        const std::filesystem::path cache = system::cacheDirectory();
        context = std::make_shared<Context>(device, cache.empty() ? cache : cache / "programs");
    }
    return context;
}

bool Context::dropIfLost(const Device& device)
{
    const std::scoped_lock lock(contextsMutex);
    std::shared_ptr<Context>& context = contexts()[device.id];
    if (!context || context->answers())
        return false;
    context = nullptr;
    return true;
}

bool Context::answers() const
{
    const pocl::WorkingSettings settings;
    cl_uint word = 0;
    const auto queue = own(clCreateCommandQueue(handle(), m_device.id, 0, nullptr), clReleaseCommandQueue);
    const auto buffer =
        own(clCreateBuffer(handle(), CL_MEM_READ_WRITE, sizeof word, nullptr, nullptr), clReleaseMemObject);
    return queue && buffer &&
           clEnqueueWriteBuffer(queue.get(), buffer.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr) ==
               CL_SUCCESS &&
           clEnqueueReadBuffer(queue.get(), buffer.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr) ==
               CL_SUCCESS;
}

std::shared_ptr<_cl_program> Context::program(const std::string& source, const std::string& options,
                                              const std::function<void()>& beforeCompiling)
{
    const std::string key = checksum(fmt::format("{}\n{}\n{}\n{}", m_device.name, m_device.driver, options, source));
    const std::scoped_lock lock(m_mutex);
    if (const auto known = std::ranges::find(m_programs, key, &Built::key); known != m_programs.end()) {
        m_programs.splice(m_programs.end(), m_programs, known);
        return known->program;
    }
    const pocl::WorkingSettings settings;
    const std::filesystem::path file = m_cacheFolder / (key + ".bin");
    std::shared_ptr<_cl_program> program = m_cacheFolder.empty() ? nullptr : load(file, options);
    if (!program) {
        pocl::checkCanCompile(m_device);
        if (beforeCompiling)
            beforeCompiling();
        program = compile(source, options);
        if (!m_cacheFolder.empty())
            storeBinary(program.get(), file);
    }
    m_programs.push_back({key, program});
    dropOldPrograms();
    return program;
}

void Context::dropOldPrograms()
{
    for (auto each = m_programs.begin(); each != m_programs.end() && m_programs.size() > programsKept;)
        each = each->program.use_count() == 1 ? m_programs.erase(each) : std::next(each);
}

std::shared_ptr<_cl_program> Context::load(const std::filesystem::path& file, const std::string& options) const
{
    system::Bytes content;
    try {
        content = system::readFile(file);
    } catch (const InputError&) {
        return nullptr;
    }
    if (content.view.size() <= checksumLength ||
        !content.view.starts_with(checksum(content.view.substr(checksumLength))))
        return nullptr;
    const std::size_t size = content.view.size() - checksumLength;
    const auto* binary = reinterpret_cast<const unsigned char*>(content.view.data() + checksumLength);
    cl_int status = CL_SUCCESS;
    auto program =
        own(clCreateProgramWithBinary(handle(), 1, &m_device.id, &size, &binary, nullptr, &status), clReleaseProgram);
    if (status == CL_SUCCESS)
        status = clBuildProgram(program.get(), 0, nullptr, options.c_str(), nullptr, nullptr);
    return status == CL_SUCCESS ? program : nullptr;
}

std::shared_ptr<_cl_program> Context::compile(const std::string& source, const std::string& options) const
{
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    auto program = own(clCreateProgramWithSource(handle(), 1, &text, nullptr, &status), clReleaseProgram);
    check(status, "taking a program");
    if (clBuildProgram(program.get(), 0, nullptr, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
        return program;

    std::size_t size = 0;
    clGetProgramBuildInfo(program.get(), m_device.id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(program.get(), m_device.id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    throw BuildError(m_device.name, withSourceLines(log.substr(0, log.find('\0')), source));
}

} // namespace spectau::device
