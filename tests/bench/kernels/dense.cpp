// The kernels on tensors and tables. A GPU gets larger data, which it needs to be busy.

#include "analyses/cluster/lloyd.h"
#include "analyses/cluster/pairs.h"
#include "analyses/ntf/starts.h"
#include "analyses/pca/nipals.h"
#include "analyses/pca/products.h"
#include "base/text.h"
#include "bench.h"
#include "device/opencl/blas.h"
#include "serial.h"

#include <cblas.h>

namespace spectau::bench {
namespace {

using Doubles = std::vector<double>;

template <typename Values>
Doubles widened(const Values& values)
{
    return {values.begin(), values.end()};
}

pca::Centred centredLowRank(std::size_t rows, std::size_t columns, bool isForNipals, Run& run)
{
    const Dataset table = Table::numbered(Array(lowRank(rows, columns), {rows, columns}));
    return pca::Centred::of(Observations::of(table, Orientation::Rows), false, isForNipals, run);
}

void normalise(std::vector<float>& vector)
{
    const auto size = int(vector.size());
    cblas_sscal(size, 1 / cblas_snrm2(size, vector.data(), 1), vector.data(), 1);
}

void shareOfProducts(const Bench& bench, ntf::Sweeper& sweeper, double cells)
{
    const std::vector seconds = bench.secondsInTurn({[&] { sweeper.mttkrp(0); }, [&] { sweeper.mttkrp(2); }});
    const Bench::Work work{4 * cells, 2 * cells * double(sweeper.rank())};
    bench.share("The product with the last factor", seconds[0], work);
    bench.share("The product with the others", seconds[1], work);
}

void generation(Bench& bench, std::size_t count, std::size_t k)
{
    constexpr std::size_t dimensions = 64;
    Bench::title(fmt::format("A PK-means generation on {} × {}, k = {}: three Lloyd steps for each of two particles",
                             grouped(count), dimensions, k));
    Run run(bench.devices(), {});
    const Array values(lowRank(count, dimensions), {count, dimensions});
    const cluster::Points points = cluster::Points::of(values, Survey::of(values, run), run);
    cluster::Assigner assigner(points, k, run);
    cluster::Lloyd lloyd(assigner, k, run, {});
    Random random(4);
    const std::array start{cluster::Particle{assigner.seed(k, random)}, cluster::Particle{assigner.seed(k, random)}};

    std::array<cluster::Particle, 2> pair;
    const auto generationBy = [&](const std::function<void()>& step) {
        return [&, step] {
            pair = start;
            for (int i = 0; i < 3; ++i)
                step();
        };
    };
    const std::vector seconds = bench.secondsInTurn({generationBy([&] {
                                                         lloyd.step({&pair.front(), &pair.back()});
                                                     }),
                                                     generationBy([&] {
                                                         for (cluster::Particle& particle : pair)
                                                             lloyd.step({&particle});
                                                     }),
                                                     [&] { (void)assigner.assign({&start[0].centres}); }});
    const Doubles ours = widened(pair[1].centres);
    const double serially = bench.secondsOf(generationBy([&] {
        for (cluster::Particle& particle : pair)
            serial::lloydStep(points.values, dimensions, particle.centres);
    }));
    requireSame("the centres", ours, widened(pair[1].centres), 1e-2); // A near tie may go either way.

    const auto cells = double(count * dimensions);
    bench.share("One assignment", seconds[2], {4 * cells, 2 * cells * double(k)});
    bench.share("The generation", seconds[0], {3 * 4 * cells, 6 * 2 * cells * double(k)});
    Bench::ratio("Serial C, one particle at a time", serially, seconds[0]);
    Bench::ratio("Our kernel, one particle for each pass", seconds[1], seconds[0]);
}

} // namespace

void sweeps(Bench& bench)
{
    constexpr std::size_t rank = 16;
    const Shape shape = bench.isOnCpu() ? Shape{512, 217, 204} : Shape{1024, 1024, 224}; // The first is Salinas's.
    Bench::title(
        fmt::format("A multiplicative NTF sweep of {} × {} × {}, rank {}", shape[0], shape[1], shape[2], rank));
    const Run run(bench.devices(), {});
    const ntf::Problem problem = ntf::Problem::of(Array(lowRank(shape[0] * shape[1], shape[2]), shape), run);
    std::vector<float> scaled(problem.borrowed.begin(), problem.borrowed.end());
    cblas_sscal(int(scaled.size()), float(problem.scale), scaled.data(), 1);
    Random random(3);
    const ntf::Factors start = ntf::randomFactors(shape, rank, random);
    std::array<std::vector<float>, 3> factors;
    for (std::size_t mode = 0; mode < 3; ++mode)
        factors[mode].assign(start[mode].begin(), start[mode].end());

    ntf::Sweeper sweeper(problem, rank, bench.devices());
    sweeper.start(start);
    const auto ours = [&] {
        for (std::size_t mode = 0; mode < 3; ++mode) {
            sweeper.mttkrp(mode);
            sweeper.update(mode, ntf::Method::Multiplicative, 0);
        }
        (void)sweeper.finishSweep();
    };
    const auto theirs = [&] { serial::multiplicativeSweep(scaled, rank, factors); };
    ours();
    theirs();
    sweeper.rememberModel();
    for (std::size_t mode = 0; mode < 3; ++mode)
        requireSame("the factors", sweeper.rememberedModel()[mode], widened(factors[mode]), 1e-2);

    const double seconds = bench.secondsOf(ours);
    const auto cells = double(scaled.size());
    shareOfProducts(bench, sweeper, cells);
    bench.share("The sweep: two reads, and two products", seconds, {8 * cells, 4 * cells * rank});
    Bench::ratio("Serial C", bench.secondsOf(theirs), seconds);
}

void highRank(Bench& bench)
{
    constexpr std::size_t rank = 128;
    const Shape shape = bench.isOnCpu() ? Shape{256, 217, 204} : Shape{1024, 1024, 224};
    Bench::title(fmt::format("The products of a sweep of {} × {} × {}, rank {}", shape[0], shape[1], shape[2], rank));
    const ntf::Problem problem =
        ntf::Problem::of(Array(lowRank(shape[0] * shape[1], shape[2]), shape), Run(bench.devices(), {}));
    ntf::Sweeper sweeper(problem, rank, bench.devices());
    Random random(3);
    sweeper.start(ntf::randomFactors(shape, rank, random));
    shareOfProducts(bench, sweeper, double(elementCount(shape)));
}

void coexpression(Bench& bench)
{
    constexpr std::size_t samples = 512;
    const std::size_t genes = bench.isOnCpu() ? 5000 : 50'000;
    Bench::title(fmt::format("The distances between all rows of {} × {}", grouped(genes), samples));
    Run run(bench.devices(), {});
    const Array values(lowRank(genes, samples), {genes, samples});
    const cluster::DistanceInput input =
        cluster::DistanceInput::of(values, Survey::of(values, run), cluster::Distance::Euclidean, run);
    cluster::Pairs pairs(input, run);
    const std::vector reach(genes, 0.01F);
    const double seconds = bench.secondsOf([&] {
        pairs.forEachNear(
            reach, HUGE_VALF, [](std::size_t, std::span<const cluster::Near>) {}, [](double) {});
    });
    bench.share("One triangle, and the choice of the near pairs", seconds,
                {2 * double(genes * genes), double(genes * genes * samples)});
}

void nipals(Bench& bench)
{
    const auto [rows, columns] = bench.isOnCpu() ? std::pair(100'000UL, 1000UL) : std::pair(200'000UL, 2000UL);
    Bench::title(fmt::format("A NIPALS iteration on {} × {}", grouped(rows), grouped(columns)));
    Run run(bench.devices(), {});
    const pca::Matrix matrix = centredLowRank(rows, columns, true, run).matrix;
    pca::Nipals solver(matrix, 1, bench.devices());
    solver.start(0);
    const auto ours = [&] {
        solver.nextColumnVector();
        solver.pass();
    };

    std::vector<float> u(rows);
    std::vector<float> v(columns);
    v[0] = 1;
    const device::DeviceSession& session = bench.session();
    const device::blas::Matrix there{session.share(SharedSpan<const float>(matrix.values)), rows, columns,
                                     matrix.pitch};
    const auto uThere = session.share(SharedSpan<float>(u));
    const auto vThere = session.share(SharedSpan<float>(v));
    const auto theirs = [&] {
        for (const bool back : {false, true})
            if (bench.isOnCpu())
                cblas_sgemv(CblasRowMajor, back ? CblasTrans : CblasNoTrans, int(u.size()), int(v.size()), 1,
                            matrix.values.data(), int(matrix.pitch), (back ? u : v).data(), 1, 0, (back ? v : u).data(),
                            1);
            else
                device::blas::multiplyVector(session, there, back, back ? uThere : vThere, back ? vThere : uThere);
        if (!bench.isOnCpu())
            vThere.read(v);
        normalise(v);
        if (!bench.isOnCpu())
            vThere.write(v);
    };
    ours();
    theirs();
    requireSame("the loadings", solver.columnVector(), widened(v), 1e-4);

    // Not in turn: OpenBLAS's threads spin for a while after each call.
    const double seconds = bench.secondsOf(ours);
    const double baseline = bench.secondsOf(theirs);
    const auto cells = double(rows * columns);
    bench.share("The iteration: one read", seconds, {4 * cells, 4 * cells});
    Bench::ratio(bench.isOnCpu() ? fmt::format("Two GEMV calls of OpenBLAS ({})", openblas_get_corename())
                                 : "Two GEMV calls of CLBlast",
                 baseline, seconds);
}

void gram(Bench& bench)
{
    Run run(bench.devices(), {});
    for (const std::size_t columns : {200, 700}) {
        const std::size_t rows = (bench.isOnCpu() ? 40'000'000 : 400'000'000) / columns;
        Bench::title(fmt::format("The Gram matrix of {} × {}", grouped(rows), columns));
        const pca::Centred centred = centredLowRank(rows, columns, false, run);
        pca::DenseProducts products(centred, pca::Products::panel, true, bench.devices());
        const auto cells = double(rows * columns);
        bench.share("One triangle", bench.secondsOf([&] { (void)products.gram(); }),
                    {4 * cells, cells * double(columns + 1)});
    }
}

void generations(Bench& bench)
{
    generation(bench, bench.isOnCpu() ? 20'000 : 1'000'000, 256);
    generation(bench, bench.isOnCpu() ? 300'000 : 4'000'000, 32);
}

} // namespace spectau::bench
