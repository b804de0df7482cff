#include "device/opencl/blas.h"

#include "base/parallel.h"
#include "device/group/buffer_residency.h"

#include <clblast_c.h>

namespace spectau::device::blas {
namespace {

constexpr std::size_t rowsInRun = 1024;
/// CLBlast makes padded copies of what it multiplies, so one call gets no more than this.
constexpr std::size_t mostFloatsInCall = std::size_t{1} << 25;

template <typename Function>
Function* loaded(const char* name)
{
    return reinterpret_cast<Function*>(system::librarySymbol("libclblast.so.1", name));
}

template <typename Function>
Function* required(Function* function)
{
    if (!function)
        throw DeviceError("CLBlast is not installed (the package libclblast1)").withRemedy("leave out --kernels blas");
    return function;
}

// Not CLBlastSgemmStridedBatched: on its path for large matrices that drops the offsets, unless they need padding.
auto* gemm()
{
    static auto* const function = loaded<decltype(CLBlastSgemm)>("CLBlastSgemm");
    return function;
}

CLBlastTranspose transposeIf(bool transposes)
{
    return transposes ? CLBlastTransposeYes : CLBlastTransposeNo;
}

void multiplyOnce(const DeviceSession& session, const Matrix& a, bool transposesA, const Matrix& b, bool transposesB,
                  const Matrix& out)
{
    const std::array inputs{a.values.onlyRead(), b.values.onlyRead()};
    session.residency().use(
        std::array<const Memory*, 3>{&inputs.front(), &inputs.back(), &out.values}, [&](cl_command_queue queue) {
            check(required(gemm())(CLBlastLayoutRowMajor, transposeIf(transposesA), transposeIf(transposesB), out.rows,
                                   out.columns, transposesA ? a.rows : a.columns, 1, a.values.handle(), a.first,
                                   a.pitch, b.values.handle(), b.first, b.pitch, 0, out.values.handle(), out.first,
                                   out.pitch, &queue, nullptr),
                  "multiplying matrices with CLBlast");
        });
}

} // namespace

bool suits(const DeviceSession& session, std::size_t shortestSide, double operations)
{
    if (session.kernels() == Kernels::Blas)
        return true;
    return session.kernels() == Kernels::Auto && session.hasGpuShape() && shortestSide >= 128 && operations >= 1e12 &&
           session.memoryLeft() >= 4 * mostFloatsInCall * sizeof(float) && gemm();
}

void forgetPrograms()
{
    if (system::isLoaded("libclblast"))
        required(loaded<decltype(CLBlastClearCache)>("CLBlastClearCache"))();
}

void multiply(const DeviceSession& session, const Matrix& a, const Matrix& b, bool transposesB, const Matrix& out)
{
    out.values.clear(); // CLBlast may multiply what it finds there by 0.
    const std::size_t most = divideUp(mostFloatsInCall, std::max(a.pitch, out.pitch));
    for (std::size_t top = 0; top < a.rows; top += most) {
        const std::size_t count = std::min(most, a.rows - top);
        multiplyOnce(session, a.rowsFrom(top, count), false, b, transposesB, out.rowsFrom(top, count));
    }
}

void addCrossProduct(DeviceSession& session, const Matrix& a, const Matrix& b, double scale, const Buffer<double>& sums)
{
    const std::size_t length = a.columns * b.columns;
    const std::size_t most = std::min(divideUp(a.rows, rowsInRun), divideUp(mostFloatsInCall, length));
    const Buffer<float> partial = session.allocate<float>(most * length);
    partial.clear(); // CLBlast may multiply what it finds there by 0.
    for (std::size_t top = 0; top < a.rows;) {
        std::size_t runs = 0;
        for (; runs < most && top < a.rows; ++runs, top += rowsInRun) {
            const std::size_t depth = std::min(rowsInRun, a.rows - top);
            multiplyOnce(session, a.rowsFrom(top, depth), true, b.rowsFrom(top, depth), false,
                         {partial, a.columns, b.columns, b.columns, runs * length});
        }
        session.sumParts(partial, runs, length, sums, {.scale = scale, .adds = true});
    }
}

void multiplyVector(const DeviceSession& session, const Matrix& a, bool transposesA, const Buffer<float>& x,
                    const Buffer<float>& out)
{
    static auto* const gemv = loaded<decltype(CLBlastSgemv)>("CLBlastSgemv");
    session.residency().use(std::array<const Memory*, 3>{&a.values, &x, &out}, [&](cl_command_queue queue) {
        check(required(gemv)(CLBlastLayoutRowMajor, transposeIf(transposesA), a.rows, a.columns, 1, a.values.handle(),
                             a.first, a.pitch, x.handle(), 0, 1, 0, out.handle(), 0, 1, &queue, nullptr),
              "multiplying with CLBlast");
    });
}

} // namespace spectau::device::blas
