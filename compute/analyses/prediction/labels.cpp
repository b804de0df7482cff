#include "analyses/prediction/labels.h"

#include "base/error.h"
#include "base/text.h"
#include "data/regions.h"

namespace spectau::prediction {
namespace {

constexpr std::size_t mostClasses = 255;

void appendRow(Ranges& ranges, std::size_t row)
{
    if (ranges.empty() || ranges.back().end != row)
        ranges.push_back({row, row});
    ++ranges.back().end;
}

/// The label of each pixel, or 0. In a painted picture each colour is a class, and black, white and clear are none.
std::vector<double> labelNumbersIn(const Tensor& image, const std::string& name)
{
    const Array& values = image.stored;
    if (image.isImage && values.columns() == 1)
        return values.column(0);
    if (!image.isImage || values.columns() != 3)
        throw InputError("{} has {}", name, pluralise(values.columns(), "band"))
            .withRemedy(
                "--labels needs one band of whole numbers, with 0 for no class, or a picture with a colour for each");
    std::vector<double> numbers(values.rows());
    values.forEachRow({0, values.rows()}, [&](std::size_t i, std::span<double> rgb) {
        const double colour = 65536 * rgb[0] + 256 * rgb[1] + rgb[2];
        numbers[i] = colour == 0xFFFFFF ? 0 : colour;
    });
    return numbers;
}

Class classNumbered(std::size_t value, std::size_t index, const Tensor& image)
{
    if (image.stored.columns() == 3)
        return {fmt::format("#{:06x}", value), index + 1, std::uint32_t(value)};
    if (value >= image.categories.size())
        return {fmt::format("Class {}", value), value, classColour(index)};
    const Category& category = image.categories[value];
    return {category.name, value, category.colour > 0 ? category.colour : classColour(index)};
}

std::vector<Labelled> labelsInFile(const std::string& file, const Tensor& scene, Run& run)
{
    const Tensor image = run.readImage(file);
    const std::string name = std::filesystem::path(file).filename().string();
    const std::vector<double> numbers = labelNumbersIn(image, name);
    const ImageFrame frame = scene.imageFrame();
    const Shape& own = image.stored.shape();
    const Shape& shape = scene.values.shape();
    const bool isOfWhole = own[0] == frame.wholeRows() && own[1] == frame.wholeColumns();
    if (!isOfWhole && (own[0] != shape[0] || own[1] != shape[1]))
        throw InputError("{} is {} × {}, and the cube {} × {}", name, own[0], own[1], shape[0], shape[1]);

    std::map<std::size_t, Ranges> pixels;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!(numbers[i] > 0))
            continue;
        if (numbers[i] != std::round(numbers[i]) || numbers[i] > 0xFFFFFF || pixels.size() > mostClasses)
            throw InputError("{} is no image of labels: it has {}", name,
                             pixels.size() > mostClasses ? "over 255 values" : "the value " + readable(numbers[i]))
                .withRemedy("give each class a whole number, and 0 to the other pixels");
        appendRow(pixels[std::size_t(numbers[i])], i);
    }
    std::vector<Labelled> all;
    for (const auto& [value, ranges] : pixels)
        all.push_back({classNumbered(value, all.size(), image), isOfWhole ? frame.fromWhole(ranges) : ranges});
    if (all.empty())
        throw InputError("{} labels no pixel: all its values are 0", name);
    return all;
}

std::string withoutDigits(std::string text)
{
    std::erase_if(text, isDigit);
    return text;
}

} // namespace

void ImageLabels::describe(Describer& describer)
{
    describer
        .add(file, {"labels", "Labels",
                    "An image of the same size with each pixel's class as a whole number, and 0 for none. It takes the "
                    "place of any regions"})
        .file()
        .unset("the regions that are drawn")
        .onlyWith("kind", {"cube"});
    Parameter& drawn = describer
                           .add(regions, {"regions", "Regions",
                                          "Names with their rows x columns or their pixels, counted before any crop: "
                                          "'leaf: 10-20 x 5-8; soil: 1-100'. A name may be repeated"})
                           .onlyWith("kind", {"cube"});
    drawn.naming = Parameter::Naming::Regions;
    drawn.accumulates = true;
}

std::vector<Labelled> ImageLabels::on(const Tensor& image, Run& run) const
{
    if (!image.isImage)
        throw InputError("regions and classes need an image of rows, columns and bands");
    if (file.empty() && regions.empty())
        throw UsageError("there are no regions yet.")
            .withRemedy("In the window, select pixels on the Data tab, and press Ctrl+B to name them; or give an image "
                        "as --labels");
    std::vector<Labelled> all;
    if (file.empty()) {
        for (Region& region : regionsIn(regions, image.imageFrame(), "regions"))
            all.push_back({{region.name, all.size() + 1, classColour(all.size())}, std::move(region.pixels)});
    } else {
        if (!regions.empty())
            run.passOver("regions", "--labels takes their place");
        all = labelsInFile(file, image, run);
    }
    std::vector<std::string> gone;
    std::erase_if(all, [&](const Labelled& each) {
        if (each.rows.empty())
            gone.push_back(each.label.name);
        return each.rows.empty();
    });
    if (all.empty())
        throw InputError("the crop has left no pixel of any region");
    if (!gone.empty())
        run.tell(done(Phrase::format("The crop has left no pixel of {}.", listed(gone))));
    return all;
}

bool hasSpectraToLabel(const Dataset& data)
{
    const auto* table = std::get_if<Table>(&data);
    return table ? table->columnAnnotations.empty() || table->bands : std::get<Tensor>(data).isImage;
}

std::vector<Labelled> labelledBy(const Groups& groups)
{
    if (groups.names.size() > mostClasses || (!groups.numbers.empty() && 3 * groups.names.size() > groups.of.size()))
        throw InputError("{} has {} different values in {} rows, so they are no classes", inQuotes(groups.title),
                         groups.names.size(), groups.of.size())
            .withRemedy("to predict a measurement, use pls");
    std::vector<Labelled> all;
    for (const std::string& name : groups.names)
        all.push_back({{name, all.size() + 1, classColour(all.size())}, {}});
    for (std::size_t i = 0; i < groups.of.size(); ++i)
        if (groups.of[i] != Groups::none)
            appendRow(all[groups.of[i]].rows, i);
    return all;
}

Annotation responseIn(const Table& table, const std::string& name)
{
    std::vector<std::string> names(table.rowAnnotations.size());
    std::ranges::transform(table.rowAnnotations, names.begin(), &Annotation::name);
    const Phrase offer = names.empty() ? Phrase("it has no annotation, so add a --sample-sheet, or name a column")
                                       : Phrase("its annotations are " + listed(names, 20));
    if (name.empty())
        throw UsageError("--response must name what is to be predicted").withRemedy("{}", offer);
    if (std::ranges::count(names, toLower(name), toLower) > 0)
        return annotationNamed(table.rowAnnotations, name, "response");
    // A first column of text is read as the ids, even where it holds the classes.
    if (toLower(name) == toLower(table.idName))
        return {table.idName, table.ids};
    const std::vector<std::string> columns = table.names.toVector();
    const auto column = std::ranges::find(columns, toLower(name), toLower);
    if (column == columns.end())
        throw InputError("--response names {}, which the table does not have", inQuotes(name)).withRemedy("{}", offer);
    return {*column, Labels::ofValues(table.values.column(std::size_t(column - columns.begin())))};
}

Table predictorsIn(const Table& table, const std::string& response, Run& run)
{
    constexpr std::size_t leastAlike = 20;
    const std::vector<std::string> names = table.names.toVector();
    const std::string usual = withoutDigits(names[names.size() / 2]);
    const auto alike = std::size_t(std::ranges::count(names, usual, withoutDigits));
    const bool areNumbered = !table.bands && alike >= leastAlike && 3 * alike > 2 * names.size();
    std::vector<std::size_t> leftOut;
    std::vector<std::string> others;
    for (std::size_t j = 0; j < names.size(); ++j) {
        const bool isOther = areNumbered && withoutDigits(names[j]) != usual;
        if (isOther || names[j] == response)
            leftOut.push_back(j);
        if (isOther && names[j] != response)
            others.push_back(names[j]);
    }
    if (!others.empty())
        run.tell(
            assumed(Phrase::format("Only the columns such as {} predict. These are taken as further measurements: {}.",
                                   inQuotes(names[names.size() / 2]), listed(others))));
    Table predictors = table;
    if (!leftOut.empty())
        predictors.values = table.values.mapped([leftOut](std::span<double> row) {
            for (const std::size_t j : leftOut)
                row[j] = missingValue;
        });
    return predictors;
}

} // namespace spectau::prediction
