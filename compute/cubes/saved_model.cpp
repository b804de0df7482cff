#include "cubes/saved_model.h"

#include "io/formats.h"

namespace spectau::cubes {

SavedModel::SavedModel(const std::filesystem::path& path)
{
    std::error_code ignored;
    m_folder = is_regular_file(path, ignored) ? path.parent_path() : path;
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
        throw InputError("{} has no {}.csv; name the folder into which a result of this kind was written",
                         m_folder.string(), name);
    try {
        io::Input input(m_folder / (name + ".csv"),
                        {.separator = Options::Separator::Comma, .header = Options::Header::Yes, .idColumn = "1"});
        if (!input.text())
            throw InputError("it is not text");
        return std::get<Table>(io::delimitedTableReader().read(input));
    } catch (const InputError& error) {
        throw InputError("the saved {}.csv: {}", name, error.what());
    }
}

} // namespace spectau::cubes
