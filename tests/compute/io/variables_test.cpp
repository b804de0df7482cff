#include "analyses/common/analysis.h"
#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

#include <matio.h>

#include <numeric>

namespace spectau::test {
namespace {

using Doubles = std::vector<double>;
using Hdf5Filler = std::function<void(const Hdf5Writer&)>;

Doubles countingFromZero(std::size_t count)
{
    Doubles values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// Its values count from 0.
void addCube(const Hdf5Writer& file, const std::string& path, const std::vector<hsize_t>& shape)
{
    file.dataset(path, H5T_NATIVE_DOUBLE, shape, countingFromZero(elementCount({shape.begin(), shape.end()})).data());
}

/// As NetCDF writes a dimension that has no coordinates.
void addDimension(const Hdf5Writer& file, const std::string& name, std::size_t size)
{
    file.numbers(name, Doubles(size));
    file.attribute(name, "NAME", {"This is a netCDF dimension but not a netCDF variable."});
}

matvar_t* matArray(const char* name, Shape shape, Doubles values)
{
    return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, int(shape.size()), shape.data(), values.data(), 0);
}

matvar_t* matText(std::string text)
{
    Shape shape{1, text.size()};
    return Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, shape.data(), text.data(), 0);
}

matvar_t* matStruct(const char* name, std::vector<matvar_t*> fields)
{
    Shape one{1, 1};
    fields.push_back(nullptr);
    return Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, one.data(), static_cast<void*>(fields.data()), 0);
}

} // namespace

/// Which array of an HDF5 or MAT file is read, and what the file says about its axes and values.
class VariablesTest : public QObject {
    Q_OBJECT

private slots:
    void dimensionsNameTheAxes()
    {
        const Tensor bandsFirst = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "r", {1, 2, 3, 4});
            file.numbers("time", {0});
            file.numbers("wavelength", {5e-7, 6e-7});
            file.attribute("wavelength", "units", {"m"});
            addDimension(file, "lon", 3);
            addDimension(file, "lat", 4);
            file.dimensions("r", {"time", "wavelength", "lon", "lat"});
        });
        QCOMPARE(bandsFirst.values.shape(), (Shape{4, 3, 2}));
        QCOMPARE(bandsFirst.values.row(1), (Doubles{4, 16}));
        QCOMPARE(bandsFirst.axes[2].coordinates, (Doubles{500, 600}));

        // A list of wavelengths for another dimension is as long as the columns.
        const Tensor swath = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "data/Rrs", {2, 2, 3});
            addDimension(file, "number_of_bands", 2);
            addDimension(file, "number_of_lines", 2);
            addDimension(file, "pixels_per_line", 3);
            file.dimensions("data/Rrs", {"number_of_bands", "number_of_lines", "pixels_per_line"});
            file.numbers("sensor/wavelength", {1, 2, 3});
            file.numbers("sensor/wavelength_3d", {400, 410});
            file.numbers("sensor/fwhm", {5, 6});
            file.numbers("sensor/good_wavelengths", {0, 1});
        });
        QCOMPARE(swath.axes[2].coordinates, (Doubles{400, 410}));
        QCOMPARE(swath.axes[2].widths, (Doubles{5, 6}));
        QCOMPARE(relativeDistance(swath.values.row(0), {missingValue, 6}), 0.0);
    }

    void aLastAxisCalledXIsNotTakenForBandsUnsaid()
    {
        const pipeline::Loaded loaded = load([](const Hdf5Writer& file) {
            addCube(file, "v", {2, 3, 4});
            file.attribute("v", "DIMENSION_LABELS", {"a", "b", "x"});
        });
        VERIFY_CONTAINS(textOf(loaded.notices), "--axes");
    }

    void depthsAreNoWavelengths()
    {
        const Tensor stack = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "v", {2, 3, 4});
            file.numbers("z", {400, 500});
            file.attribute("z", "units", {"nm"});
            addDimension(file, "y", 3);
            addDimension(file, "x", 4);
            file.dimensions("v", {"z", "y", "x"});
        });
        QCOMPARE(stack.values.shape(), (Shape{3, 4, 2}));
        QVERIFY(stack.axes[2].coordinates.empty());
    }

    void neXusNamesItsSignalAndAxes()
    {
        const Tensor linked = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "entry/detector/counts", {2, 3, 4});
            addCube(file, "entry/detector/dark", {3, 3, 4});
            file.numbers("entry/data/energy", {1, 3, 5}); // The edges of two bins.
            file.attribute("entry/data/energy", "units", {"keV"});
            H5Lcreate_soft("/entry/detector/counts", file.id(), "entry/data/counts", H5P_DEFAULT, H5P_DEFAULT);
            file.attribute("entry/data", "NX_class", {"NXdata"});
            addCube(file, "entry/control/data", {4, 4, 4});
            file.attribute("entry/control", "NX_class", {"NXmonitor"});
            file.attribute("entry/control", "signal", {"data"});
            file.attribute("entry/data", "signal", {"counts"});
            file.attribute("entry/data", "axes", {"energy", ".", "."});
        });
        QCOMPARE(linked.values.shape(), (Shape{3, 4, 2}));
        QCOMPARE(linked.axes[2].coordinates, (Doubles{2, 4}));
        QCOMPARE(linked.axes[2].unit, "keV");

        const Tensor old = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "e/data", {2, 3, 4});
            file.numberAttribute("e/data", "signal", {1});
            file.attribute("e/data", "axes", {"sample_y:angle:sample_x"});
        });
        QCOMPARE(old.values.shape(), (Shape{2, 4, 3}));
    }

    void hyperSpyHasAGroupForEachAxis()
    {
        const Tensor stack = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "Experiments/s/data", {2, 3, 4});
            for (const char* axis : {"0", "1", "2"}) {
                const std::string group = std::string("Experiments/s/axis-") + axis;
                H5Gclose(H5Gcreate2(file.id(), group.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
                file.numberAttribute(group, "navigate", {*axis == '0' ? 1.0 : 0.0});
                file.numberAttribute(group, "offset", {0.5});
                file.numberAttribute(group, "scale", {0.25});
                file.attribute(group, "units", {"µm"});
            }
        });
        QCOMPARE(stack.values.shape(), (Shape{3, 4, 2}));
        QCOMPARE(stack.axes[2].coordinates, (Doubles{500, 750}));
    }

    void productsOfSatellitesDescribeThemselves()
    {
        const Tensor prisma = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "S/Data Fields/SWIR_Cube", {2, 3, 4});
            addCube(file, "S/Data Fields/A_PIXEL_L2_ERR_MATRIX", {2, 3, 4});
            file.numberAttribute("/", "List_Cw_Swir", {2000, 1000, 0});
            file.numberAttribute("/", "L2ScaleSwirMin", {1});
            file.numberAttribute("/", "L2ScaleSwirMax", {1 + 2 * 65'535});
        });
        QCOMPARE(relativeDistance(prisma.values.row(0), {1, 9, missingValue}), 0.0);

        const Tensor grid = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "HDFEOS/GRIDS/G/Data Fields/toa", {2, 3, 4});
            file.numberAttribute("HDFEOS/GRIDS/G/Data Fields/toa", "wavelengths", {400, 500});
            file.texts("HDFEOS INFORMATION/StructMetadata.0",
                       {"DataFieldName=\"toa\"\n\tDimList=(\"Band\",\"XDim\",\"YDim\")\n"});
        });
        QCOMPARE(grid.values.shape(), (Shape{4, 3, 2}));
        QCOMPARE(grid.axes[2].coordinates, (Doubles{400, 500}));
    }

    void aPreviewIsNotTheData()
    {
        const Tensor cube = cubeIn([](const Hdf5Writer& file) {
            addCube(file, "Thumbnail/image", {9, 9, 3});
            addCube(file, "survey", {1, 1, 20, 20});
            addCube(file, "spectra", {5, 1, 2, 3});
            for (const char* name : {"survey", "spectra"})
                file.attribute(name, "DIMENSION_LABELS", {"C", "Z", "Y", "X"});
        });
        QCOMPARE(cube.values.shape(), (Shape{2, 3, 5}));
    }

    void storedValuesFollowTheConventions()
    {
        const auto valuesWith = [&](const Hdf5Filler& describe) {
            const std::array<std::int16_t, 4> stored{-32'767, -2, 3, 100};
            return cubeIn([&](const Hdf5Writer& file) {
                       file.dataset("v", H5T_NATIVE_INT16, {1, 1, 4}, stored.data());
                       file.attribute("/", "_NCProperties", {"version=2"});
                       describe(file);
                   })
                .values.toVector();
        };
        constexpr double none = missingValue;
        QCOMPARE(relativeDistance(valuesWith([](const Hdf5Writer&) {}), {none, -2, 3, 100}), 0.0);
        const Doubles unsignedValues = valuesWith([](const Hdf5Writer& file) {
            file.attribute("v", "_Unsigned", {"true"});
            file.numberAttribute("v", "_FillValue", {-2}, H5T_NATIVE_INT16);
            file.numberAttribute("v", "missing_value", {3}, H5T_NATIVE_INT16);
        });
        QCOMPARE(relativeDistance(unsignedValues, {32'769, none, none, 100}), 0.0);
        for (const bool isUnpacked : {false, true}) {
            const Doubles valid = valuesWith([&](const Hdf5Writer& file) {
                file.numberAttribute("v", "scale_factor", {0.5});
                file.numberAttribute("v", "valid_range", {0, 60}, isUnpacked ? H5T_NATIVE_FLOAT : H5T_NATIVE_INT16);
            });
            QCOMPARE(relativeDistance(valid, {none, none, 1.5, isUnpacked ? 50 : none}), 0.0);
        }
        const Doubles byBand = valuesWith([](const Hdf5Writer& file) {
            file.numberAttribute("v", "scale_factor", {1, 2, 3, 4});
            file.attribute("v", "add_offset", {"10"});
        });
        QCOMPARE(relativeDistance(byBand, {none, 6, 19, 410}), 0.0);
        VERIFY_CONTAINS(
            failureOf([&] {
                (void)valuesWith([](const Hdf5Writer& file) { file.numberAttribute("v", "scale_factor", {1, 2, 3}); });
            }),
            "scale_factor of its variable v has 3 values for 4 bands");
    }

    void lzfIsUnpackedAndAnUnknownFilterIsNamed()
    {
        // Two literal bytes, and then ten that repeat those from two bytes back.
        const std::string chunk("\1\7\x09\xE0\1\1", 6);
        const Tensor cube = cubeIn([&](const Hdf5Writer& file) { file.packedChunk("v", {2, 3, 2}, 32'000, chunk); });
        QCOMPARE(cube.values.row(5), (Doubles{7, 9}));
        VERIFY_CONTAINS(refusal([&](const Hdf5Writer& file) {
                            file.packedChunk("v", {2, 3, 2}, 32'000, "\xE0\1\1");
                        }),
                        "v is damaged");
        VERIFY_CONTAINS(refusal([&](const Hdf5Writer& file) {
                            file.packedChunk("v", {2, 3, 2}, 300, chunk);
                        }),
                        "(number 300)");
    }

    void aUserBlockMayComeFirst()
    {
        for (const std::size_t size : {512, 4096}) {
            addCube(Hdf5Writer(m_scratch.path("u.h5"), size), "v", {40, 40, 40});
            QCOMPARE(cellsOf(*pipeline::load({m_scratch.path("u.h5")}).data).toVector(), countingFromZero(64'000));
        }
    }

    void noOtherFileIsOpened()
    {
        const std::filesystem::path other = m_scratch.path("other.h5");
        addCube(Hdf5Writer(other), "g/v", {2, 2, 2});
        const auto link = [&](const Hdf5Writer& file, const char* name) {
            H5Lcreate_external(other.c_str(), "/g", file.id(), name, H5P_DEFAULT, H5P_DEFAULT);
        };
        VERIFY_CONTAINS(refusal([&](const Hdf5Writer& file) {
                            link(file, "z");
                            H5Lcreate_soft("/z/v", file.id(), "soft", H5P_DEFAULT, H5P_DEFAULT);
                            file.numbers("axis", {1, 2, 3});
                        }),
                        "soft is kept in another file");
        VERIFY_CONTAINS(refusal([&](const Hdf5Writer& file) {
                            link(file, "X");
                            file.texts("obs/_index", {"c"});
                            file.texts("var/_index", {"g"});
                        }),
                        "keeps values in other files");
        VERIFY_CONTAINS(
            refusal([&](const Hdf5Writer& file) {
                const hid_t space = H5Screate_simple(3, std::array<hsize_t, 3>{2, 2, 2}.data(), nullptr);
                const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
                H5Pset_virtual(creation, space, other.c_str(), "/g/v", space);
                H5Dclose(H5Dcreate2(file.id(), "v", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
                H5Pclose(creation);
                H5Sclose(space);
            }),
            "is virtual");
        const pipeline::Loaded beside = load([&](const Hdf5Writer& file) {
            link(file, "more");
            addCube(file, "v", {1, 2, 3});
        });
        VERIFY_CONTAINS(textOf(beside.notices), "is not read: more");
    }

    void partsOfAnotherFormatAreNotItsData()
    {
        VERIFY_CONTAINS(refusal([](const Hdf5Writer& file) {
                            file.numbers("assays/RNA/counts/data", {1, 2});
                        }),
                        "h5Seurat");
    }

    void eachStructHasItsOwnFluorescenceAxes()
    {
        const auto eem = [](const char* name, std::size_t samples, double first) {
            return matStruct(name, {matArray("X", {samples, 3, 2}, Doubles(6 * samples)),
                                    matArray("Em", {3, 1}, {first, 410, 420}), matArray("Ex", {2, 1}, {250, 260})});
        };
        const Tensor tensor = tensorInMat(matOf({eem("A", 2, 399), eem("B", 3, 400)}));
        QVERIFY(!tensor.isImage);
        QCOMPARE(tensor.axes[0].name, "Sample");
        QCOMPARE(tensor.axes[1].coordinates, (Doubles{400, 410, 420}));
        QCOMPARE(tensor.axes[2].name, "Excitation");
    }

    void toolboxesFoldTheirMatrices()
    {
        const Tensor modes =
            tensorInMat(matOf({matArray("X", {2, 6}, countingFromZero(12)), matArray("DimX", {1, 3}, {2, 3, 2})}));
        QCOMPARE(modes.values.shape(), (Shape{2, 3, 2}));
        QCOMPARE(modes.values.row(1), (Doubles{2, 8}));
        const Tensor image = tensorInMat(matOf(
            {matStruct("d", {matArray("data", {6, 2}, countingFromZero(12)), matArray("imagesize", {1, 2}, {2, 3})})}));
        QCOMPARE(image.values.toVector(), modes.values.toVector());
    }

    void aDatasetObjectHasScalesForItsAxes()
    {
        Shape shape{3, 2};
        std::array cells{matArray(nullptr, {1, 2}, {1, 2}),
                         matArray(nullptr, {1, 3}, {300, 310, 320}),
                         matArray(nullptr, {1, 2}, {250, 260}),
                         matText("Sample"),
                         matText("Emission"),
                         matText("Ex")};
        matvar_t* scales =
            Mat_VarCreate("axisscale", MAT_C_CELL, MAT_T_CELL, 2, shape.data(), static_cast<void*>(cells.data()), 0);
        std::string file = matOf({matStruct("EEM", {matArray("data", {2, 3, 2}, countingFromZero(12)), scales})});
        // An object is a struct with the name of its class after its own name.
        file.insert(176, std::string("\1\0\0\0\7\0\0\0dataset\0", 16));
        file[144] = MAT_C_OBJECT;
        const auto size = std::uint32_t(file.size() - 136);
        file.replace(132, 4, reinterpret_cast<const char*>(&size), 4);
        const Tensor tensor = tensorInMat(file);
        QCOMPARE(tensor.values.row(1), (Doubles{2, 8}));
        QCOMPARE(tensor.axes[1].name, "Emission");
        QCOMPARE(tensor.axes[2].name, "Excitation");
        QCOMPARE(tensor.axes[2].coordinates, (Doubles{250, 260}));
    }

private:
    pipeline::Loaded load(const Hdf5Filler& fill)
    {
        fill(Hdf5Writer(m_scratch.path("a.h5")));
        return pipeline::load({m_scratch.path("a.h5")});
    }

    Tensor cubeIn(const Hdf5Filler& fill) { return std::get<Tensor>(*load(fill).data); }

    QString refusal(const Hdf5Filler& fill)
    {
        return failureOf([&] { (void)load(fill); });
    }

    /// It frees the variables.
    std::string matOf(const std::vector<matvar_t*>& variables)
    {
        mat_t* file = Mat_CreateVer(m_scratch.path("made.mat").c_str(), nullptr, MAT_FT_MAT5);
        for (matvar_t* variable : variables) {
            Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE);
            Mat_VarFree(variable);
        }
        Mat_Close(file);
        return contentOf(m_scratch.path("made.mat")).toStdString();
    }

    Tensor tensorInMat(const std::string& file) { return std::get<Tensor>(*m_scratch.load("a.mat", file).data); }

    Scratch m_scratch;
};

SPECTAU_TEST(VariablesTest)

} // namespace spectau::test

#include "variables_test.moc"
