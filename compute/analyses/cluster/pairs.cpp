#include "analyses/cluster/pairs.h"

#include "base/large_arrays.h"
#include "data/gaps.h"
#include "data/moments.h"
#include "device/opencl/blas.h"

namespace spectau::cluster {

using device::Block;

namespace {

/// Takes the row's median from it. Unlike the mean, that leaves most cells their digits in a float when one is huge.
void centreOnMedian(std::span<double> row)
{
    const double median = quantileOfSorted(sortedValues(row), 0.5);
    for (double& value : row)
        value -= median;
}

} // namespace

DistanceInput DistanceInput::of(const Array& values, const Survey& survey, Distance distance, const Run& run)
{
    const Measure measure = !survey.hasGaps                 ? Measure::Complete
                            : distance == Distance::Pearson ? Measure::SharedCorrelation
                                                            : Measure::SharedCells;
    // Centring the variables keeps digits, and changes no distance; but it would change a correlation.
    const bool centres = measure != Measure::SharedCorrelation;
    const double span = centres ? std::ranges::max(survey.spans) : 1;
    const std::size_t dimensions = survey.columns.size();
    const std::vector<double> origins = centres ? originsOf(values, survey) : std::vector<double>(dimensions);
    DistanceInput input{largeVector<float>(survey.rows.size() * dimensions),
                        survey.rows.size(),
                        dimensions,
                        measure,
                        distance,
                        span > 0 ? span : 1};
    forEachKeptRow(values, survey, {0, input.count}, run, [&](std::size_t i, std::span<double> row) {
        if (!centres)
            centreOnMedian(row);
        for (std::size_t j = 0; j < dimensions; ++j)
            input.values[i * dimensions + j] = float((row[j] - origins[j]) / input.unit + zeroOrGap(row[j]));
    });
    return input;
}

device::Source Pairs::source(DistanceInput::Measure measure)
{
    return {{"cluster/pairs.cl", "cluster/near.cl"}, {{"MEASURE", std::size_t(measure)}}};
}

Pairs::Pairs(const DistanceInput& input, Run& run)
    : m_input(input), m_run(run), m_blocks(run.devices().cut(input.count)),
      m_programs(m_blocks.build(source(input.measure))),
      m_points(m_blocks.allocate<float>(roundUp(input.count, 16) * input.dimensions)),
      m_squares(m_blocks.allocate<float>(roundUp(input.count, 16)))
{
    hold(evenlySpaced(input.count));
}

void Pairs::hold(const std::vector<std::uint32_t>& members)
{
    m_count = members.size();
    const std::size_t depth = m_input.dimensions;
    const auto panels = SharedSpan<float>::allocate(padded() * depth);
    std::vector<float> squares(padded());
    Pieces(padded() / 16, 16 * depth).forEach([&](std::size_t, Range range) {
        for (std::size_t panel = range.begin; panel < range.end; ++panel) {
            float* const own = &panels[16 * panel * depth];
            for (std::size_t lane = 0, i = 16 * panel; lane < 16; ++lane, ++i)
                for (std::size_t j = 0; j < depth; ++j)
                    own[16 * j + lane] = i < m_count ? m_input.values[members[i] * depth + j] : 0;
            std::array<double, 16> sums{};
            for (std::size_t j = 0; j < depth; ++j)
                for (std::size_t lane = 0; lane < 16; ++lane)
                    sums[lane] += double(own[16 * j + lane]) * own[16 * j + lane];
            std::ranges::copy(sums, &squares[16 * panel]);
        }
    });
    m_blocks.broadcast<float>(m_points, panels);
    m_blocks.broadcast<float>(m_squares, squares);
}

std::size_t Pairs::batch() const
{
    return std::max(std::size_t(1e9 * m_run.devices().strength()) / (padded() * (m_input.dimensions + 8)),
                    std::size_t{64});
}

Range Pairs::shareOf(const Block& block, Range range) const
{
    return {range.begin + range.size() * block.begin / m_input.count,
            range.begin + range.size() * block.end / m_input.count};
}

std::size_t Pairs::rowsAtOnce(std::size_t bytes) const
{
    const device::DeviceGroup& devices = m_run.devices();
    const std::size_t room =
        std::min<std::size_t>(devices.hasCpuShape() ? 32'000'000 : 128'000'000, devices.room().all / 2);
    return std::min({batch(), m_count, 1 + room / bytes / padded()});
}

device::Grid Pairs::gridFor(const Block& block, std::size_t queries) const
{
    return block.session.groups(block.session.parts(queries, 8))
        .doing(4 * double(queries) * double(padded() * m_input.dimensions));
}

void Pairs::queueRows(const Block& block, Range own, const device::Buffer<float>& out) const
{
    // In few dimensions many pairs are near, and would be taken twice.
    constexpr std::size_t leastForProducts = 24;
    if (m_input.measure == DistanceInput::Measure::Complete && m_input.dimensions >= leastForProducts &&
        !block.session.hasGpuShape())
        return m_programs[block].launch(
            "productRows", block.session.groups(block.session.parts(padded() - own.begin, 96)), m_points[block],
            m_squares[block], padded(), m_input.dimensions, own.begin, own.size(), out);
    m_programs[block].launch("distanceRows", gridFor(block, own.size()), m_points[block], padded(), m_input.dimensions,
                             own.begin, own.size(), out);
}

void Pairs::queueProducts(const Block& block, const device::Buffer<float>& rows, Range own,
                          const device::Buffer<float>& out) const
{
    const std::size_t depth = m_input.dimensions;
    const std::size_t later = m_count - own.begin;
    const device::blas::Matrix all{rows, m_count, depth, depth};
    device::blas::multiply(block.session, all.rowsFrom(own.begin, own.size()), all.rowsFrom(own.begin, later), true,
                           {out, own.size(), later, padded(), own.begin});
    m_programs[block].launch("distancesOfProducts", block.session.over(own.size() * later), m_squares[block], own.begin,
                             own.size(), later, padded(), out);
}

void Pairs::forEachRow(const std::function<void(std::size_t, std::span<const float>)>& visit,
                       const std::function<void(double)>& progress)
{
    const std::size_t most = rowsAtOnce(sizeof(float));
    const device::Buffers<float> out = m_blocks.allocate<float>(most * padded());
    PooledVector<float> rows(most * padded());
    for (std::size_t first = 0; first < m_count; first += most) {
        const Range range{first, std::min(first + most, m_count)};
        m_blocks.forEach([&](const Block& block) { queueRows(block, shareOf(block, range), out[block]); });
        for (const Block& block : m_blocks)
            if (const Range own = shareOf(block, range); own.size() > 0)
                out[block].read(std::span(rows).subspan((own.begin - first) * padded(), own.size() * padded()));
        Pieces(range, m_count - first).forEach([&](std::size_t, Range some) {
            for (std::size_t i = some.begin; i < some.end; ++i)
                visit(i, std::span(rows).subspan((i - first) * padded() + i + 1, m_count - i - 1));
        });
        progress(1 - std::pow(1 - double(range.end) / double(m_count), 2));
    }
}

void Pairs::forEachNear(const std::vector<float>& reach, float mirror,
                        const std::function<void(std::size_t, std::span<const Near>)>& visit,
                        const std::function<void(double)>& progress,
                        const std::function<std::size_t(std::size_t, std::span<Near>)>& sift)
{
    struct Span {
        std::uint32_t start, length;
    };
    const std::size_t most = rowsAtOnce(sizeof(Near));
    const auto out = m_blocks.allocate<float>(most * padded());
    const auto reachThere = m_blocks.allocate<float>(padded());
    const auto spansThere = m_blocks.allocate<Span>(1 + most);
    const auto nearThere = m_blocks.allocate<Near>(most * m_count);
    const device::Buffers<float> forProducts = m_blocks.make([&](const Block& block) {
        const bool multiplies = m_input.measure == DistanceInput::Measure::Complete && m_count == m_input.count &&
                                device::blas::suits(block.session, std::min(most, m_input.dimensions),
                                                    double(m_count) * double(m_input.values.size()));
        const auto buffer = block.session.allocate<float>(multiplies ? m_input.values.size() : 0);
        buffer.write(std::span(m_input.values).first(buffer.size()));
        return buffer;
    });
    for (const device::Buffer<float>& buffer : reachThere)
        buffer.clear();
    const auto near = SharedSpan<Near>::allocate(most * m_count);
    const auto queueDistances = [&](Range range) {
        m_blocks.forEach([&](const Block& block) {
            const Range own = shareOf(block, range);
            if (forProducts[block].size() > 0 && own.size() > 0)
                queueProducts(block, forProducts[block], own, out[block]);
            else if (own.size() > 0)
                queueRows(block, own, out[block]);
        });
    };
    // The batches start small and double, since the first rows narrow the reach the most.
    const auto after = [&](Range range) {
        return Range{range.end, std::min({2 * range.end, range.end + most, m_count})};
    };
    Range range{0, std::min<std::size_t>(most, 64)};
    for (queueDistances(range); range.size() > 0; range = after(range)) {
        m_blocks.broadcast<float>(reachThere, reach);
        m_blocks.forEach([&](const Block& block) {
            const Range own = shareOf(block, range);
            spansThere[block].clear();
            m_programs[block].launch(
                "listNear",
                block.session.groups(block.session.parts(own.size(), 1)).doing(32 * double(own.size() * padded())),
                out[block], m_count, padded(), own.begin, own.size(), reachThere[block], mirror, spansThere[block],
                nearThere[block]);
        });
        std::vector<std::span<Near>> lists;
        std::size_t listed = 0;
        for (const Block& block : m_blocks) {
            const std::vector<Span> spans = spansThere[block].read();
            nearThere[block].read(near.subspan(listed, spans[0].start));
            for (const Span span : std::span(spans).subspan(1, shareOf(block, range).size()))
                lists.push_back(near.subspan(listed + span.start, span.length));
            listed += spans[0].start;
        }
        queueDistances(after(range)); // The devices go on while the host visits.
        Pieces(sift ? lists.size() : 0, 8 * listed / lists.size()).forEach([&](std::size_t, Range rows) {
            for (std::size_t i = rows.begin; i < rows.end; ++i)
                lists[i] = lists[i].first(sift(range.begin + i, lists[i]));
        });
        for (std::size_t i = 0; i < lists.size(); ++i)
            visit(range.begin + i, lists[i]);
        progress(1 - std::pow(1 - double(range.end) / double(m_count), 2));
    }
}

std::vector<Neighbour> Pairs::nearest(std::span<const std::uint32_t> queries, std::vector<float> sizes,
                                      std::vector<std::int32_t> groups)
{
    sizes.resize(padded(), 1);
    groups.resize(padded(), -1);
    const std::size_t most = std::min(batch(), queries.size());
    const auto sizesThere = m_blocks.allocate<float>(padded());
    const auto groupsThere = m_blocks.allocate<std::int32_t>(padded());
    const auto listed = m_blocks.allocate<std::uint32_t>(most);
    const auto out = m_blocks.allocate<Neighbour>(most);
    m_blocks.broadcast<float>(sizesThere, sizes);
    m_blocks.broadcast<std::int32_t>(groupsThere, groups);

    std::vector<Neighbour> found(queries.size());
    for (std::size_t first = 0; first < queries.size(); first += most) {
        m_run.throwIfCancelled();
        const Range range{first, std::min(first + most, queries.size())};
        m_blocks.forEach([&](const Block& block) {
            const Range own = shareOf(block, range);
            if (own.size() == 0)
                return;
            listed[block].write(queries.subspan(own.begin, own.size()));
            m_programs[block].launch("nearestOthers", gridFor(block, own.size()), m_points[block], padded(),
                                     m_input.dimensions, sizesThere[block], groupsThere[block], listed[block],
                                     own.size(), out[block]);
        });
        for (const Block& block : m_blocks)
            if (const Range own = shareOf(block, range); own.size() > 0)
                out[block].read(std::span(found).subspan(own.begin, own.size()));
    }
    return found;
}

} // namespace spectau::cluster
