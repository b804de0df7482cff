#include "io/writers.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <matio.h>
#include <zlib.h>

#include <numeric>

namespace spectau::test {
namespace {

std::string gzipped(std::string text)
{
    z_stream stream{};
    deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    std::string packed(text.size() + 200, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = uInt(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = uInt(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

/// A MAT file with 4 bands × 6 pixels, counting from 0, of an image of 2 rows and 3 columns.
std::string unfoldedImage(const std::filesystem::path& path, mat_ft version)
{
    mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
    const auto add = [&](const char* name, std::array<std::size_t, 2> sizes, double first) {
        std::vector<double> values(sizes[0] * sizes[1]);
        std::iota(values.begin(), values.end(), first);
        matvar_t* variable = Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sizes.data(), values.data(), 0);
        Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
        Mat_VarFree(variable);
    };
    add("nRow", {1, 1}, 2);
    add("nCol", {1, 1}, 3);
    add("Y", {4, 6}, 0);
    Mat_Close(file);
    return contentOf(path).toStdString();
}

} // namespace

class ArraysTest : public QObject {
    Q_OBJECT

private slots:
    void theFieldsOfAStructAreToldApart()
    {
        for (const matio_compression packing : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
            const std::filesystem::path path = m_scratch.path("fields.mat");
            std::array<std::size_t, 2> one{1, 1};
            std::array<std::size_t, 2> sizes{3, 2};
            std::array<double, 6> wide{1, 2, 3, 4, 5, 6};
            std::array<std::uint8_t, 6> narrow{7, 8, 9, 10, 11, 12}; // MATLAB stores whole doubles so.
            std::array<matvar_t*, 3> fields{
                Mat_VarCreate("narrow", MAT_C_DOUBLE, MAT_T_UINT8, 2, sizes.data(), narrow.data(), 0),
                Mat_VarCreate("wide", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sizes.data(), wide.data(), 0), nullptr};
            matvar_t* scene = Mat_VarCreate("scene", MAT_C_STRUCT, MAT_T_STRUCT, 2, one.data(), fields.data(), 0);
            mat_t* file = Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5);
            Mat_VarWrite(file, scene, packing);
            Mat_VarFree(scene);
            Mat_Close(file);

            const auto valuesOfField = [&](const char* name) {
                return std::get<Table>(*pipeline::load({path, {{"variable", name}}}).data).values.toVector();
            };
            QCOMPARE(valuesOfField("scene.wide"), (std::vector<double>{1, 4, 2, 5, 3, 6}));
            QCOMPARE(valuesOfField("scene.narrow"), (std::vector<double>{7, 10, 8, 11, 9, 12}));
        }
    }

    void enviInterleavesAgree_data()
    {
        QTest::addColumn<QString>("interleave");
        QTest::addColumn<QByteArray>("order");
        QTest::newRow("bip") << "BIP" << QByteArray("abcdefghijkl");
        QTest::newRow("bil") << "bil" << QByteArray("acebdfgikhjl");
        QTest::newRow("bsq") << "bsq" << QByteArray("acegikbdfhjl");
    }

    void enviInterleavesAgree()
    {
        QFETCH(QString, interleave);
        QFETCH(QByteArray, order);
        std::string data = "pad";
        for (const char letter : order)
            data += {'\0', char(letter - 'a')};
        m_scratch.write("x.hdr", "ENVI\r\n; note\r\nSamples = 3\r\nlines\t= 2\r\nbands = 2\r\ndata type = 2\r\nbyte "
                                 "order = 1\r\nheader offset = 3\r\n"
                                 "data ignore value = 5\r\nreflectance scale factor = 2\r\nwavelength = {\r\n 0.5,\r\n "
                                 "0.75, }\r\ninterleave = " +
                                     interleave.toStdString());
        m_scratch.write("x.IMG.gz", gzipped(data));
        for (const char* name : {"x.hdr", "x.IMG.gz"}) {
            const auto cube = std::get<Tensor>(*pipeline::load({m_scratch.path(name)}).data);
            QCOMPARE(cube.values.shape(), (Shape{2, 3, 2}));
            QCOMPARE(
                relativeDistance(cube.values.toVector(), {0, 0.5, 1, 1.5, 2, missingValue, 3, 3.5, 4, 4.5, 5, 5.5}),
                0.0);
            QCOMPARE(cube.axes[2].coordinates, (std::vector<double>{500, 750}));
        }
    }

    void enviFaultsNameTheirCause()
    {
        const std::string start = "ENVI\nsamples = 3\nlines = 2\nbands = 2\n";
        VERIFY_CONTAINS(m_scratch.refusal("y.hdr", start), "no data file beside it");
        m_scratch.write("y.raw", "12345");
        VERIFY_CONTAINS(m_scratch.refusal("y.hdr", start + "data type = 1\ninterleave = bip"),
                        "need 12 bytes, and it has 5");
        VERIFY_CONTAINS(m_scratch.refusal("y.hdr", start + "data type = 6\ninterleave = bip"),
                        "line 5: 'data type' is '6'; complex");
        VERIFY_CONTAINS(m_scratch.refusal("y.hdr", start + "data type = 1\ninterleave = bup"), "bsq, bil or bip");
    }

    void npyAxesDecideTheKindAndOrderIsHonoured()
    {
        const std::vector<double> values{1, 2, 3, 4, 5, 6};
        const auto load = [&](const Shape& sizes) {
            return m_scratch.load("a.npy", io::npyOf(Array(values, sizes))).data;
        };
        QCOMPARE(kindOf(*load({6})), Kind::Clock);
        QCOMPARE(std::get<Tensor>(*load({1, 2, 3})).values.toVector(), values);

        std::string file = io::npyOf(Array(values, {2, 3}));
        file = QByteArray::fromStdString(file).replace("False", "True ").toStdString();
        QCOMPARE(std::get<Table>(*m_scratch.load("a.npy", file).data).values.toVector(),
                 (std::vector<double>{1, 3, 5, 2, 4, 6}));
        VERIFY_CONTAINS(m_scratch.refusal("a.npy", QByteArray::fromStdString(file).replace("<f8", "|O8").toStdString()),
                        "pickled");
    }

    void matVersionsAgree()
    {
        std::vector<double> expected;
        for (int i = 0; i < 24; ++i)
            expected.push_back(i / 12 * 4 + i / 4 % 3 * 8 + i % 4); // NOLINT(bugprone-integer-division): indices
        for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
            const std::string file = unfoldedImage(m_scratch.path("m.mat"), version);
            for (const std::string& content : {file, gzipped(file)}) {
                const auto cube = std::get<Tensor>(*m_scratch.load("m.mat", content).data);
                QCOMPARE(cube.values.shape(), (Shape{2, 3, 4}));
                QCOMPARE(cube.values.toVector(), expected);
            }
            VERIFY_CONTAINS(m_scratch.refusal("m.mat", file, {{"variable", "Z"}}), "--variable can be Y (4 × 6)");
        }
    }

    void aFileThatIsCutAnywhereIsRefused()
    {
        const std::string npy = io::npyOf(Array(randomValues(24, 1), {2, 3, 4}));
        for (const std::string& whole : {npy, gzipped(npy), gzipped("1.5\n2.5\n3.5\n4.5\n")})
            for (std::size_t size = 0; size < whole.size(); size += 3)
                QVERIFY2(m_scratch.refusal("cut", whole.substr(0, size)).startsWith("1: "),
                         qPrintable(QString::number(size)));
        for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
            const std::string mat = unfoldedImage(m_scratch.path("m.mat"), version);
            VERIFY_CONTAINS(m_scratch.refusal("cut", mat.substr(0, mat.size() - 9)), "cut short");
        }
    }

    void gzipMembersAreJoinedAndChecked()
    {
        QCOMPARE(
            std::get<ClockRecord>(*m_scratch.load("c.gz", gzipped("1.5\n2.") + gzipped("5\n3.5\n")).data).samples[1],
            2.5);
        std::string damaged = gzipped("1.5\n2.5\n");
        damaged[damaged.size() - 6] ^= 1;
        VERIFY_CONTAINS(m_scratch.refusal("c.gz", damaged), "damaged");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ArraysTest)

} // namespace spectau::test

#include "arrays_test.moc"
