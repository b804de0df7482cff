#include "base/error.h"
#include "base/random.h"
#include "project/archive.h"
#include "support/files.h"
#include "support/heap.h"
#include "support/registry.h"

#include <sys/resource.h>

#include <csignal>

namespace spectau::test {

class ArchiveTest : public QObject {
    Q_OBJECT

private slots:
    void theSizeIsToldAsItGrows()
    {
        const Scratch scratch;
        std::vector<std::size_t> sizes;
        project::ZipWriter zip(scratch.path("p.zip"), {}, [&](std::size_t bytes) { sizes.push_back(bytes); });
        zip.add("member", std::string(std::size_t{2} << 20, 'x'), false);
        zip.finish().commit();
        QCOMPARE(sizes,
                 (std::vector<std::size_t>{1 << 20, 2 << 20, std::filesystem::file_size(scratch.path("p.zip"))}));
    }

    void anUnfinishedZipLeavesNothingBehind_data()
    {
        QTest::addColumn<bool>("compresses");
        QTest::addColumn<bool>("isDiskFull");
        QTest::newRow("cancelled") << false << false;
        QTest::newRow("full disk, stored") << false << true;
        QTest::newRow("full disk, compressed") << true << true;
    }

    void anUnfinishedZipLeavesNothingBehind()
    {
        QFETCH(bool, compresses);
        QFETCH(bool, isDiskFull);
        const Scratch scratch;
        std::string content(std::size_t{3} << 20, '\0');
        std::ranges::generate(content, [random = Random(1)]() mutable { return char(random.below(256)); });
        std::stop_source stop;
        const auto attempt = [&] {
            project::ZipWriter zip(scratch.path("p.zip"), stop.get_token());
            if (!isDiskFull)
                stop.request_stop();
            zip.add("member", content, compresses);
        };

        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
        const rlimit small{1 << 19, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);

        const std::int64_t before = heapBytes();
        for (int round = 0; round < 5; ++round) {
            if (isDiskFull)
                QVERIFY_THROWS_EXCEPTION(OutputError, attempt());
            else
                QVERIFY_THROWS_EXCEPTION(Cancelled, attempt());
        }
        QCOMPARE_LT(heapBytes() - before, 100'000);
        QVERIFY(std::filesystem::is_empty(scratch.path()));
    }
};

SPECTAU_TEST(ArchiveTest)

} // namespace spectau::test

#include "archive_test.moc"
