#include "io/cube/factors_file.h"

#include "base/error.h"
#include "data/mixtures.h"
#include "data/moments.h"
#include "io/archives.h"
#include "io/arrays/npy.h"
#include "io/cube/tensor_outline.h"
#include "io/formats.h"
#include "io/writers.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace spectau::io {
namespace {

constexpr std::string_view factorsIndexName = "spectau-factors.json";
constexpr int factorsSchema = 1;
constexpr std::uint16_t missingLevel = 65535;

std::string profileName(std::size_t axis)
{
    return fmt::format("factor_{}.npy", axis + 1);
}

/// Float32 holds the factors of values in any usual unit.
Member floatMember(const std::string& name, const Array& array)
{
    const std::vector<double> values = array.toVector();
    const bool fitsFloats = std::ranges::none_of(values, [](double value) { return std::abs(value) > 1e37; });
    return {name,
            system::ownedBytes(npyOf(fitsFloats ? Array(std::vector<float>(values.begin(), values.end()), array.shape())
                                                : Array(values, array.shape())))};
}

/// Each map in steps of its own. The spectra take over the size of a step.
Member roundedMaps(const Array& maps, std::vector<double>& spectra)
{
    const std::size_t rank = maps.shape()[0];
    const std::size_t rows = maps.shape()[1];
    std::string file = npyHeaderOf(maps.shape(), "u2");
    std::vector<double> map(rows * maps.columns());
    std::vector<std::uint16_t> levels(map.size());
    for (std::size_t r = 0; r < rank; ++r) {
        maps.readRows({r * rows, (r + 1) * rows}, map.data());
        const double step = std::max(Moments::of(map).high, 0.0) / (missingLevel - 1);
        const double perStep = step > 0 ? 1 / step : 0;
        std::ranges::transform(map, levels.begin(), [&](double amount) {
            return std::isfinite(amount) ? std::uint16_t(std::nearbyint(std::max(amount, 0.0) * perStep))
                                         : missingLevel;
        });
        file.append(reinterpret_cast<const char*>(levels.data()), 2 * levels.size());
        for (std::size_t at = r; at < spectra.size(); at += rank)
            spectra[at] *= step;
    }
    return {"maps.npy", system::ownedBytes(std::move(file))};
}

class FactorsReader {
public:
    explicit FactorsReader(const Input& input)
    {
        forEachMember(input.bytes().view, input.stopToken(),
                      [&](const std::string& name, const auto& unpack) { m_members[name] = unpack(); });
    }

    [[nodiscard]] Tensor read() const
    {
        const auto index = nlohmann::json::parse(member(std::string(factorsIndexName)).view);
        if (index.at("schema") != factorsSchema)
            throw InputError("a newer Spectau has written these factors").withRemedy("open them with that");
        Tensor tensor = tensorInOutline(index);
        const Shape shape = tensor.values.shape();
        const Array spectra = npyArray(member(profileName(shape.size() - 1)));
        const std::size_t rank = spectra.columns();
        if (rank == 0 || spectra.shape() != Shape{shape.back(), rank})
            refuse();
        tensor.values = tensor.stored = mixturesOf(shape, amounts(shape, rank), spectra.reversedAxes().toVector(),
                                                   std::vector<double>(shape.back()));
        return tensor;
    }

    [[noreturn]] static void refuse()
    {
        throw InputError("its factors do not fit each other; it is damaged").withRemedy("save them again");
    }

private:
    [[nodiscard]] const system::Bytes& member(const std::string& name) const
    {
        if (!m_members.contains(name))
            refuse();
        return m_members.at(name);
    }

    [[nodiscard]] Array array(const std::string& name, const Shape& shape) const
    {
        Array found = npyArray(member(name));
        if (found.shape() != shape)
            refuse();
        return found;
    }

    [[nodiscard]] Array amounts(const Shape& shape, std::size_t rank) const
    {
        if (m_members.contains("down.npy") && shape.size() == 3)
            return productsOfSides(shape, rank);
        if (m_members.contains("maps.npy") && shape.size() == 3) {
            const Array maps = array("maps.npy", {rank, shape[0], shape[1]}).permuted({1, 2, 0});
            return maps.type() == ValueType::U16 ? maps.mapped([](std::span<double> row) {
                std::ranges::replace(row, double(missingLevel), missingValue);
            })
                                                 : maps;
        }
        std::vector<Array> profiles;
        for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis)
            profiles.push_back(array(profileName(axis), {shape[axis], rank}));
        return productsOfProfiles(std::vector(rank, 1.0), profiles);
    }

    [[nodiscard]] Array productsOfSides(const Shape& shape, std::size_t rank) const
    {
        const std::size_t terms = npyArray(member("down.npy")).rows() / rank;
        const auto side = [&](const std::string& name, std::size_t size) {
            return SharedSpan<const double>(array(name, {rank, terms, size}).permuted({2, 0, 1}).toVector());
        };
        return Array::computed(
            {shape[0], shape[1], rank},
            [=, down = side("down.npy", shape[0]), across = side("across.npy", shape[1])](Range rows, double* out) {
                for (std::size_t pixel = rows.begin; pixel < rows.end; ++pixel) {
                    const double* a = down.data() + pixel / shape[1] * rank * terms;
                    const double* b = across.data() + pixel % shape[1] * rank * terms;
                    for (std::size_t r = 0; r < rank; ++r, a += terms, b += terms)
                        *out++ = std::transform_reduce(a, a + terms, b, 0.0);
                }
            });
    }

    std::map<std::string, system::Bytes> m_members;
};

Match matchFactors(const Input& input)
{
    constexpr std::size_t firstName = 30;
    const std::string_view bytes = input.bytes().view;
    const bool isOne = bytes.starts_with("PK\x03\x04") && bytes.size() > firstName &&
                       bytes.substr(firstName).starts_with(factorsIndexName);
    return isOne ? Match::Certain : Match::No;
}

Dataset readFactors(Input& input)
{
    try {
        Tensor tensor = FactorsReader(input).read();
        input.tell(done("These are the factors of a model, so the values are the model's, and not measured ones."));
        return tensor;
    } catch (const nlohmann::json::exception&) {
        FactorsReader::refuse();
    }
}

} // namespace

std::string factorsFileOf(const CubeFactors& factors)
{
    nlohmann::json index = outlineJsonOf(factors.outline);
    index["schema"] = factorsSchema;
    std::vector<Member> members{
        {factorsIndexName, system::ownedBytes(index.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))}};
    for (std::size_t axis = 0; axis + 1 < factors.profiles.size(); ++axis)
        members.push_back(floatMember(profileName(axis), factors.profiles[axis]));
    std::vector<double> spectra = factors.profiles.back().toVector();
    if (factors.sides) {
        members.push_back(floatMember("down.npy", (*factors.sides)[0]));
        members.push_back(floatMember("across.npy", (*factors.sides)[1]));
    } else if (factors.maps) {
        members.push_back(factors.mayRoundMaps ? roundedMaps(*factors.maps, spectra)
                                               : floatMember("maps.npy", *factors.maps));
    }
    members.push_back(floatMember(profileName(factors.outline.axes.size() - 1),
                                  Array(std::move(spectra), factors.profiles.back().shape())));
    return zipOf(members);
}

Reader factorsReader()
{
    return {.format = "factors",
            .title = "Saved factors",
            .kinds = {Kind::Cube},
            .match = matchFactors,
            .read = readFactors,
            .endings = {".npz"}};
}

} // namespace spectau::io
