#pragma once

#include "analyses/common/analysis.h"
#include "base/error.h"
#include "project/archive.h"
#include "project/project.h"

#include <nlohmann/json.hpp>

/// Results and settings as the JSON of a project, and back. Numbers in bulk are NPY members of the zip, which the JSON
/// names. For this layer's own use.
namespace spectau::project {

using Json = nlohmann::json;

/// In the order of Message::Kind.
inline constexpr std::array<std::string_view, 3> messageKinds{"problem", "assumption", "done"};

/// Something well formed that this version does not know: an analysis, a step or a setting.
class Unknown : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Encoder {
public:
    explicit Encoder(ZipWriter& zip) : m_zip(zip) {}

    [[nodiscard]] static Json of(const pipeline::Steps& steps);
    [[nodiscard]] static Json of(const std::vector<pipeline::Stage>& stages);
    [[nodiscard]] Json of(const Table& table, bool withValues = true);
    /// Without the source's path and stages, which are its dataset's.
    [[nodiscard]] Json of(const SavedResult& saved);

private:
    [[nodiscard]] Json of(const Array& array);
    [[nodiscard]] Json outline(const Dataset& dataset);

    ZipWriter& m_zip;
    int m_arrays = 0;
};

/// It throws Unknown, or for what is malformed any other exception.
class Decoder {
public:
    explicit Decoder(const std::map<std::string, system::Bytes>& members) : m_members(members) {}

    [[nodiscard]] static Settings settings(const Json& json, const std::vector<Parameter>& parameters);
    [[nodiscard]] static const Analysis& analysis(const std::string& name);
    [[nodiscard]] static pipeline::Steps steps(const Json& json);
    [[nodiscard]] static std::vector<pipeline::Stage> stages(const Json& json);
    [[nodiscard]] Table table(const Json& json) const;
    [[nodiscard]] SavedResult result(const Json& json, const DatasetSpec& owner) const;

private:
    [[nodiscard]] Array array(const Json& json) const;
    [[nodiscard]] Dataset outline(const Json& json) const;

    const std::map<std::string, system::Bytes>& m_members;
};

} // namespace spectau::project
