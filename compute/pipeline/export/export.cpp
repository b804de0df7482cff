#include "pipeline/export/export.h"

#include "base/error.h"

namespace spectau::pipeline {

Messages save(const Export& what, const ExportSource& source, const std::filesystem::path& path,
              const std::stop_token& stop)
{
    if (what.kind == Kind::Cube && what.uses != Export::Uses::Result) // Its values are still those of the mapped file.
        io::refuseIfChanged(source.files);
    if (kindOf(*source.data) != what.kind)
        throw UsageError("{} cannot be written: it needs {}", path.filename().string(), phraseFor(what.kind));
    if (what.suits && !what.suits(source.records.at(0).result))
        throw UsageError("{} cannot be written: it needs {}", path.filename().string(), what.needs);
    protectInputs(source.files, what.fileTypes, path);
    return what.write(source, {.path = path, .stop = stop});
}

void protectInputs(const io::InputFiles& inputs, const io::FileTypes& types, const std::filesystem::path& path)
{
    for (const std::filesystem::path& written : io::filesWrittenFor(types, path))
        io::refuseToReplace(inputs, written);
}

} // namespace spectau::pipeline
