#pragma once

#include <QTest>

#include <cmath>
#include <functional>
#include <memory>

namespace spectau::test {

/// Makes a test class known under the name of its file: tests/compute/io/table_test.cpp is "compute/io/table".
bool add(std::string_view file, std::unique_ptr<QObject> (*make)()) noexcept;

/// Runs the class that the first argument names, with the rest as Qt Test's arguments; or all, if there is none.
int runTests(const QStringList& arguments);

/// Makes the test's exit status say that it was skipped, so that CTest shows it.
void markSkipped();

/// The message of the error that `action` throws, after its exit status: "1: ...". Empty if it throws none.
[[nodiscard]] QString failureOf(const std::function<void()>& action);

/// The largest difference, over the largest magnitude of the expected values. Infinite if the sizes differ, or if only
/// one of a pair is NaN or infinite.
[[nodiscard]] double relativeDistance(const std::vector<double>& actual, const std::vector<double>& expected);

} // namespace spectau::test

#define SPECTAU_TEST(Class)                                                                                            \
    [[maybe_unused]] static const bool is##Class##Registered =                                                         \
        spectau::test::add(__FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// Compares relatively, since QCOMPARE takes all numbers below 1e-12 for equal.
#define COMPARE_NEAR(actual, expected, tolerance) QCOMPARE_LE(std::abs((actual) / (expected)-1), tolerance)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& whole = text;                                                                                   \
        QVERIFY2(whole.contains(part), qPrintable(whole.left(600)));                                                   \
    } while (false)
