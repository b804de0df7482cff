#include "io/cube/cube_files.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/export/exports.h"
#include "support/containers.h"
#include "support/cubes.h"
#include "support/files.h"
#include "support/registry.h"

#include <hdf5.h>
#include <png.h>
#include <tiffio.h>

namespace spectau::test {
namespace {

constexpr std::uint32_t rows = 19;
constexpr std::uint32_t columns = 21;
constexpr std::uint32_t bands = 4;

std::uint16_t valueAt(std::uint32_t row, std::uint32_t column, std::uint32_t band)
{
    return std::uint16_t(10000 * band + 100 * row + column);
}

/// With the axes in this order, the slowest first.
template <typename T>
std::vector<T> scene(std::string_view order = "rcb")
{
    const std::map<char, std::uint32_t> sizes{{'r', rows}, {'c', columns}, {'b', bands}};
    std::vector<T> values;
    std::map<char, std::uint32_t> at;
    for (at[order[0]] = 0; at[order[0]] < sizes.at(order[0]); ++at[order[0]])
        for (at[order[1]] = 0; at[order[1]] < sizes.at(order[1]); ++at[order[1]])
            for (at[order[2]] = 0; at[order[2]] < sizes.at(order[2]); ++at[order[2]])
                values.push_back(T(valueAt(at['r'], at['c'], at['b'])));
    return values;
}

template <typename T>
std::string bytesOf(const std::vector<T>& values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

struct TiffMake {
    const char* mode;
    std::uint16_t compression;
    bool isTiled, isPlanar, inPages;
};

void writePage(TIFF* file, const TiffMake& make, std::uint32_t firstBand, std::uint32_t samples, std::uint32_t kind)
{
    for (const auto& [tag, value] :
         std::map<std::uint32_t, std::uint32_t>{{TIFFTAG_SUBFILETYPE, kind},
                                                {TIFFTAG_IMAGEWIDTH, columns},
                                                {TIFFTAG_IMAGELENGTH, rows},
                                                {TIFFTAG_BITSPERSAMPLE, 16},
                                                {TIFFTAG_COMPRESSION, make.compression},
                                                {TIFFTAG_PHOTOMETRIC, 1},
                                                {TIFFTAG_SAMPLESPERPIXEL, samples},
                                                {TIFFTAG_PLANARCONFIG, make.isPlanar ? 2 : 1}})
        TIFFSetField(file, tag, value);
    if (make.compression != COMPRESSION_NONE)
        TIFFSetField(file, TIFFTAG_PREDICTOR, 2);
    TIFFSetField(file, make.isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (make.isTiled)
        TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
    const std::uint32_t width = make.isTiled ? 16 : columns;
    const std::uint32_t depth = make.isPlanar ? 1 : samples;
    for (std::uint32_t plane = 0, index = 0; plane < samples; plane += depth) {
        for (std::uint32_t top = 0; top < rows; top += 16) {
            for (std::uint32_t left = 0; left < columns; left += width) {
                std::vector<std::uint16_t> piece(std::size_t(make.isTiled ? 16 : std::min(16U, rows - top)) * width *
                                                 depth);
                for (std::uint32_t i = 0; i < piece.size(); ++i)
                    piece[i] =
                        valueAt(top + i / depth / width, left + i / depth % width, firstBand + plane + i % depth);
                (make.isTiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, index++, piece.data(),
                                                                              tmsize_t(2 * piece.size()));
            }
        }
    }
    TIFFWriteDirectory(file);
}

void writePng(const std::filesystem::path& path, std::uint32_t band, std::uint32_t height = rows)
{
    png_image image{.version = PNG_IMAGE_VERSION, .width = columns, .height = height, .format = PNG_FORMAT_LINEAR_Y};
    png_image_write_to_file(&image, path.c_str(), 0,
                            scene<std::uint16_t>("brc").data() + std::size_t(band) * rows * columns, 0, nullptr);
}

Tensor read(const std::filesystem::path& path, const Settings& options = {})
{
    return std::get<Tensor>(*pipeline::load({path, options}).data);
}

} // namespace

class ImagesTest : public QObject {
    Q_OBJECT

private slots:
    void everyMakeOfTiffGivesTheSameCube()
    {
        for (const TiffMake& make : {TiffMake{"wb", COMPRESSION_NONE, false, false, false},
                                     {"wl", COMPRESSION_NONE, false, true, false},
                                     {"w8", COMPRESSION_LZW, true, false, false},
                                     {"wb", COMPRESSION_ADOBE_DEFLATE, true, true, false},
                                     {"wl", COMPRESSION_LZW, false, false, true}}) {
            TIFF* file = TIFFOpen(m_scratch.path("cube.tif").c_str(), make.mode);
            for (std::uint32_t band = 0; band < (make.inPages ? bands : 1); ++band) {
                writePage(file, make, band, make.inPages ? 1 : bands, 0);
                writePage(file, make, 1, 1, FILETYPE_REDUCEDIMAGE);
            }
            TIFFClose(file);
            QCOMPARE(read(m_scratch.path("cube.tif")).values.toVector(), scene<double>());
            VERIFY_CONTAINS(
                m_scratch.refusal("short.tif", contentOf(m_scratch.path("cube.tif")).left(300).toStdString()),
                "cut short or damaged");
        }
    }

    void aTiffTakesTheEnviHeaderBesideIt()
    {
        TIFF* file = TIFFOpen(m_scratch.path("pair.tif").c_str(), "wl");
        writePage(file, {"wl", COMPRESSION_NONE, false, false, false}, 0, bands, 0);
        TIFFClose(file);
        const std::string header = "ENVI\nwavelength = {400, 500, 600, 700}\nreflectance scale factor = 2\n";
        m_scratch.write("pair.hdr", header + "file type = TIFF\n");
        for (const char* name : {"pair.hdr", "pair.tif"}) {
            const Tensor cube = read(m_scratch.path(name));
            QCOMPARE(cube.axes[2].coordinates, (std::vector<double>{400, 500, 600, 700}));
            QCOMPARE(cube.values.row(1)[3], valueAt(0, 1, 3) / 2.0);
        }
        QCOMPARE(pipeline::filesAmong({m_scratch.path("pair.hdr"), m_scratch.path("pair.tif")}).size(), 1U);

        m_scratch.write("pair.hdr", header + "file type = ENVI Standard\n");
        QCOMPARE(read(m_scratch.path("pair.tif")).values.toVector(), scene<double>());
    }

    void anEnviPlotFileIsALibrary()
    {
        const Spectra library = io::readSpectra(
            m_scratch.write("plot.txt", "ENVI ASCII Plot File [Mon Jun 07 11:45:37 2021]\r\nColumn 1: Wavelength\r\n"
                                        "Column 2: Red sheets (n: 1;2)~~1\r\nColumn 3: Grass~~2\r\n"
                                        "  0.40   644.0   461.0\r\n  0.45   687.0   444.0\r\n"));
        QCOMPARE(library.names, (std::vector<std::string>{"Red sheets (n: 1;2)", "Grass"}));
        QCOMPARE(library.axis.coordinates, (std::vector<double>{400, 450}));
        QCOMPARE(library.values.at(1), (std::vector<double>{461, 444}));
    }

    void aFolderIsSortedNaturallyAndKeepsSixteenBits()
    {
        const Scratch folder;
        std::uint32_t band = 0;
        for (const char* name : {"a_900nm.png", "a_950.5nm.png", "a_1000nm.png", "a_1100nm.png"})
            writePng(folder.path(name), band++);
        writePng(folder.path("preview.png"), 0, 5);
        folder.write("notes.txt", "a day in the field");
        const Tensor tensor = read(folder.path());
        QCOMPARE(tensor.values.toVector(), scene<double>());
        QCOMPARE(tensor.axes[2].coordinates, (std::vector<double>{900, 950.5, 1000, 1100}));
        folder.write("a_1200nm.png", contentOf(folder.path("a_900nm.png")).left(90).toStdString());
        VERIFY_CONTAINS(failureOf([&] { (void)read(folder.path()); }),
                        "a_1200nm.png: it is a PNG image that is cut short");
    }

    void rawFormatsHaveTheirOwnOrders()
    {
        std::string lan =
            "HEAD74" + bytesOf<std::uint16_t>({2, bands, 0, 0, 0}) + bytesOf<std::uint32_t>({columns, rows});
        lan.resize(128);
        lan += bytesOf(scene<std::uint16_t>("rbc"));
        QCOMPARE(read(m_scratch.write("a.lan", lan)).values.toVector(), scene<double>());
        VERIFY_CONTAINS(m_scratch.refusal("b.lan", lan.substr(0, 1000)), "need 3320 bytes, and it has 1,000");
        const Tensor spb =
            read(m_scratch.write("a.spb", "SPB" + bytesOf<std::uint32_t>({columns, rows, bands}) +
                                              bytesOf<float>({400, 5, 415}) + bytesOf(scene<float>("bcr"))));
        QCOMPARE(spb.values.toVector(), scene<double>());
        QCOMPARE(spb.axes[2].coordinates[1], 405.0);
        m_scratch.write("esri.bil", bytesOf(scene<std::uint16_t>("rbc")));
        QCOMPARE(read(m_scratch.write("esri.hdr", "BYTEORDER I\nLAYOUT BIL\nNROWS 19\nNCOLS 21\nNBANDS 4\nNBITS 16\n"))
                     .values.toVector(),
                 scene<double>());
    }

    void aVectorOfWavelengthsMarksTheBandsOfAnNpz()
    {
        writeZip(m_scratch.path("a.npz"), {{"cube.npy", io::npyOf(Array(scene<double>("brc"), {bands, rows, columns}))},
                                           {"wl.npy", io::npyOf(Array(std::vector<double>{500, 510, 520, 530}, {4}))}});
        QCOMPARE(read(m_scratch.path("a.npz")).values.toVector(), scene<double>());
    }

    void hdf5AttributesMarkGapsAndScale()
    {
        const hid_t file = H5Fcreate(m_scratch.path("a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        const hid_t group = H5Gcreate2(file, "entry", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        const hid_t data = H5Dcreate2(group, "data", H5T_STD_U16BE,
                                      H5Screate_simple(3, std::array<hsize_t, 3>{rows, columns, bands}.data(), nullptr),
                                      H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, scene<double>().data());
        for (const auto& [name, value] : {std::pair("_FillValue", 10001.0), {"scale_factor", 0.5}}) {
            const hid_t attribute =
                H5Acreate2(data, name, H5T_NATIVE_DOUBLE, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT);
            H5Awrite(attribute, H5T_NATIVE_DOUBLE, &value);
            H5Aclose(attribute);
        }
        for (const hid_t open : {data, group, file})
            H5Idec_ref(open);
        QCOMPARE(relativeDistance(read(m_scratch.path("a.h5"), {{"variable", "/entry/data"}}).values.row(1),
                                  {0.5, missingValue, 10000.5, 15000.5}),
                 0.0);
    }

    void aLibraryDoesNotReplaceTheHeaderOfAnotherCube()
    {
        const Spectra spectra = Mixture(2, 2, 5).spectra;
        m_scratch.write("other.hdr", "ENVI\n");
        VERIFY_CONTAINS(
            failureOf([&] { io::write(catalog::libraryWriters(), spectra, {m_scratch.path("other.sli")}); }),
            "other.hdr: this would be overwritten too");
        QCOMPARE(contentOf(m_scratch.path("other.hdr")), "ENVI\n");
        for (int time = 0; time < 2; ++time)
            QCOMPARE(failureOf([&] { io::write(catalog::libraryWriters(), spectra, {m_scratch.path("own.sli")}); }),
                     "");
    }

    void exportsKeepWavelengthsAndTheirPlaceOnTheMap()
    {
        Tensor tensor = Mixture(6, 8, 5).tensor;
        tensor.place = {.x = 365000,
                        .y = 5800000,
                        .width = 30,
                        .height = 30,
                        .rotation = 12,
                        .enviProjection = {"UTM", "33", "North", "WGS-84"}};
        io::write(catalog::cubeWriters(), tensor, {m_scratch.path("out.hdr")});
        const pipeline::Loaded loaded = pipeline::load({m_scratch.path("out.hdr")});
        const pipeline::Prepared cut =
            pipeline::prepare(loaded, pipeline::stepsIn({{"keep-columns", "3-"}, {"bin", "2"}}));
        QVERIFY(
            pipeline::save(pipeline::cubeExport(), {.data = cut.data, .files = loaded.files}, m_scratch.path("out.tif"))
                .empty());
        const Tensor back = read(m_scratch.path("out.tif"));
        const Georeference place = back.place.value_or(Georeference());
        QCOMPARE_LT(relativeDistance(back.values.toVector(), std::get<Tensor>(*cut.data).values.toVector()), 1e-7);
        QCOMPARE(back.axes[2].coordinates, tensor.axes[2].coordinates);
        QCOMPARE(std::ranges::count(place.geoKeys, 32633), 1);
        QCOMPARE_LT(relativeDistance({place.x - 365000, place.y - 5800000, place.width, place.height, place.rotation},
                                     {58.68886, 12.47470, 60, 60, 12}),
                    1e-6);
        VERIFY_CONTAINS(failureOf([&] {
                            (void)pipeline::save(pipeline::cubeExport(), {.data = cut.data, .files = loaded.files},
                                                 m_scratch.path("out.img"));
                        }),
                        "this is an input");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(ImagesTest)

} // namespace spectau::test

#include "images_test.moc"
