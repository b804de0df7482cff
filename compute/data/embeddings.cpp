#include "data/embeddings.h"

#include "base/text.h"

#include <algorithm>

namespace spectau {

bool Embedding::isNamed(std::string_view name)
{
    return std::ranges::any_of(std::array{"umap", "tsne", "t-sne", "spatial", "draw_graph", "phate"},
                               [lower = toLower(name)](const char* word) { return contains(lower, word); });
}

std::vector<Embedding> Embedding::among(const std::vector<Annotation>& annotations)
{
    const auto numbersOf = [](const Labels& texts) {
        std::vector<double> numbers(texts.size());
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = toNumber(texts[i]).value_or(missingValue);
        return numbers;
    };
    std::vector<Embedding> found;
    for (const auto& [name, values] : annotations) {
        if (!isNamed(name) || !name.ends_with('1'))
            continue;
        const std::string stem = name.substr(0, name.size() - 1);
        if (const auto second = std::ranges::find(annotations, stem + '2', &Annotation::name);
            second != annotations.end())
            found.push_back(
                {stem.substr(0, stem.find_last_not_of(" _") + 1), numbersOf(values), numbersOf(second->values)});
    }
    std::ranges::stable_partition(found, [](const Embedding& each) { return contains(toLower(each.name), "umap"); });
    return found;
}

} // namespace spectau
