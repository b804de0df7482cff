// A library to preload, which makes a CPU driver's devices pass for GPUs with a real card's limits and faults.
//
// SPECTAU_MOCK_GPUS describes the devices in order, as "Big card,units=60;-;Small card,integrated,no-float64", where a
// dash leaves one as it is. The traits after a name are:
//
//   units=N, megabytes=N  its size
//   integrated            it shares the host's memory
//   no-float64            it has none, and its compiler refuses the types
//   no-compiler           its compiler fails on every program
//   no-room               its compiler fails, with no line named, on a program whose text has "needs room"
//   losses=N              so many of its contexts are lost at their tenth launch
//   slowness=N            each group takes N microseconds more
//
// Every new buffer is full of 0xFF bytes, which are NaN and -1, as a card's memory may be. The file SPECTAU_MOCK_LOG
// gets a line for each launch, transfer and buffer made in place: the kernel or the kind, and the groups or the bytes.

#include <CL/cl.h>
#include <dlfcn.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

// NOLINTNEXTLINE(bugprone-macro-parentheses): the replacement is a cast.
#define DRIVER(function) reinterpret_cast<decltype(function)*>(dlsym(RTLD_NEXT, #function))

namespace {

struct Card {
    std::string name;
    std::map<std::string, std::size_t> traits{{"units", 8}, {"megabytes", 4096}};

    [[nodiscard]] std::size_t trait(const std::string& key) const { return traits.contains(key) ? traits.at(key) : 0; }
};

struct OpenCard {
    Card* card = nullptr;
    std::size_t launches = 0;
    bool isLost = false;
};

struct Mock {
    std::recursive_mutex mutex;
    std::istringstream unassigned{variable("SPECTAU_MOCK_GPUS")};
    std::ofstream log{variable("SPECTAU_MOCK_LOG"), std::ios::app};
    std::map<cl_device_id, Card> cards; ///< One that is left alone has the name "-".
    std::map<cl_context, OpenCard> contexts;
    std::set<const void*> pinned;

    static std::string variable(const char* name)
    {
        const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
        return value ? value : "";
    }

    void assign(cl_device_id id)
    {
        if (cards.contains(id))
            return;
        std::string description;
        std::istringstream words(std::getline(unassigned, description, ';') ? description : "-");
        Card& card = cards[id];
        std::getline(words, card.name, ',');
        for (std::string word; std::getline(words, word, ',');) {
            const std::size_t sign = word.find('=');
            card.traits[word.substr(0, sign)] = sign == std::string::npos ? 1 : std::stoul(word.substr(sign + 1));
        }
    }

    Card* cardOf(cl_device_id id)
    {
        const std::scoped_lock lock(mutex);
        const auto found = cards.find(id);
        return found == cards.end() || found->second.name == "-" ? nullptr : &found->second;
    }

    OpenCard& of(cl_context context)
    {
        const std::scoped_lock lock(mutex);
        return contexts[context];
    }

    OpenCard& of(cl_command_queue queue)
    {
        cl_context context = nullptr;
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(void*), static_cast<void*>(&context), nullptr);
        return of(context);
    }

    void note(const OpenCard& open, const std::string& what, std::size_t amount)
    {
        const std::scoped_lock lock(mutex);
        if (open.card)
            log << what << ' ' << amount << '\n' << std::flush;
    }

    void noteTransfer(const OpenCard& open, const std::string& way, const void* values, std::size_t bytes)
    {
        const std::scoped_lock lock(mutex);
        note(open, pinned.contains(values) ? "pinned-" + way : way, bytes);
    }
};

Mock& mock()
{
    static auto* const one = new Mock; // The driver's threads may outlive static destructors.
    return *one;
}

cl_int answer(const void* value, std::size_t size, void* out, std::size_t* sizeOut)
{
    if (out)
        std::memcpy(out, value, size);
    if (sizeOut)
        *sizeOut = size;
    return CL_SUCCESS;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* ids, cl_uint* count)
{
    const cl_int status = DRIVER(clGetDeviceIDs)(platform, type, room, ids, count);
    const std::scoped_lock lock(mock().mutex);
    for (cl_uint i = 0; status == CL_SUCCESS && ids && count && i < std::min(room, *count); ++i)
        mock().assign(ids[i]);
    return status;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void* out, size_t* size)
{
    const auto number = [&](auto value) { return answer(&value, sizeof value, out, size); };
    const auto text = [&](const std::string& value) { return answer(value.c_str(), value.size() + 1, out, size); };
    if (const Card* card = mock().cardOf(id)) {
        if (what == CL_DEVICE_NAME)
            return text(card->name);
        if (what == CL_DEVICE_VENDOR)
            return text("Mock");
        if (what == CL_DEVICE_TYPE)
            return number(cl_device_type{CL_DEVICE_TYPE_GPU});
        if (what == CL_DEVICE_HOST_UNIFIED_MEMORY)
            return number(cl_bool(card->trait("integrated")));
        if (what == CL_DEVICE_MAX_COMPUTE_UNITS)
            return number(cl_uint(card->trait("units")));
        if (what == CL_DEVICE_GLOBAL_MEM_SIZE || what == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
            return number(cl_ulong{card->trait("megabytes")} << (what == CL_DEVICE_GLOBAL_MEM_SIZE ? 20 : 18));
        if (what == CL_DEVICE_EXTENSIONS && card->trait("no-float64") != 0)
            return text("cl_khr_byte_addressable_store");
    }
    return DRIVER(clGetDeviceInfo)(id, what, room, out, size);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* ids,
                           void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* status)
{
    cl_context context = DRIVER(clCreateContext)(properties, count, ids, notify, data, status);
    mock().of(context) = {mock().cardOf(ids[0])};
    return context;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* status)
{
    std::string source;
    for (cl_uint i = 0; i < count; ++i)
        source.append(texts[i], sizes && sizes[i] > 0 ? sizes[i] : std::strlen(texts[i]));
    if (const Card* card = mock().of(context).card) {
        if (card->trait("no-compiler") != 0 ||
            (card->trait("no-room") != 0 && source.find("needs room") != std::string::npos))
            source = "#error The compiler has failed.\n";
        for (const char* width : {"", "2", "3", "4", "8", "16"})
            if (card->trait("no-float64") != 0)
                source.insert(0, std::string("#define double") + width + " thereIsNoFloat64\n");
    }
    const char* whole = source.c_str();
    return DRIVER(clCreateProgramWithSource)(context, 1, &whole, nullptr, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* values, cl_int* status)
{
    const OpenCard& open = mock().of(context);
    if ((flags & CL_MEM_USE_HOST_PTR) != 0)
        mock().note(open, "in-place", bytes);
    if (!open.card || values)
        return DRIVER(clCreateBuffer)(context, flags, bytes, values, status);
    std::vector<unsigned char> poison(bytes, 0xFF);
    return DRIVER(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, bytes, poison.data(), status);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, cl_map_flags flags, size_t offset,
                         size_t bytes, cl_uint count, const cl_event* events, cl_event* event, cl_int* status)
{
    void* mapped = DRIVER(clEnqueueMapBuffer)(queue, buffer, waits, flags, offset, bytes, count, events, event, status);
    const std::scoped_lock lock(mock().mutex);
    mock().pinned.insert(mapped);
    return mapped;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* groupItems, cl_uint count, const cl_event* events,
                              cl_event* event)
{
    if (OpenCard& open = mock().of(queue); open.card) {
        if (++open.launches == 10 && open.card->trait("losses") > 0) {
            --open.card->traits["losses"];
            open.isLost = true;
        }
        if (open.isLost)
            return CL_OUT_OF_RESOURCES; // As NVIDIA's driver has it, which looks like a lack of memory.
        std::size_t groups = 1;
        for (cl_uint i = 0; i < dimensions; ++i)
            groups *= items[i] / (groupItems ? groupItems[i] : 1);
        std::string name(128, '\0');
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        mock().note(open, name.substr(0, name.find('\0')), groups);
        std::this_thread::sleep_for(std::chrono::microseconds(groups * open.card->trait("slowness")));
    }
    return DRIVER(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, groupItems, count, events, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset, size_t bytes,
                           void* values, cl_uint count, const cl_event* events, cl_event* event)
{
    if (mock().of(queue).isLost)
        return CL_OUT_OF_RESOURCES;
    mock().noteTransfer(mock().of(queue), "read", values, bytes);
    return DRIVER(clEnqueueReadBuffer)(queue, buffer, waits, offset, bytes, values, count, events, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset, size_t bytes,
                            const void* values, cl_uint count, const cl_event* events, cl_event* event)
{
    if (mock().of(queue).isLost)
        return CL_OUT_OF_RESOURCES;
    mock().noteTransfer(mock().of(queue), "write", values, bytes);
    return DRIVER(clEnqueueWriteBuffer)(queue, buffer, waits, offset, bytes, values, count, events, event);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
