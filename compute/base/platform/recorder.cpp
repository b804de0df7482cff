#include "base/platform/recorder.h"

#include "base/error.h"
#include "base/platform/posix.h"
#include "base/platform/system.h"
#include "base/stopwatch.h"
#include "base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <map>
#include <thread>

namespace spectau::system {
namespace {

speed_t speedOf(std::int64_t baud)
{
    static const std::map<std::int64_t, speed_t> speeds{
        {300, B300},       {1200, B1200},     {2400, B2400},       {4800, B4800},       {9600, B9600},
        {19200, B19200},   {38400, B38400},   {57600, B57600},     {115200, B115200},   {230400, B230400},
        {460800, B460800}, {921600, B921600}, {1000000, B1000000}, {2000000, B2000000}, {3000000, B3000000}};
    if (speeds.contains(baud))
        return speeds.at(baud);
    std::vector<std::string> names;
    names.reserve(speeds.size());
    for (const auto& each : speeds)
        names.push_back(std::to_string(each.first));
    throw UsageError("--baud cannot be {}", baud).withRemedy("give one of {}", joined(names, ", "));
}

/// Eight bits, no parity, and no echo or change of what comes.
void prepareSerialPort(int port, std::optional<std::int64_t> baud)
{
    termios settings{};
    tcgetattr(port, &settings);
    cfmakeraw(&settings);
    settings.c_cflag |= CLOCAL | CREAD;
    if (baud)
        cfsetspeed(&settings, speedOf(*baud));
    if (tcsetattr(port, TCSANOW, &settings) != 0)
        throw InputError("the port cannot be set up: {}", lastError());
}

int openStream(const std::filesystem::path& path)
{
    const int stream = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (stream >= 0)
        return stream;
    const bool isForbidden = errno == EACCES;
    throw InputError("it cannot be opened: {}", lastError())
        .withRemedy("{}", isForbidden ? "a serial port needs you to be in the group dialout" : "check its name")
        .within(path.string());
}

int createRecording(const std::filesystem::path& path)
{
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (file >= 0)
        return file;
    throw OutputError("the readings cannot be kept there: {}", lastError())
        .withRemedy("choose another name")
        .within(path.string());
}

} // namespace

bool isSerialPort(int descriptor)
{
    return isatty(descriptor) != 0 && tcgetsid(descriptor) != getsid(0);
}

bool isStream(const std::filesystem::path& path)
{
    std::error_code ignored;
    return is_fifo(path, ignored) || is_character_file(path, ignored);
}

std::vector<std::filesystem::path> serialPorts()
{
    std::vector<std::filesystem::path> ports;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored))
        if (fitsPattern(entry.path().filename(), "tty[UA][SCM][BMA]*")) // ttyUSB, ttyACM and ttyAMA.
            ports.push_back(entry.path());
    std::ranges::sort(ports);
    return ports;
}

std::string nameForRecording()
{
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 64> name{};
    return {name.data(),
            std::strftime(name.data(), name.size(), "readings-%Y%m%d-%H%M%S.log", localtime_r(&now, &local))};
}

class Recorder::Copier {
public:
    Copier(const std::filesystem::path& stream, std::filesystem::path file, std::optional<std::int64_t> baud)
        : m_stream(openStream(stream)), m_isPort(isSerialPort(m_stream.get())), m_path(std::move(file))
    {
        if (m_isPort)
            prepareSerialPort(m_stream.get(), baud);
        else if (baud)
            throw UsageError("--baud is for a serial port, and this is a pipe").withRemedy("leave it out");
        std::error_code error;
        m_mayGetWriter = is_fifo(canonical(stream, error), error);
        m_file.emplace(createRecording(m_path));
        m_thread = std::jthread([this](const std::stop_token& stop) {
            copy(stop);
            (void)keep({}, true);
            fdatasync(m_file->get());
            hasEnded = true;
        });
    }

    Copier(const Copier&) = delete;
    Copier& operator=(const Copier&) = delete;

    ~Copier()
    {
        m_thread = {};
        if (m_copied == 0)
            unlink(m_path.c_str());
    }

    std::atomic<bool> hasEnded = false;
    Message failure;

private:
    [[nodiscard]] bool waitForInput(int milliseconds) const
    {
        pollfd wanted{m_stream.get(), POLLIN, 0};
        return poll(&wanted, 1, milliseconds) > 0;
    }

    /// Bytes that come as soon as a port is open are probably the end of a line, and that may look like a number.
    [[nodiscard]] bool joinsWithinLine() const
    {
        int waiting = 0;
        return m_isPort && ioctl(m_stream.get(), FIONREAD, &waiting) == 0 && waiting == 0 && waitForInput(25);
    }

    /// An adapter may also hold the end of a line back. So a port's first line waits for the second, and is suspect if
    /// it is a number that is much shorter. Returns what can be written now.
    std::string released(std::string_view bytes, bool isLast)
    {
        m_held += bytes;
        if (!m_isFirstLineSettled) {
            const std::size_t first = m_held.find_first_of("\r\n");
            const std::size_t next = m_held.find_first_not_of("\r\n", first);
            const std::size_t second = m_held.find_first_of("\r\n", next);
            if (second == std::string::npos && !isLast && m_held.size() < 4096)
                return {};
            const bool isStub = second != std::string::npos && 4 * first < 3 * (second - next) &&
                                m_held.find_first_not_of("0123456789+-.,eE \t") >= first;
            if (!m_held.empty() && (isStub || m_hasJoinedWithinLine))
                m_held.insert(0, "# The first line may be cut short: ");
            m_isFirstLineSettled = true;
        }
        return std::exchange(m_held, {});
    }

    [[nodiscard]] bool keep(std::string_view bytes, bool isLast = false)
    {
        const bool isKept = writeAll(m_file->get(), released(bytes, isLast));
        if (!isKept)
            failure = Message{"the readings cannot be written: " + lastError()}.within(m_path.string());
        return isKept;
    }

    void copy(const std::stop_token& stop)
    {
        m_hasJoinedWithinLine = joinsWithinLine();
        m_isFirstLineSettled = !m_isPort;
        std::array<char, 65536> block{};
        Stopwatch sinceSync;
        for (bool isLast = false; !isLast;) {
            isLast = stop.stop_requested();
            const bool isReady = waitForInput(isLast ? 0 : 50);
            if (!isReady && isatty(m_stream.get()) != 0)
                continue;
            const ssize_t got = read(m_stream.get(), block.data(), block.size());
            // A named pipe also reads as ended while it waits for its writer.
            if (got == 0 && (isReady || m_copied > 0 || !m_mayGetWriter))
                return;
            if (got < 0 && errno != EAGAIN && errno != EINTR) {
                if (errno != EIO) // That is how a port says that it has been unplugged.
                    failure = {"the stream cannot be read: " + lastError()};
                return;
            }
            if (got <= 0)
                continue;
            if (!keep({block.data(), std::size_t(got)}))
                return;
            m_copied += std::size_t(got);
            if (sinceSync.seconds() > 5) {
                fdatasync(m_file->get());
                sinceSync = {};
            }
        }
    }

    std::string m_held;
    bool m_hasJoinedWithinLine = false;
    bool m_isFirstLineSettled = false;
    Descriptor m_stream;
    bool m_isPort;
    bool m_mayGetWriter = false;
    std::filesystem::path m_path;
    std::optional<Descriptor> m_file;
    std::size_t m_copied = 0;
    std::jthread m_thread;
};

Recorder::Recorder(const std::filesystem::path& stream, const std::filesystem::path& file,
                   std::optional<std::int64_t> baud)
{
    if (std::error_code ignored; exists(stream, ignored) && !isStream(stream))
        throw InputError("it is no pipe or serial port").withRemedy("open it, and follow it").within(stream.string());
    m_copier = std::make_unique<Copier>(stream, file, baud);
}

Recorder::~Recorder() = default;

bool Recorder::hasEnded() const
{
    return m_copier->hasEnded;
}

Message Recorder::failure() const
{
    return hasEnded() ? m_copier->failure : Message();
}

} // namespace spectau::system
