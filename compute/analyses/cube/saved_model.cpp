#include "analyses/cube/saved_model.h"

#include "data/spectra.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>

namespace spectau::cube {

SavedModel::SavedModel(const std::filesystem::path& path)
{
    std::error_code ignored;
    // A file that stands for its folder is an input too, or a project's copy of the folder would lack it.
    m_folder = is_regular_file(path, ignored) ? io::readInput(path).path.parent_path() : path;
}

bool SavedModel::has(const std::string& name) const
{
    std::error_code ignored;
    return is_regular_file(m_folder / (name + ".csv"), ignored);
}

Table SavedModel::table(const std::string& name) const
{
    using Options = io::ReadOptions;
    if (!has(name))
        throw InputError("{} has no {}.csv", m_folder.string(), name)
            .withRemedy("name the folder into which a result of this kind was written");
    try {
        io::Input input(m_folder / (name + ".csv"),
                        {.separator = Options::Separator::Comma, .header = Options::Header::Yes, .idColumn = "1"});
        if (!input.text())
            throw InputError("it is not text");
        return std::get<Table>(io::delimitedTableReader().read(input));
    } catch (const InputError& error) {
        throw InputError("the saved {}.csv: {}", name, error.message());
    }
}

void SavedModel::requireBandsOf(const TensorAxis& axis, Run& run) const
{
    std::vector<double> saved;
    for (const char* name : {"spectra", "band_error"})
        if (const Table own = has(name) ? table(name) : Table(); own.names.find("wavelength"))
            saved = own.column("wavelength");
    if (std::ranges::all_of(saved, [](double wavelength) { return std::isnan(wavelength); }))
        saved.clear();
    if (saved.empty() != axis.coordinates.empty())
        run.tell(assumed(Phrase::format("The {} has no wavelengths, so the bands are paired by their numbers.",
                                        saved.empty() ? "saved result" : "cube")));
    if (const auto band = firstBandApart(saved, axis.coordinates))
        throw InputError("band {} of the saved result is at {:g}, and that of the cube at {:g}; a model holds only for "
                         "the wavelengths that it was fitted to",
                         *band + 1, saved[*band], axis.coordinates[*band]);
}

} // namespace spectau::cube
