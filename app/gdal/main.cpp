// spectau-gdal runs GDAL for the programs and the library. io/helper/gdal.h has the side that asks.

#include "gdal/answers.h"
#include "gdal/library.h"
#include "io/helper/helper.h"
#include "io/helper/wire.h"

#include <cereal/types/array.hpp>

#include <iostream>

namespace spectau::gdal {
namespace {

namespace wire = io::wire;

struct Question {
    Drivers drivers; ///< No others run.
    std::function<system::Packet(system::Packet)> answer;
};

template <typename Answer, typename Argument>
Question answeredBy(Answer (*function)(const Argument&), Drivers drivers)
{
    return {std::move(drivers), [function](system::Packet argument) {
                return wire::packed(function(wire::unpacked<Argument>(std::move(argument)).value()));
            }};
}

const std::map<std::string, Question>& questions()
{
    static const Drivers forImages{"GTiff", "PNG", "JP2OpenJPEG", "HFA"};
    static const Drivers forWriting{"GTiff", "ENVI"};
    static const std::map<std::string, Question> all{
        {"raster", answeredBy(readRaster, forImages)},
        {"netcdf variables", answeredBy(netCdfVariables, {"netCDF"})},
        {"netcdf values", answeredBy(netCdfValues, {"netCDF"})},
        {"projection", answeredBy(projectionOf, forWriting)},
        {"envi header", answeredBy(enviHeaderFor, forWriting)},
        {"geotiff", answeredBy(startOfGeoTiff, forWriting)},
    };
    return all;
}

void serve(const system::Channel& parent)
{
    while (const std::optional<system::Packet> name = parent.receive()) {
        std::optional<wire::Failure> failure;
        system::Packet answer;
        try {
            system::allowProcessorSeconds(5);
            const Question& question = questions().at(name->text);
            start(question.drivers);
            system::Packet argument = parent.receive().value();
            const system::OpeningRule rule(false);
            answer = question.answer(std::move(argument));
        } catch (const std::exception&) {
            failure = wire::Failure::current();
        }
        if (!parent.send(wire::packed(failure)) || (!failure && !parent.send(answer)))
            return;
    }
}

} // namespace
} // namespace spectau::gdal

int main(int argc, char** argv)
{
    using namespace spectau;
    const std::optional<system::Channel> parent = system::joinParent();
    if (!parent || argc != 2 || argv[1] != io::gdalRole) {
        std::cerr << "spectau-gdal: this is a part of Spectau, which starts it when it is needed; use spectau-cli\n";
        return int(ExitStatus::Usage);
    }
    system::guardProcess();
    if (!parent->send({std::string(system::version()), {}}))
        return int(ExitStatus::Interrupted);
    system::discardErrorStream();
    gdal::serve(*parent);
    std::_Exit(int(ExitStatus::Done)); // GDAL would finish the files that startOfGeoTiff() has begun.
}
