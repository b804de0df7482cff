#include "io/helper/gdal.h"

#include "base/cancellation.h"
#include "io/helper/helper.h"
#include "io/helper/wire.h"

#include <cereal/types/array.hpp>

namespace spectau::io {
namespace {

[[noreturn]] void refuseWhatEndedGdal()
{
    throw InputError("it is damaged beyond reading: GDAL gave up").withRemedy("fetch or save it again");
}

} // namespace

/// The helper replies with a packet that says whether it has failed, and if it has not, with one that has the answer.
template <typename Answer, typename Argument>
Answer Gdal::ask(const std::string& question, const Argument& argument)
{
    if (!m_helper)
        m_helper = startHelper(gdalRole, m_stop);
    const system::Channel channel = m_helper->channel();
    const auto receive = [&] { return channel.receive([&] { throwIfStopped(m_stop); }); };
    if (!channel.send({question, {}}) || !channel.send(wire::packed(argument)))
        refuseWhatEndedGdal();
    const auto verdict = wire::unpacked<std::optional<wire::Failure>>(receive());
    if (verdict && *verdict)
        (*verdict)->raise();
    std::optional<Answer> answer = wire::unpacked<Answer>(verdict ? receive() : std::nullopt);
    if (!answer)
        refuseWhatEndedGdal();
    return std::move(*answer);
}

RasterAnswer Gdal::raster(const RasterRequest& request)
{
    return ask<RasterAnswer>("raster", request);
}

std::vector<StoredVariable> Gdal::netCdfVariables(const NamedFile& file)
{
    return ask<std::vector<StoredVariable>>("netcdf variables", file);
}

StoredArray Gdal::netCdfValues(const NamedFile& file, const std::string& name)
{
    return ask<StoredArray>("netcdf values", std::pair(file, name));
}

std::string Gdal::projectionOf(const std::vector<NamedFile>& files)
{
    return ask<std::string>("projection", files);
}

std::string Gdal::enviHeaderFor(const std::string& wellKnownText)
{
    return ask<std::string>("envi header", wellKnownText);
}

std::string Gdal::startOfGeoTiff(const GeoTiffPlan& plan)
{
    return ask<std::string>("geotiff", plan);
}

NamedFile namedFile(std::string name, const system::Bytes& bytes, const std::filesystem::path& path)
{
    const std::size_t size = bytes.view.size();
    std::error_code error;
    const std::filesystem::path real = canonical(path, error);
    const bool isOnDisk = bytes.isMapped && !error && file_size(real, error) == size;
    return {std::move(name), isOnDisk ? FileToRead{real, {}, size} : FileToRead{{}, bytes, size}};
}

Array checkedArray(const StoredArray& stored)
{
    if (stored.type > ValueType::F64 || elementCount(stored.shape) > stored.bytes.view.size() / sizeOf(stored.type))
        refuseWhatEndedGdal();
    return {stored.bytes, stored.shape, stored.type, stored.isBigEndian};
}

} // namespace spectau::io
