#include "pipeline/catalog.h"
#include "pipeline/export/exports.h"

namespace spectau::pipeline {
namespace {

Messages writeRecord(const ExportSource& source, const io::Output& output)
{
    Methods methods;
    methods.add(fmt::format("Written by Spectau {} from {}", system::version(), source.input.path.filename().string()));
    addSentences(methods, source.steps, Kind::Clock);
    return io::write(catalog::clockWriters(), std::get<ClockRecord>(*source.data),
                     {output.path, {methods.text}, output.stop});
}

} // namespace

Export recordExport()
{
    return {.name = "record",
            .title = "Export the record",
            .help = "Write the record after its steps",
            .kind = Kind::Clock,
            .uses = Export::Uses::Data,
            .fileTypes = io::typesOf(catalog::clockWriters()),
            .write = writeRecord};
}

} // namespace spectau::pipeline
