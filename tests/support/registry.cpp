#include "support/registry.h"

#include "base/error.h"

#include <map>

namespace spectau::test {
namespace {

auto& classes()
{
    static std::map<QString, std::unique_ptr<QObject> (*)()> all;
    return all;
}

bool wasSkipped = false;

} // namespace

bool add(std::string_view file, std::unique_ptr<QObject> (*make)()) noexcept
{
    const QString path = QString::fromUtf8(file.data(), qsizetype(file.size()));
    classes()[path.section("/tests/", -1).remove("_test.cpp")] = make;
    return true;
}

int runTests(const QStringList& arguments)
{
    int failures = 0;
    bool found = false;
    for (const auto& [name, make] : classes()) {
        if (arguments.size() > 1 && name != arguments[1])
            continue;
        found = true;
        failures += QTest::qExec(make().get(), arguments.first(1) + arguments.mid(2));
    }
    return failures > 0 || !found ? 1 : wasSkipped ? 77 : 0;
}

void markSkipped()
{
    wasSkipped = true;
}

QString failureOf(const std::function<void()>& action)
{
    try {
        action();
        return {};
    } catch (const Error& error) {
        return QString("%1: %2").arg(int(error.status())).arg(error.what());
    }
}

double relativeDistance(const std::vector<double>& actual, const std::vector<double>& expected)
{
    if (actual.size() != expected.size())
        return HUGE_VAL;
    double difference = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (std::isfinite(actual[i]) && std::isfinite(expected[i])) {
            difference = std::max(difference, std::abs(actual[i] - expected[i]));
            magnitude = std::max(magnitude, std::abs(expected[i]));
        } else if (actual[i] != expected[i] && !(std::isnan(actual[i]) && std::isnan(expected[i]))) {
            return HUGE_VAL;
        }
    }
    return difference == 0 ? 0 : difference / magnitude;
}

} // namespace spectau::test
