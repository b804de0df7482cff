#include "base/random.h"
#include "base/text.h"
#include "fuzz/targets.h"
#include "project/archive.h"
#include "project/project.h"
#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/ranges.h>

namespace spectau::test {
namespace {

namespace fs = std::filesystem;

std::string bytesOfFile(const fs::path& path)
{
    return contentOf(path).toStdString();
}

std::string mutated(std::string bytes, Random& random)
{
    const std::array<std::string_view, 9> pieces{"\n", "\"", "-", ",", " ", "9999999999", "1e999", "\xFF\xFF\xFF\x7F",
                                                 "0"};
    for (std::size_t changes = 1 + random.below(3); changes > 0 && !bytes.empty(); --changes) {
        const std::size_t at = random.below(bytes.size());
        const std::string_view piece = pieces[random.below(pieces.size())];
        if (const std::size_t how = random.below(4); how == 0)
            bytes[at] = char(random.below(256));
        else
            bytes.replace(at, how == 1 ? piece.size() : how == 2 ? 0 : random.below(12), piece);
    }
    return bytes;
}

std::string fieldsOf(const pipeline::Loaded& loaded)
{
    std::string text;
    for (const SummaryField& field : summarise(*loaded.data))
        text += std::visit([](const auto& value) { return fmt::format("{} ", value); }, field.value);
    return text;
}

} // namespace

/// The quick form of the fuzzers, on a small file of each format.
class DamageTest : public QObject {
    Q_OBJECT

private slots:
    void noDamageGivesAnythingButARefusal_data()
    {
        QTest::addColumn<bool>("unused");
        for (const fs::path& path : system::filesMatching(m_specimens / "*"))
            if (path.extension() != ".img")
                QTest::newRow(path.filename().c_str()) << false;
    }

    void noDamageGivesAnythingButARefusal()
    {
        const fs::path path = m_specimens / QTest::currentDataTag();
        QCOMPARE(failureOf([&] { (void)pipeline::load({path}); }), "");
        const std::string whole = bytesOfFile(path);
        Random random(1);
        for (int round = 0; round < 60; ++round) {
            const std::string bytes = round < 15 ? whole.substr(0, random.below(whole.size())) : mutated(whole, random);
            QVERIFY_THROWS_NO_EXCEPTION(fuzz::readers(bytes));
            if (path.extension() == ".csv")
                QVERIFY_THROWS_NO_EXCEPTION(fuzz::texts(bytes));
        }
    }

    void aFormatThatCanTellNeverGivesHalfADataset()
    {
        for (const char* name : {"series.txt", "dataset.soft", "graph.gml", "graph.graphml", "graph.gexf", "cube.lan",
                                 "cube.npy", "stored.npz", "packed.npz", "plain.mat", "strips.tif", "tiles.tif",
                                 "image.png", "cube.h5", "table.xlsx", "table.csv.gz", "table.csv.xz", "table.zip"}) {
            const pipeline::Loaded whole = pipeline::load({m_specimens / name});
            const std::string bytes = bytesOfFile(m_specimens / name);
            for (std::size_t size = bytes.size() / 3; size < bytes.size(); size += 1 + bytes.size() / 40)
                QVERIFY2(isRefusedOrLike(whole, name, bytes.substr(0, size)),
                         fmt::format("{} cut at {}", name, size).c_str());
        }
    }

    void checksumsAreChecked()
    {
        for (const char* name : {"stored.npz", "packed.npz", "packed.mat", "image.png", "table.xlsx", "table.csv.gz",
                                 "table.csv.bz2", "table.csv.xz", "table.zip"}) {
            const pipeline::Loaded whole = pipeline::load({m_specimens / name});
            std::string bytes = bytesOfFile(m_specimens / name);
            // MAT's covers a variable, and not its tag. A zip's covers no name.
            const std::size_t end = contains(name, ".mat") ? 300 : contains(name, ".npz") ? 250 : bytes.size();
            for (std::size_t at = contains(name, ".mat") ? 136 : 45; at < end; at += 1 + end / 50) {
                bytes[at] ^= 4;
                QVERIFY2(isRefusedOrLike(whole, name, bytes), fmt::format("{} changed at {}", name, at).c_str());
                bytes[at] ^= 4;
            }
        }
    }

    void aDamagedProjectIsRefused()
    {
        const std::string zip = bytesOfFile(SPECTAU_TESTS "/compute/project/schemas/1.spectau");
        const std::string index(project::unzipped(zip, [](std::string_view name) { return name == "project.json"; }, {})
                                    .begin()
                                    ->second.view);
        Random random(1);
        for (int round = 0; round < 100; ++round)
            QVERIFY_THROWS_NO_EXCEPTION(fuzz::project(mutated(round % 4 == 0 ? zip : index, random)));
    }

    void aProjectCannotNameAFileElsewhere()
    {
        std::map<std::string, std::string> members;
        for (const auto& [name, bytes] : project::unzipped(
                 bytesOfFile(SPECTAU_TESTS "/compute/project/schemas/1.spectau"), [](auto) { return true; }, {}))
            members[name] = bytes.view;
        std::string& index = members.at("project.json");
        index = QByteArray::fromStdString(index).replace(": \"deviations\"", ": \"../elsewhere\"").toStdString();
        writeZip(m_scratch.path("sly.spectau"), members);
        VERIFY_CONTAINS(failureOf([&] { (void)project::open(m_scratch.path("sly.spectau")); }), "not a plain word");
    }

private:
    [[nodiscard]] bool isRefusedOrLike(const pipeline::Loaded& whole, const char* name, std::string_view bytes) const
    {
        try {
            return fieldsOf(m_scratch.load(name, bytes)) == fieldsOf(whole);
        } catch (const InputError&) {
            return true;
        }
    }

    fs::path m_specimens = SPECTAU_TESTS "/fuzz/specimens";
    Scratch m_scratch;
};

SPECTAU_TEST(DamageTest)

} // namespace spectau::test

#include "damage_test.moc"
