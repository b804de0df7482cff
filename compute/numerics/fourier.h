#pragma once

#include "base/shared_span.h"

#include <complex>

struct fftw_plan_s;

namespace spectau::numerics {

/// The discrete Fourier transform of real values, in place. Each object is for one thread.
/// FFTW takes milliseconds to plan, so the first few transforms of a short size are Eigen's, which needs no plan.
class Fourier {
public:
    explicit Fourier(std::size_t size);

    /// The smallest size from `least` on that transforms quickly. It is even.
    [[nodiscard]] static std::size_t quickSize(std::size_t least);

    /// Two views of the same memory. The spectrum has size / 2 + 1 terms.
    [[nodiscard]] std::span<double> values() const { return m_memory.first(m_size); }
    [[nodiscard]] std::span<std::complex<double>> spectrum() const;

    /// Transforms these values, followed by zeros.
    void forward(std::span<const double> start);
    void forward();

    /// Back to the values, times their number.
    void backward();

private:
    /// Counts a transform, and returns whether there have been enough to repay a plan.
    [[nodiscard]] bool repaysPlan();

    std::size_t m_size;
    SharedSpan<double> m_memory;
    std::size_t m_transforms = 0;
    std::shared_ptr<fftw_plan_s> m_forward, m_backward;
};

} // namespace spectau::numerics
