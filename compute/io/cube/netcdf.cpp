// Classic NetCDF, which GDAL opens. NetCDF-4 is HDF5, and both follow the rules in io/arrays.

#include "io/arrays/variable_values.h"
#include "io/formats.h"
#include "io/helper/gdal.h"

namespace spectau::io {
namespace {

Dataset readNetCdf(Input& input)
{
    if (input.bytes().view.starts_with("CDF\5"))
        throw InputError("it is NetCDF with 64-bit data (CDF-5), which GDAL does not read")
            .withRemedy("convert it with nccopy -k nc4");
    Gdal gdal(input.stopToken());
    const NamedFile file = namedFile("data.nc", input.bytes(), input.path());
    Variables variables;
    for (const StoredVariable& stored : gdal.netCdfVariables(file)) {
        const auto arrayOf = [isUnsigned = isMarkedUnsigned(stored.description)](StoredArray values) {
            if (isUnsigned)
                values.type = unsignedType(values.type);
            return checkedArray(values);
        };
        Variable variable{.name = stored.name, .description = stored.description};
        variable.values = stored.ticket ? Array::blank(stored.values.shape) : arrayOf(stored.values);
        if (stored.ticket)
            variable.read = [&, arrayOf, name = *stored.ticket] { return arrayOf(gdal.netCdfValues(file, name)); };
        variables.push_back(std::move(variable));
    }
    return datasetAmong(variables, input);
}

} // namespace

Reader netCdfReader()
{
    const auto match = [](const Input& input) {
        const std::string_view start = input.bytes().view.substr(0, 4);
        return start == "CDF\1" || start == "CDF\2" || start == "CDF\5" ? Match::Certain : Match::No;
    };
    return {.format = "netcdf",
            .title = "NetCDF 3 file",
            .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
            .match = match,
            .read = readNetCdf,
            .endings = {".nc", ".cdf"},
            .options = {"variable"}};
}

} // namespace spectau::io
