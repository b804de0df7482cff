#pragma once

#include "base/parameters.h"
#include "data/dataset.h"
#include "data/sheet.h"
#include "data/spectra.h"

namespace spectau::steps {

/// What a step did, besides the dataset that it gives.
struct Effects {
    Summary fields;
    Messages warnings;
    std::string remark; ///< A few words for its place in a list of steps.
    Messages unused;    ///< Settings that these data leave without effect, each with a reason for refuseUnused().
};

struct OtherRecord {
    ClockRecord record;
    std::string file; ///< Its name, without the folder.
    bool isMainFile;
};

/// What a step may ask for besides its dataset.
struct StepContext {
    /// The clock records in these files, or with none in the dataset's own; with no column, as the dataset was chosen.
    std::function<std::vector<OtherRecord>(const std::string& files, const std::string& column)> read;
    std::function<Tensor(const std::string& file)> cube;
    std::function<Table(const std::string& file)> table;
    /// Those of all the files that a setting names. Among several, the only spectrum of one has that file's name.
    std::function<Spectra(const std::string& files)> spectra;
    /// The number at the start of each line of a text file.
    std::function<std::vector<double>(const std::string& file)> numbers;
    /// `name` picks the sheet of a workbook.
    std::function<Sheet(const std::string& file, const std::string& name)> sheet;
    /// Throws Cancelled on request.
    std::function<void()> poll;
    /// The same for a long step, which also tells the share of its work that is done.
    std::function<void(double fraction)> report;
};

/// A preparation of a dataset. It is described as an analysis is, and its defaults change nothing.
struct Step {
    std::string name; ///< Steps for different kinds of data may share one.
    std::string title;
    Kind kind;
    Settings suggestion = {};  ///< What it starts with when it is added in the window.
    bool changesItems = false; ///< A row, pixel, vertex or sample may have another position after it.
    std::vector<Parameter> parameters = {};
    /// Returns nothing if these settings leave the dataset as it is.
    std::function<std::optional<Dataset>(const Dataset&, const Settings&, Effects&, const StepContext&)> apply = {};
    /// What it does, for a methods paragraph, with no full stop. Empty if it does nothing.
    std::function<std::string(const Settings&)> sentence = {};

    /// Whether the window offers it for these data. By default it does for all of its kind.
    bool (*suits)(const Dataset&) = nullptr;
    /// The parameters that change every spectrum alike. A model that was fitted after them takes them to other data.
    std::vector<std::string> modelFlags = {};

    /// Completes a step from its function, and its parameter struct, which has `sentence()` besides `describe()`.
    /// The function takes the context only if it needs them.
    template <typename Data, typename Parameters, typename... Context>
    [[nodiscard]] Step with(std::optional<Data> (*function)(const Data&, const Parameters&, Effects&,
                                                            const Context&...)) &&
    {
        parameters = parametersOf<Parameters>();
        apply = [function](const Dataset& data, const Settings& settings, Effects& effects,
                           const StepContext& context) -> std::optional<Dataset> {
            return function(std::get<Data>(data), parsed<Parameters>(settings), effects,
                            static_cast<const Context&>(context)...);
        };
        sentence = [](const Settings& settings) { return parsed<Parameters>(settings).sentence(); };
        return std::move(*this);
    }
};

} // namespace spectau::steps
