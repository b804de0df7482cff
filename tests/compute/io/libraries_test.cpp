#include "analyses/common/analysis.h"
#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/cube_files.h"
#include "io/writers.h"
#include "pipeline/preparation.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/ranges.h>

namespace spectau::test {

/// The small files that go with a cube: spectral libraries, lists of wavelengths, and masks.
class LibrariesTest : public QObject {
    Q_OBJECT

private slots:
    void spectraLieInColumnsOrInRows_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("contents");
        const auto add = [](const char* name, const char* text, const char* contents) {
            QTest::newRow(name) << QByteArray(text) << QString(contents);
        };
        const char* inNm = "a,b: [[1, 2], [3, 4]] at [450, 550] nm";
        add("micrometres", "Wavelength (μm),a,b\n0.45,1,3\n0.55,2,4\n", inNm);
        add("after a counter", "band;wl_nm;a;b\n1;450;1;3\n2;550;2;4\n", inNm);
        add("rows with units", "name,450 nm,550 nm\na,1,2\nb,3,4\n", inNm);
        add("a turned file", "Wavelength [um],0.45,0.55\na,1,2\nb,3,4\n", inNm);
        add("rows from R", "\"\",class,X450,X550\na,7,1,2\nb,8,3,4\n", "a,b: [[1, 2], [3, 4]] at [450, 550] ");
        add("no header", "450 1.5\n550 2.5\n650 3.5\n", "1: [[1.5, 2.5, 3.5]] at [450, 550, 650] ");
        add("wavenumbers", "Raman shift,a\n900,1\n800,-1.23e34\n", "a: [[1, nan]] at [900, 800] cm⁻¹");
        add("numbered bands", "n,a\n1,5\n2,6\n", "a: [[5, 6]] at [] ");
    }

    void spectraLieInColumnsOrInRows()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, contents);
        const Spectra read = io::readSpectra(m_scratch.write("l.csv", text.toStdString()));
        QCOMPARE(QString::fromStdString(fmt::format("{}: {} at {} {}", joined(read.names, ","), read.values,
                                                    read.axis.coordinates, read.axis.unit)),
                 contents);
    }

    void anAmbiguityAndAnotherUnitAreRefused()
    {
        VERIFY_CONTAINS(
            failureOf([&] { (void)io::readSpectra(m_scratch.write("l.csv", "x,400,500\n11,1,2\n15,3,4\n")); }),
            "could hold the wavelengths");
        const Spectra library = io::readSpectra(m_scratch.write("l.csv", "nm,a\n450,1\n550,2\n"));
        VERIFY_CONTAINS(failureOf([&] {
                            (void)library.resampled({"Band", "Wavenumber", "cm⁻¹", {450, 550}}, 2);
                        }),
                        "has the unit nm, and the cube's cm⁻¹");
    }

    void aCounterIsNoWavelength()
    {
        for (const char* text :
             {"1 450 10\n2 550.5 10\n", "band,nm\n0,450\n1,550.5\n", "450\t10\n550,5\t10\n", "450, 550.5"}) {
            const std::vector<double> numbers = io::leadingNumbers(system::ownedBytes(text));
            QCOMPARE(numbers, (std::vector{450.0, 550.5}));
        }
    }

    void aMaskMayHaveTwoAxes()
    {
        const std::string mask = m_scratch.write("m.npy", io::npyOf(Array(std::vector{1.0, 0.0}, {1, 2}))).string();
        const pipeline::Loaded cube = m_scratch.load("c.npy", io::npyOf(Array(std::vector{1.0, 2.0}, {1, 2, 1})));
        const pipeline::Prepared masked = pipeline::prepare(cube, pipeline::stepsIn({{"mask-file", mask}}));
        QCOMPARE(relativeDistance(cellsOf(*masked.data).toVector(), {1, missingValue}), 0.0);
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(LibrariesTest)

} // namespace spectau::test

#include "libraries_test.moc"
