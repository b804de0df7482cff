#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace spectau::test {

/// A pseudo-terminal that stands for an instrument on a serial port.
class SerialPort {
public:
    SerialPort() : m_instrument(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC))
    {
        if (grantpt(m_instrument) != 0 || unlockpt(m_instrument) != 0 ||
            ptsname_r(m_instrument, m_path.data(), m_path.size()) != 0)
            throw std::runtime_error("there is no pseudo-terminal");
    }
    SerialPort(const SerialPort&) = delete;
    SerialPort& operator=(const SerialPort&) = delete;
    ~SerialPort() { unplug(); }

    [[nodiscard]] std::string path() const { return m_path.data(); }

    /// Readings of phase with these numbers, as a counter would print them.
    void send(int first, int count) const
    {
        std::string text;
        for (int i = first; i < first + count; ++i)
            text += std::to_string(i * i % 17) + "e-9\r\n";
        if (write(m_instrument, text.data(), text.size()) != ssize_t(text.size()))
            throw std::runtime_error("the pseudo-terminal is full");
    }

    void unplug()
    {
        if (m_instrument >= 0)
            close(m_instrument);
        m_instrument = -1;
    }

private:
    int m_instrument;
    std::array<char, 64> m_path{};
};

} // namespace spectau::test
