#include "analyses/pca/nipals.h"

#include <numeric>

namespace spectau::pca {

device::Source Nipals::source(bool hasGaps)
{
    return {{"pca/vectors.cl", "pca/pass_*.cl"}, {{"HAS_GAPS", hasGaps}}};
}

Nipals::Nipals(const Matrix& matrix, std::size_t components, device::DeviceGroup& devices)
    : m_columns(matrix.columns), m_pitch(matrix.pitch), m_length(2 * m_pitch + 1 + components),
      m_blocks(
          devices.cutToFit(matrix.rows, [&](const device::DeviceSession& session,
                                            Range rows) { return footprintOf(session, rows.size(), components); })),
      m_programs(m_blocks.build(source(matrix.hasGaps))), m_matrix(matrix.on(m_blocks)),
      m_us(m_blocks.allocateRows<float>(components)), m_vs(m_blocks.allocate<float>(components * m_pitch)),
      m_coefficients(m_blocks.allocate<float>(components)), m_work(m_blocks.make([&](const Block& block) {
          return block.session.allocate<float>(workOf(block.session, block.size()));
      })),
      m_partial(
          m_blocks.make([&](const Block& block) { return block.session.allocate<double>(parts(block) * m_length); })),
      m_sums(m_blocks.allocate<double>(m_length)), m_squaresOfUs(m_blocks.allocate<double>(components)),
      m_quotients(m_blocks.allocate<double>(m_pitch)), m_report(m_blocks.allocate<double>(reportLength))
{
}

std::size_t Nipals::partsOf(const device::DeviceSession& session, std::size_t rows) const
{
    // The GPU shape sums a part's rows in floats, so they must not be many.
    constexpr std::size_t mostRowsInFloats = 1024;
    return std::max(session.parts(rows, std::max<std::size_t>(32, 16384 / m_pitch)),
                    session.hasGpuShape() ? rows / mostRowsInFloats : 0);
}

device::Grid Nipals::gridOf(const Block& block) const
{
    return block.session.groups(parts(block)).doing(8 * double(block.size() * m_pitch));
}

std::size_t Nipals::workOf(const device::DeviceSession& session, std::size_t rows) const
{
    return 2 * (session.hasGpuShape() ? rows : partsOf(session, rows) * m_pitch);
}

device::MemoryFootprint Nipals::footprintOf(const device::DeviceSession& session, std::size_t rows,
                                            std::size_t components) const
{
    const std::size_t floats = rows * (m_pitch + components) + components * (m_pitch + 1) + workOf(session, rows);
    const std::size_t doubles = (partsOf(session, rows) + 1) * m_length + m_pitch + components + reportLength;
    return {floats * sizeof(float) + doubles * sizeof(double), rows * m_pitch * sizeof(float)};
}

Nipals::Residual Nipals::residual()
{
    return subtract(0);
}

void Nipals::setColumnVector(std::span<const double> vector)
{
    std::vector<float> padded(m_pitch);
    std::ranges::copy(vector, padded.begin());
    m_blocks.broadcast<float>(m_vs, padded, m_done * m_pitch);
}

void Nipals::start(std::size_t column)
{
    std::vector<double> unit(m_columns);
    unit[column] = 1;
    setColumnVector(unit);
    for (const device::Buffer<float>& coefficients : m_coefficients)
        coefficients.clear();
    pass();
}

Nipals::Product Nipals::multiply(std::span<const double> vector)
{
    setColumnVector(vector);
    pass();
    std::vector<double> sums = m_sums.front().read();
    const double squares = sums[2 * m_pitch];
    sums.resize(m_columns);
    return {std::move(sums), squares};
}

void Nipals::subtractTimesU(std::span<const double> vector)
{
    setColumnVector(vector);
    (void)subtract(1);
}

void Nipals::pass()
{
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("pass", gridOf(block), m_matrix[block].onlyRead(), block.size(), m_pitch, m_us[block],
                                 m_vs[block], m_done, m_coefficients[block], m_shrinkage.ofRows,
                                 m_shrinkage.leastCoverage, m_work[block], m_length, m_partial[block]);
        block.session.sumParts(m_partial[block], parts(block), m_length, m_sums[block]);
    });
    m_blocks.reduce(m_sums, m_length);
}

void Nipals::nextColumnVector()
{
    // Every block forms v from the same sums, so rounding on unlike devices does not add up.
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("nextColumnVector", block.session.groups(1), m_sums[block], m_vs[block], m_pitch,
                                 m_done, m_squaresOfUs[block], m_coefficients[block], m_quotients[block],
                                 m_shrinkage.ofColumns, m_shrinkage.leastCoverage, m_report[block]);
    });
}

Nipals::Report Nipals::report() const
{
    const std::vector<double> values = m_report.front().read();
    return {values[0], values[1], values[2], values[3], values[4]};
}

std::vector<double> Nipals::rowVector() const
{
    std::vector<double> u;
    for (const Block& block : m_blocks) {
        std::vector<float> part(block.size());
        m_us[block].read(part, m_done * block.size());
        u.insert(u.end(), part.begin(), part.end());
    }
    return u;
}

std::vector<double> Nipals::columnVector() const
{
    std::vector<float> v(m_columns);
    m_vs.front().read(v, m_done * m_pitch);
    return {v.begin(), v.end()};
}

Nipals::Residual Nipals::deflate(double scale)
{
    std::vector<double> squares(1);
    m_sums.front().read(squares, 2 * m_pitch);
    m_blocks.broadcast<double>(m_squaresOfUs, squares, m_done);
    const Residual left = subtract(float(scale));
    ++m_done;
    return left;
}

Nipals::Residual Nipals::subtract(float scale)
{
    m_blocks.forEach([&](const Block& block) {
        m_programs[block].launch("deflate", gridOf(block), m_matrix[block], block.size(), m_pitch, m_us[block],
                                 m_vs[block], m_done, scale, m_partial[block]);
        block.session.sumParts(m_partial[block], parts(block), 2 * m_pitch, m_sums[block]);
    });
    const std::vector<double> sums = m_blocks.total(m_sums, 2 * m_pitch);
    const auto squares = sums.begin() + std::ptrdiff_t(m_pitch);
    return {std::accumulate(squares, sums.end(), 0.0),
            std::size_t(std::max_element(sums.begin(), squares) - sums.begin())};
}

} // namespace spectau::pca
