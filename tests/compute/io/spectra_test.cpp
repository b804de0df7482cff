#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

double absorbanceOf(int sample, int band)
{
    return sample + std::sin(band / 20.0);
}

/// A line with a cell for each band.
std::string lineOfBands(const std::string& start, int count, const std::function<std::string(int)>& cell)
{
    std::string line = start;
    for (int k = 0; k < count; ++k)
        line += "," + cell(k);
    return line + "\n";
}

std::string rowsOfSpectra(int count)
{
    std::string text;
    for (int i = 0; i < 3; ++i)
        text += lineOfBands(fmt::format("s{}", i), count, [&](int k) { return fmt::format("{}", absorbanceOf(i, k)); });
    return text;
}

std::string headingsOfBands(const std::string& corner, const char* pattern)
{
    return lineOfBands(corner, 30, [&](int k) { return fmt::format(fmt::runtime(pattern), 900 + 2 * k); });
}

std::string columnsOfSpectra(std::string text, bool isIndexed)
{
    for (int k = 0; k < 30; ++k)
        text += fmt::format("{}{},{},{},{}\n", isIndexed ? fmt::format("{},", k) : "", 900 + 2 * k, absorbanceOf(0, k),
                            absorbanceOf(1, k), absorbanceOf(2, k));
    return text;
}

} // namespace

/// Three spectra from 900 to 958 nm, as users save them.
class SpectralTablesTest : public QObject {
    Q_OBJECT

private slots:
    void everyLayoutGivesTheSameSpectra_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const std::string& text) {
            QTest::newRow(name) << QByteArray::fromStdString(text);
        };
        add("numbers", headingsOfBands("sample", "{}") + rowsOfSpectra(30));
        add("units", headingsOfBands("sample", "{} nm") + rowsOfSpectra(30));
        add("from R", headingsOfBands("", "X{}") + rowsOfSpectra(30));
        add("a second line of headings", headingsOfBands("Sample/Wavelength (nm)", "{}") +
                                             headingsOfBands("Sample/Wavenumber", "1{}") + rowsOfSpectra(30));
        add("from Orange", headingsOfBands("type", "{}") + lineOfBands("d", 30, [](int) { return "c"; }) + "class\n" +
                               rowsOfSpectra(30));
        add("in columns", columnsOfSpectra("Wavelength (nm),a,b,c\n", false));
        add("in numbered columns", columnsOfSpectra("Wavelength (nm),0,1,2\n", false));
        add("in columns, from pandas", columnsOfSpectra(",Wavelength (nm),0,1,2\n", true));
    }

    void everyLayoutGivesTheSameSpectra()
    {
        QFETCH(QByteArray, text);
        verifySpectra(m_scratch.load("spectra.csv", text.toStdString()));
    }

    void aFolderHasAFileForEach()
    {
        const Scratch folder;
        for (int i = 0; i < 3; ++i) {
            std::string text;
            for (int k = 0; k < 30; ++k)
                text += fmt::format("{}\t{}\n", 900 + 2 * k, absorbanceOf(i, k));
            folder.write(fmt::format("s{}.dpt", i), text);
        }
        verifySpectra(pipeline::load({folder.path()}));
        folder.write("s3.dpt", contentOf(folder.path("s0.dpt")).toStdString() + "960\t1\n");
        VERIFY_CONTAINS(failureOf([&] { (void)pipeline::load({folder.path()}); }), "s3.dpt: its wavelengths differ");
    }

    void aFewRepeatedNamesAreClasses()
    {
        std::string text = headingsOfBands("type", "{}");
        for (int round = 0; round < 10; ++round)
            text += rowsOfSpectra(30);
        QCOMPARE(std::get<Table>(*m_scratch.load("classes.csv", text).data).rowAnnotations.at(0).name, "type");
    }

    void numberedBandsAreNoNanometres()
    {
        const std::string headings = lineOfBands("id", 120, [](int k) { return std::to_string(k + 2); });
        const pipeline::Loaded loaded = m_scratch.load("numbered.csv", headings + rowsOfSpectra(120));
        const TensorAxis axis = std::get<Table>(*loaded.data).bands.value_or(TensorAxis());
        QCOMPARE(axis.quantity, "Band");
        QCOMPARE(axis.unit, "");
    }

    void samplesWithNumbersForNamesAreNoBands()
    {
        std::string text = headingsOfBands("id", "{}");
        for (std::uint64_t i = 0; i < 20; ++i)
            text += fmt::format("g{},{}\n", i, fmt::join(randomValues(30, i), ","));
        QVERIFY(!std::get<Table>(*m_scratch.load("genes.csv", text).data).bands);
    }

private:
    static void verifySpectra(const pipeline::Loaded& loaded)
    {
        const auto& table = std::get<Table>(*loaded.data);
        QCOMPARE(table.values.shape(), (Shape{3, 30}));
        QCOMPARE(table.values.row(2)[7], absorbanceOf(2, 7));
        const TensorAxis axis = table.bands.value_or(TensorAxis());
        QCOMPARE(axis.unit, "nm");
        QCOMPARE(axis.coordinates.at(29), 958.0);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(SpectralTablesTest)

} // namespace spectau::test

#include "spectra_test.moc"
