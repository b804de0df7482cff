#include "io/writers.h"
#include "pipeline/catalog.h"
#include "support/files.h"
#include "support/registry.h"

#include <cpl_string.h>
#include <gdal_utils.h>
#include <netcdf.h>
#include <ogr_srs_api.h>
#include <tiffio.h>

#include <QProcess>

/// GDAL makes these tests' files and judges their exports. It is loaded only now, so that other tests start quickly.
#define FROM_GDAL(name) (reinterpret_cast<decltype(&(name))>(system::librarySymbol("libgdal.so", #name)))
#define FROM_NETCDF(name) (reinterpret_cast<decltype(&(name))>(system::librarySymbol("libnetcdf.so", #name)))

namespace spectau::test {
namespace {

constexpr std::size_t sceneHeight = 18;
constexpr std::size_t sceneWidth = 20;

using CellRule = std::function<double(std::size_t row, std::size_t column, std::size_t band)>;

double ramp(std::size_t row, std::size_t column, std::size_t band)
{
    return double(1 + 50 * band + row + column);
}

bool isInHole(std::size_t row, std::size_t column)
{
    return row < 16 && column < 16;
}

/// The ramp, with a mark in the first tile.
CellRule holed(double mark)
{
    return [mark](std::size_t i, std::size_t j, std::size_t k) { return isInHole(i, j) ? mark : ramp(i, j, k); };
}

/// Three bands of the ramp, and a fourth that is 0 in the hole.
double rampAndAlpha(std::size_t row, std::size_t column, std::size_t band)
{
    if (band < 3)
        return ramp(row, column, band);
    return isInHole(row, column) ? 0 : 255;
}

std::vector<double> cells(std::size_t count, const CellRule& cell = ramp)
{
    std::vector<double> values;
    for (std::size_t i = 0; i < sceneHeight * sceneWidth * count; ++i)
        values.push_back(cell(i / count / sceneWidth, i / count % sceneWidth, i % count));
    return values;
}

std::string shortsOf(const std::vector<double>& values)
{
    const std::vector<std::int16_t> shorts(values.begin(), values.end());
    return {reinterpret_cast<const char*>(shorts.data()), 2 * shorts.size()};
}

std::string rawHeader(std::size_t count, std::string_view more = "")
{
    return fmt::format("ENVI\nlines = {}\nsamples = {}\nbands = {}\ndata type = 2\ninterleave = bip\n{}\n", sceneHeight,
                       sceneWidth, count, more);
}

const Tensor& cubeIn(const pipeline::Loaded& loaded)
{
    return std::get<Tensor>(*loaded.data);
}

/// A page of 16-bit grey for each plane, with the description on the first.
void writeStack(const std::filesystem::path& path, const std::string& description, const std::vector<double>& values,
                std::size_t height = sceneHeight, std::size_t width = sceneWidth)
{
    TIFF* file = TIFFOpen(path.c_str(), "w");
    std::string bytes = shortsOf(values);
    for (std::size_t at = 0; at < bytes.size(); at += 2 * height * width) {
        TIFFSetField(file, TIFFTAG_IMAGEWIDTH, std::uint32_t(width));
        TIFFSetField(file, TIFFTAG_IMAGELENGTH, std::uint32_t(height));
        TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 16);
        TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        if (at == 0)
            TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
        TIFFWriteEncodedStrip(file, 0, bytes.data() + at, tmsize_t(2 * height * width));
        TIFFWriteDirectory(file);
    }
    TIFFClose(file);
}

/// These bands of the ramp, one after another.
std::vector<double> planes(const std::vector<std::size_t>& order)
{
    std::vector<double> values;
    for (const std::size_t band : order)
        std::ranges::copy(cells(1, [band](auto i, auto j, auto) { return ramp(i, j, band); }),
                          std::back_inserter(values));
    return values;
}

/// Bands × rows × columns, with the bands as records, stored as 100 less than twice the ramp.
void writeNetCdf(const std::filesystem::path& path, int version, nc_type type, const std::string& history)
{
    int file = 0;
    int cube = 0;
    int axis = 0;
    std::array<int, 3> dimensions{};
    const Shape sizes{2, sceneHeight, sceneWidth};
    FROM_NETCDF(nc_create)(path.c_str(), version, &file);
    for (const auto& [k, name] : {std::pair(0, "wavelength"), {1, "y"}, {2, "x"}})
        FROM_NETCDF(nc_def_dim)(file, name, k == 0 ? NC_UNLIMITED : sizes[k], &dimensions[k]);
    FROM_NETCDF(nc_def_var)(file, "wavelength", NC_DOUBLE, 1, dimensions.data(), &axis);
    FROM_NETCDF(nc_put_att_text)(file, axis, "units", 2, "um");
    FROM_NETCDF(nc_def_var)(file, "reflectance", type, 3, dimensions.data(), &cube);
    for (const auto& [name, value] : {std::pair("scale_factor", 0.5), {"add_offset", 50.0}, {"_FillValue", -128.0}})
        FROM_NETCDF(nc_put_att_double)(file, cube, name, name[0] == '_' ? type : NC_DOUBLE, 1, &value);
    FROM_NETCDF(nc_put_att_text)(file, NC_GLOBAL, "history", history.size(), history.data());
    FROM_NETCDF(nc_enddef)(file);
    std::vector<double> values = planes({0, 1});
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = isInHole(i / sceneWidth % sceneHeight, i % sceneWidth) ? -128 : 2 * values[i] - 100;
    const Shape start(3);
    FROM_NETCDF(nc_put_vara_double)(file, cube, start.data(), sizes.data(), values.data());
    FROM_NETCDF(nc_put_var_double)(file, axis, std::array{0.45, 0.55}.data());
    FROM_NETCDF(nc_close)(file);
}

} // namespace

#define COMPARE_VALUES(loaded, expected) QCOMPARE(relativeDistance(cubeIn(loaded).values.toVector(), expected), 0.0)

class RastersTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder = std::make_unique<Scratch>(); }

    void everyFormatGivesTheSameCube()
    {
        for (const auto& [name, options] : {std::pair("bits.tif", "-ot UInt16 -co NBITS=12"),
                                            {"planes.tif", "-ot UInt16 -co NBITS=10 -co INTERLEAVE=BAND -co TILED=YES"},
                                            {"half.tif", "-ot Float32 -co NBITS=16"},
                                            {"box.jp2", "-co QUALITY=100 -co REVERSIBLE=YES"},
                                            {"stream.j2k", "-ot UInt16 -co QUALITY=100 -co REVERSIBLE=YES"},
                                            {"packed.img", "-of HFA -co COMPRESSED=YES"},
                                            {"spilt.img", "-of HFA -co USE_SPILL=YES"}}) {
            translate(name, options, 5);
            COMPARE_VALUES(load(name), cells(5));
        }
        QCOMPARE(load("spilt.img").files.size(), 2U);
        for (const char* name : {"box.jp2", "packed.img", "bits.tif"}) {
            const QByteArray bytes = contentOf(m_folder->path(name));
            VERIFY_CONTAINS(m_folder->refusal("cut", bytes.left(bytes.size() / 2).toStdString()),
                            "cut short or damaged");
        }
    }

    void classicNetCdfFollowsItsNamesAndAttributes()
    {
        for (const auto& [version, type] : {std::pair(0, NC_BYTE), {NC_64BIT_OFFSET, NC_SHORT}, {0, NC_FLOAT}}) {
            const std::string history(type == NC_SHORT ? 9000 : 9, 'x'); // One file is mostly header.
            writeNetCdf(m_folder->path("a.nc"), version, type, history);
            COMPARE_VALUES(load("a.nc"), cells(2, holed(missingValue)));
            QCOMPARE(cubeIn(load("a.nc")).axes[2].coordinates, (std::vector<double>{450, 550}));
            const std::string bytes = contentOf(m_folder->path("a.nc")).toStdString();
            VERIFY_CONTAINS(m_folder->refusal("cut.nc", bytes.substr(0, history.size() + 800)), "cut short or damaged");
        }
    }

    void everyMarkOfMissingPixelsHolds()
    {
        const std::string colours = "-ot Byte -b 1 -b 2 -b 3 ";
        for (const auto& [name, options] : {std::pair("alpha.tif", "-b 4 -co PHOTOMETRIC=RGB -co ALPHA=YES"),
                                            {"alpha.png", "-b 4"},
                                            {"alpha.jp2", "-b 4 -co ALPHA=YES -co QUALITY=100 -co REVERSIBLE=YES"},
                                            {"inside.tif", "-mask 4 -of COG"},
                                            {"beside.tif", "-mask 4"}}) {
            translate(name, colours + options, 4, rampAndAlpha);
            COMPARE_VALUES(load(name), cells(3, holed(missingValue)));
        }
        for (const auto& [name, options] :
             {std::pair("sparse.tif", "-co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"),
              {"sidecar.tif", "-co PROFILE=BASELINE"},
              {"erdas.img", "-of HFA"}}) {
            translate(name, std::string("-a_nodata -7 ") + options, 3, holed(-7));
            COMPARE_VALUES(load(name), cells(3, holed(missingValue)));
        }
        QCOMPARE(load("beside.tif").files.back().path.filename(), "beside.tif.msk");
        QCOMPARE(load("sidecar.tif").files.back().path.filename(), "sidecar.tif.aux.xml");
        QCOMPARE(pipeline::filesAmong({m_folder->path("beside.tif"), m_folder->path("beside.tif.msk")}).size(), 1U);
        m_folder->write("beside.tif.msk", "II*");
        VERIFY_CONTAINS(failureOf([&] { (void)load("beside.tif"); }), "its mask, beside.tif.msk, is damaged");
    }

    void aMeasuredBandThatIsMarkedAsAlphaIsKept()
    {
        translate("aerial.tif", "-ot Byte -co PHOTOMETRIC=RGB -co ALPHA=YES", 4);
        COMPARE_VALUES(load("aerial.tif"), cells(4));
        VERIFY_CONTAINS(textOf(load("aerial.tif").notices), "Band 4 is marked as alpha");
    }

    void sidecarsDescribeTheBandsAndThePlace()
    {
        translate("a.tif", "", 2);
        const auto sidecar = [&](std::string_view first, std::string_view second) {
            m_folder->write("a.tif.aux.xml", fmt::format(R"(<PAMDataset><PAMRasterBand band="1">{}</PAMRasterBand>)"
                                                         R"(<PAMRasterBand band="2">{}</PAMRasterBand></PAMDataset>)",
                                                         first, second));
            return load("a.tif");
        };
        const auto micrometres = [](double value) {
            return fmt::format(R"(<Metadata domain="IMAGERY"><MDI key="CENTRAL_WAVELENGTH_UM">{}</MDI></Metadata>)",
                               value);
        };
        const std::vector<double> wavelengths{450, 550};
        QCOMPARE(cubeIn(sidecar(micrometres(0.45), micrometres(0.55))).axes[2].coordinates, wavelengths);
        QCOMPARE(
            cubeIn(sidecar("<Description>450 Nanometers</Description>", "<Description>550 Nanometers</Description>"))
                .axes[2]
                .coordinates,
            wavelengths);
        QCOMPARE(relativeDistance(cubeIn(sidecar("<NoDataValue>1</NoDataValue>", "<Scale>2</Scale>")).values.row(0),
                                  {missingValue, 102}),
                 0.0);
        QCOMPARE(sidecar(R"(<Metadata><MDI key="STATISTICS_MEAN">3</MDI></Metadata>)", "").files.size(), 1U);
        VERIFY_CONTAINS(failureOf([&] { (void)sidecar("<Scale", ""); }), "a.tif.aux.xml: it is cut short or damaged");

        translate("b.tif", "", 2);
        m_folder->write("b.tfw", "30\n0\n0\n-30\n1015\n1985\n");
        const Georeference place = cubeIn(load("b.tif")).place.value_or(Georeference());
        QCOMPARE((std::vector{place.x, place.y, place.width}), (std::vector<double>{1000, 2000, 30}));
    }

    void aFileCannotLeadGdalToAnother()
    {
        // Opening the pipe would wait for ever, since nothing writes to it.
        const std::string pipe = m_folder->path("pipe").string();
        QCOMPARE(QProcess::execute("mkfifo", {pipe.c_str()}), 0);
        translate("a.tif", "", 2);
        for (const std::string& other : {pipe, "/vsigzip/" + pipe, "/vsisubfile/0_9," + pipe}) {
            m_folder->write("a.tif.aux.xml",
                            fmt::format(R"(<PAMDataset><SRS>+init={0}:1</SRS><Metadata domain="OVERVIEWS">)"
                                        R"(<MDI key="OVERVIEW_FILE">{0}</MDI></Metadata></PAMDataset>)",
                                        other));
            COMPARE_VALUES(load("a.tif"), cells(2));
        }
        translate("b.tif", "", 1);
        translate("b.tif.msk", "-of VRT -ot Byte -mo INTERNAL_MASK_FLAGS_1=2", 1);
        VERIFY_CONTAINS(failureOf([&] { (void)load("b.tif"); }), "its mask, b.tif.msk, is damaged");
    }

    void aHyperstackHasACubeForEachSliceAndTime()
    {
        const std::string ome = R"(<OME><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" SizeT="1">)"
                                R"(<Channel EmissionWavelength="450"/><Channel EmissionWavelength="550"/>)"
                                R"(<TiffData/></Pixels></Image></OME>)";
        writeStack(m_folder->path("j.tif"), "ImageJ=1.54f\nimages=4\nchannels=2\nslices=2\n", planes({5, 6, 0, 1}));
        writeStack(m_folder->path("o.tif"), ome, planes({5, 0, 6, 1}));
        writeStack(m_folder->path("t.tif"), R"({"shape": [2, 2, 18, 20], "axes": "ETYX"})", planes({5, 0, 6, 1}));
        for (const char* name : {"j.tif", "o.tif", "t.tif"}) {
            VERIFY_CONTAINS(textOf(load(name).notices), "It holds 2 cubes");
            COMPARE_VALUES(load(name, {{"variable", "2"}}), cells(2));
            QCOMPARE(cubeIn(load(name, {{"variable", "all"}})).values.shape(), (Shape{2, sceneHeight, sceneWidth, 2}));
            VERIFY_CONTAINS(failureOf([&] { (void)load(name, {{"variable", "3"}}); }), "can be 1 to 2, or all");
        }
        QCOMPARE(cubeIn(load("o.tif")).axes[2].coordinates, (std::vector<double>{450, 550}));
    }

    void omeImagesTakeThePagesThatTheyName()
    {
        const std::string pixels = R"(<Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="1" SizeT="1">)";
        writeStack(m_folder->path("a.tif"),
                   fmt::format(R"(<OME><Image>{0}<TiffData IFD="3"/><TiffData IFD="2" FirstC="1"/></Pixels></Image>)"
                               R"(<Image>{0}<TiffData IFD="0" PlaneCount="2"/></Pixels></Image></OME>)",
                               pixels),
                   planes({5, 6, 1, 0}));
        COMPARE_VALUES(load("a.tif"), cells(2));
        QCOMPARE(load("a.tif").offers.at("variable").size(), 2U);
    }

    void anArrayKeepsItsOwnAxesAndCalibration()
    {
        for (const char* description : {R"({"shape": [18, 20, 3], "axes": "YXC"})", "shape=(18,20,3)"}) {
            writeStack(m_folder->path("a.tif"), description, cells(3), sceneWidth, 3);
            COMPARE_VALUES(load("a.tif"), cells(3));
        }
        VERIFY_CONTAINS(textOf(load("a.tif").notices), "the last is taken as the bands");
        writeStack(m_folder->path("b.tif"), "ImageJ=1.54f\nimages=2\ncf=0\nc0=-100.0\nc1=2.0\n", planes({0, 1}));
        QCOMPARE(cubeIn(load("b.tif")).values.row(0), (std::vector<double>{-98, 2}));
        writeStack(m_folder->path("c.tif"), "ImageJ=1.54f\nimages=3\n", planes({0, 1}));
        VERIFY_CONTAINS(failureOf([&] { (void)load("c.tif"); }), "cut short");
    }

    void otherLayersOfAFolderAreNoBands()
    {
        using Names = std::vector<std::string>;
        for (const auto& [folder, names] :
             {std::pair<std::string, Names>{"landsat",
                                            {"SR_B2.tif", "SR_B3.tif", "ST_B10.tif", "QA_PIXEL.tif", "ST_ATRAN.tif"}},
              {"sentinel", {"B08_20m.jp2", "B8A_20m.jp2", "B09_20m.jp2", "SCL_20m.jp2"}},
              {"scope",
               {"cloud_ex405nm_em450nm.png", "cloud_ex405nm_em550nm.png", "cloud_ex405nm_em650nm.png", "dark.png"}}}) {
            create_directory(m_folder->path(folder));
            for (std::size_t k = 0; k < names.size(); ++k)
                translate(fmt::format("{}/{}", folder, names[k]),
                          fmt::format("-ot UInt16 -b {}{}", k + 1,
                                      folder == "sentinel" ? " -co QUALITY=100 -co REVERSIBLE=YES" : ""),
                          5);
            COMPARE_VALUES(load(folder), cells(3));
            VERIFY_CONTAINS(textOf(load(folder).notices), names[3].c_str());
        }
        QCOMPARE(cubeIn(load("scope")).axes[2].coordinates, (std::vector<double>{450, 550, 650}));
    }

    void frameOffsetsAreSkipped()
    {
        const std::string values = shortsOf(cells(2));
        for (const auto& [key, length] : {std::pair<const char*, std::size_t>{"major", sceneWidth * 4}, {"minor", 4}}) {
            std::string padded;
            for (std::size_t at = 0; at < values.size(); at += length)
                padded += "abc" + values.substr(at, length) + "d";
            m_folder->write("a.raw", padded);
            COMPARE_VALUES(m_folder->load("a.hdr", rawHeader(2, fmt::format("{} frame offsets = {{3, 1}}", key))),
                           cells(2));
        }
        VERIFY_CONTAINS(m_folder->refusal("a.hdr", rawHeader(2, "file type = ENVI Meta File")), "not raw data");
    }

    void aHeaderFindsItsDataByTheirSize()
    {
        m_folder->write("a.hdr", rawHeader(2));
        m_folder->write("a.dat", "notes of the day");
        m_folder->write("a.hyspex", shortsOf(cells(2)));
        m_folder->write("b.cube", shortsOf(cells(2)));
        const std::string esri = "BYTEORDER I\nLAYOUT BIP\nNROWS 18\nNCOLS 20\nNBANDS 2\nNBITS 16\n" +
                                 std::string(5000, '\n') + "WAVELENGTHS\n450\n550\nWAVELENGTHS_END\n";
        m_folder->write("b.hdr", esri);
        for (const char* name : {"a.hdr", "a.hyspex", "b.hdr", "b.cube"})
            COMPARE_VALUES(load(name), cells(2));
        QCOMPARE(cubeIn(load("b.cube")).axes[2].coordinates, (std::vector<double>{450, 550}));
        QCOMPARE(m_folder->load("a.csv", "id,x,y\np,1,2\nq,3,5\n").files.size(), 1U);
        VERIFY_CONTAINS(m_folder->refusal("lone.hdr", esri), "no data file");
    }

    void anUndeclaredNoDataValueIsMissingAndSaidToBe()
    {
        for (const double mark : {-9999, -32768}) {
            translate("a.tif", "", 2, holed(mark));
            for (const char* name : {"source.hdr", "a.tif"}) {
                COMPARE_VALUES(load(name), cells(2, holed(missingValue)));
                VERIFY_CONTAINS(textOf(load(name).notices), fmt::format("{}", mark).c_str());
            }
        }
        const CellRule depth = [](auto i, auto j, auto k) { return ramp(i, j, k) - 10000; };
        translate("b.tif", "", 2, depth);
        COMPARE_VALUES(load("b.tif"), cells(2, depth));
    }

    void anyProjectionSurvivesEitherFormat()
    {
        for (const char* code : {"32733", "4326", "3035", "27700", "2263"}) {
            translate("a.tif", fmt::format("-a_srs EPSG:{} -a_ullr 10 50 30 32", code), 2);
            for (const auto& [from, to] : {std::pair("a.tif", "b.hdr"), {"b.hdr", "c.tif"}, {"a.tif", "d.tif"}})
                QCOMPARE(textOf(io::write(catalog::cubeWriters(), cubeIn(load(from)), {m_folder->path(to)})), "");
            const QString expected = placeByGdal("a.tif");
            VERIFY_CONTAINS(expected, "+proj=");
            QCOMPARE(placeByGdal("c.tif"), expected);
            QCOMPARE(placeByGdal("d.tif"), expected);
            QCOMPARE(placeByGdal("b.img"), QString(expected).replace("us-ft", "ft")); // GDAL reads ENVI's feet so.
        }
    }

    void whatIsWrittenReadsBackAsItself()
    {
        Tensor cube = Tensor::of(Array(cells(4, holed(missingValue)), {sceneHeight, sceneWidth, 4}));
        cube.defaultBands = {2, 1, 0};
        cube.valueKind = ValueKind::Reflectance;
        for (const auto& [quantity, unit] :
             {std::pair("Wavelength", "nm"), {"Wavenumber", "cm⁻¹"}, {"Energy", ""}, {"Energy", "eV"}}) {
            cube.axes[2] = {"Band", quantity, unit, {4.5, 3, 2, 1}, {1, 1, 2, 2}, {"a & b", "<c>", "µ", "d"}};
            for (const char* name : {"a.hdr", "b.tif"}) {
                io::write(catalog::cubeWriters(), cube, {m_folder->path(name)});
                const pipeline::Loaded back = load(name);
                const auto partsOf = [](const Tensor& tensor) {
                    const TensorAxis& axis = tensor.axes[2];
                    return std::tie(axis.quantity, axis.unit, axis.coordinates, axis.widths, axis.labels,
                                    tensor.defaultBands, tensor.valueKind);
                };
                COMPARE_VALUES(back, cube.values.toVector());
                QVERIFY2(partsOf(cubeIn(back)) == partsOf(cube), name);
                QCOMPARE(textOf(back.notices), "");
            }
        }
        m_folder->write("b.tif.aux.xml", "<PAMDataset/>");
        VERIFY_CONTAINS(textOf(io::write(catalog::cubeWriters(), cube, {m_folder->path("b.tif")})),
                        "b.tif.aux.xml is older");
    }

private:
    [[nodiscard]] pipeline::Loaded load(const std::string& name, const Settings& options = {}) const
    {
        return pipeline::load({m_folder->path(name), options});
    }

    /// Writes source.hdr, and has gdal_translate make a file of it.
    void translate(const std::string& name, const std::string& options, std::size_t count,
                   const CellRule& cell = ramp) const
    {
        m_folder->write("source.hdr", rawHeader(count));
        const std::filesystem::path raw = m_folder->write("source.raw", shortsOf(cells(count, cell)));
        FROM_GDAL(GDALAllRegister)();
        FROM_GDAL(CPLSetConfigOption)("GDAL_TIFF_INTERNAL_MASK", name == "beside.tif" ? "NO" : nullptr);
        char** words = FROM_GDAL(CSLTokenizeString)(options.c_str());
        GDALTranslateOptions* parsed = FROM_GDAL(GDALTranslateOptionsNew)(words, nullptr);
        GDALDatasetH source = FROM_GDAL(GDALOpen)(raw.c_str(), GA_ReadOnly);
        FROM_GDAL(GDALClose)(FROM_GDAL(GDALTranslate)(m_folder->path(name).c_str(), source, parsed, nullptr));
        FROM_GDAL(GDALClose)(source);
        FROM_GDAL(GDALTranslateOptionsFree)(parsed);
        FROM_GDAL(CSLDestroy)(words);
    }

    /// Its transform, and its projection as PROJ's parameters.
    [[nodiscard]] QString placeByGdal(const std::string& name) const
    {
        GDALDatasetH image = FROM_GDAL(GDALOpen)(m_folder->path(name).c_str(), GA_ReadOnly);
        std::array<double, 6> transform{};
        char* text = nullptr;
        FROM_GDAL(GDALGetGeoTransform)(image, transform.data());
        FROM_GDAL(OSRExportToProj4)(FROM_GDAL(GDALGetSpatialRef)(image), &text);
        QString words = text;
        for (const double number : transform)
            words += " " + QString::number(number + 0.0);
        FROM_GDAL(VSIFree)(text);
        FROM_GDAL(GDALClose)(image);
        return words;
    }

    std::unique_ptr<Scratch> m_folder;
};

SPECTAU_TEST(RastersTest)

} // namespace spectau::test

#include "rasters_test.moc"
