#pragma once

#include "device/group/device_session.h"

/// Matrix products by CLBlast. It is loaded on first use, so that other jobs neither wait for it nor need it.
namespace spectau::device::blas {

/// Floats in a buffer, row after row.
struct Matrix {
    Buffer<float> values;
    std::size_t rows;
    std::size_t columns;
    std::size_t pitch;
    std::size_t first = 0;

    [[nodiscard]] Matrix rowsFrom(std::size_t top, std::size_t count) const
    {
        return {values, count, columns, pitch, first + top * pitch};
    }
};

/// Whether the session leaves a product to CLBlast: one whose shortest side is so long, in a job that spends so many
/// operations on such products. CLBlast is slow on thin ones, and takes seconds to compile.
[[nodiscard]] bool suits(const DeviceSession& session, std::size_t shortestSide, double operations);

/// CLBlast keeps its programs by their context, and so keeps a lost one alive. This lets go of them.
void forgetPrograms();

/// Queues out = a b, or a b' if `transposesB`. The rest of its buffer becomes 0.
void multiply(const DeviceSession& session, const Matrix& a, const Matrix& b, bool transposesB, const Matrix& out);

/// Queues sums += scale a' b. Runs of 1,024 rows are summed in floats, and the runs in wide sums.
void addCrossProduct(DeviceSession& session, const Matrix& a, const Matrix& b, double scale,
                     const Buffer<double>& sums);

/// Queues out = a x, or a' x. The analyses fuse their own; this is what the benchmark compares those with.
void multiplyVector(const DeviceSession& session, const Matrix& a, bool transposesA, const Buffer<float>& x,
                    const Buffer<float>& out);

} // namespace spectau::device::blas
