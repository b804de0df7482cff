#include "numerics/fourier.h"

#include <fftw3.h>
#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <bit>
#include <mutex>

namespace spectau::numerics {
namespace {

/// FFTW runs plans on any thread, but makes and frees them on one at a time.
std::mutex& planner()
{
    static std::mutex mutex;
    return mutex;
}

/// Plans are estimated, never measured, so a transform gives the same bits in every run.
std::shared_ptr<fftw_plan_s> plan(std::span<double> values, bool forward)
{
    const fftw_iodim64 extent{std::ptrdiff_t(values.size()), 1, 1};
    auto* terms = reinterpret_cast<fftw_complex*>(values.data());
    std::unique_lock lock(planner());
    fftw_plan made = forward ? fftw_plan_guru64_dft_r2c(1, &extent, 0, nullptr, values.data(), terms, FFTW_ESTIMATE)
                             : fftw_plan_guru64_dft_c2r(1, &extent, 0, nullptr, terms, values.data(), FFTW_ESTIMATE);
    lock.unlock();
    return {made, [](fftw_plan old) {
                const std::scoped_lock held(planner());
                fftw_destroy_plan(old);
            }};
}

/// It keeps the roots of unity of each size that it has met.
Eigen::FFT<double>& unplanned()
{
    using Transform = Eigen::FFT<double>;
    thread_local Transform transform({}, Transform::Flag(Transform::HalfSpectrum | Transform::Unscaled));
    return transform;
}

} // namespace

bool Fourier::repaysPlan()
{
    constexpr std::size_t valuesInPlanning = 150'000;
    return m_size != quickSize(m_size) || m_size > valuesInPlanning / 2 || ++m_transforms * m_size > valuesInPlanning;
}

Fourier::Fourier(std::size_t size) : m_size(size), m_memory(SharedSpan<double>::allocate(size + 2)) {}

std::size_t Fourier::quickSize(std::size_t least)
{
    const std::size_t power = std::bit_ceil(std::max<std::size_t>(least, 16));
    return power / 8 * 5 >= least ? power / 8 * 5 : power / 4 * 3 >= least ? power / 4 * 3 : power;
}

std::span<std::complex<double>> Fourier::spectrum() const
{
    return {reinterpret_cast<std::complex<double>*>(m_memory.data()), m_size / 2 + 1};
}

void Fourier::forward(std::span<const double> start)
{
    std::fill(std::copy(start.begin(), start.end(), m_memory.begin()), m_memory.end(), 0.0);
    forward();
}

void Fourier::forward()
{
    if (!repaysPlan()) {
        const std::vector<double> given(values().begin(), values().end());
        return unplanned().fwd(spectrum().data(), given.data(), Eigen::Index(m_size));
    }
    if (!m_forward)
        m_forward = plan(values(), true);
    fftw_execute(m_forward.get());
}

void Fourier::backward()
{
    if (!repaysPlan()) {
        const std::vector<std::complex<double>> given(spectrum().begin(), spectrum().end());
        return unplanned().inv(values().data(), given.data(), Eigen::Index(m_size));
    }
    if (!m_backward)
        m_backward = plan(values(), false);
    fftw_execute(m_backward.get());
}

} // namespace spectau::numerics
