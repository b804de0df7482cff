#pragma once

#include "analyses/common/methods.h"
#include "analyses/common/run.h"
#include "base/parameters.h"

namespace spectau {

/// A hundred light passes over the data.
[[nodiscard]] device::Workload usualWorkload(const Dataset& data, const Settings& settings);

/// For Workload::name: the command, with the settings that choose a method or fix its iterations.
[[nodiscard]] std::string nameOfWork(const std::string& command, const Settings& settings);

/// The values of a cube or a table, as one matrix.
[[nodiscard]] const Array& cellsOf(const Dataset& data);

/// A table of a result that another analysis takes as data of some other kind than a table.
struct Feed {
    std::string table;
    Kind kind;
    Dataset (*datasetOf)(const Table&);
};

/// A job as the user would ask for it. The window lists these.
struct Goal {
    std::string title;
    /// The values of the analysis's `goalParameter` that serve it. Choosing it sets the first.
    std::vector<std::string> values = {};
    std::optional<Kind> kind = {}; ///< If it is only for one of the analysis's kinds.
};

/// What a file may leave open: see pipeline/questions.h.
enum class Matter : std::uint8_t { Direction, Weights };

/// All that the front ends know of an analysis.
struct Analysis {
    std::string name; ///< The command.
    std::string title;
    std::string method;      ///< One or two sentences, for help and reports.
    std::vector<Kind> kinds; ///< What it accepts. A file that could be several things is read as the first that fits.
    std::string gives;       ///< A sentence on its tables and arrays, for the help of the bindings.
    /// Adds what was done to a methods paragraph, from the completed settings and the result's summary.
    void (*writeMethods)(Methods&, const Settings&, const Summary&);
    /// Tests a result cheaply against bounds that any right one keeps: see plausibility.h. It takes the completed
    /// settings, and throws DeviceError.
    void (*check)(const Dataset&, const Settings&, const Result&) = nullptr;

    /// With none, it is listed by its title. A value that no goal has belongs to the last.
    std::vector<Goal> goals = {};
    std::string goalParameter = {};
    /// Names a result in a list. Without it, the name is the title and the first parameter's value.
    std::string (*resultTitle)(const Settings&) = nullptr;
    /// A parameter whose choices have so little in common that each keeps a result of its own in the window.
    std::string variantParameter = {};
    /// Whether the window offers it for these data. By default it does for all of its kinds.
    bool (*suits)(const Dataset&) = nullptr;
    /// Whether the window may run it unasked when a setting changes, once it has proved quick. By default it may.
    bool (*mayRunLive)(const Settings&) = nullptr;
    /// Whether its first run is quick, where the size of the data alone does not tell.
    std::optional<bool> (*isQuick)(const Dataset&, const Settings&) = nullptr;
    /// Whether, with these completed settings, it runs a user's code, which could crash or never end. It is then run in
    /// another process: see pipeline/isolation.h. Only a graph can be handed over to that.
    bool (*needsIsolation)(const Settings&) = nullptr;
    /// What the conditions of its parameters may ask besides the settings themselves.
    Settings (*traitsOf)(const Settings&) = [](const Settings&) { return Settings(); };
    /// Whether its result would mislead if that were guessed wrongly.
    bool (*dependsOn)(const Settings&, Matter) = [](const Settings&, Matter) { return false; };
    std::optional<Feed> feed = {};
    Settings arrayOptions = {}; ///< Reading options that it implies for an array, which has no header to choose by.
    /// A parameter that chooses among the clocks that were read. If only it names any, all of a file's are read.
    std::string choosesAmongAll = {};
    /// A parameter that names a saved model. The steps after which that was fitted are applied to the data first.
    std::string modelParameter = {};
    /// Whether a result is a model that can be applied to other data. By default none is.
    bool (*givesModel)(const Dataset&, const Result&) = nullptr;

    /// It needs counts as they were read, so it passes over the steps that only serve plots: see stepsAppliedFor().
    bool scalesCounts = false;

    // with() fills in the rest.
    std::vector<Parameter> parameters = {};
    std::function<Result(const Dataset&, const Settings&, Run&)> run = {};
    std::function<device::Workload(const Dataset&, const Settings&)> workload = usualWorkload;
    bool hasModel = false; ///< Its workload is its own, and so good for a prediction.

    /// A result in a few words: "OADEV, MDEV", "Clustering (6)".
    [[nodiscard]] std::string titleOf(const Settings& settings) const;
    /// At least one.
    [[nodiscard]] std::vector<Goal> goalsFor(Kind kind) const;
    /// The place among those of the one that these settings serve.
    [[nodiscard]] std::size_t goalOf(Kind kind, const Settings& settings) const;
    /// Results replace each other in the window if they have the same variant.
    [[nodiscard]] std::string variantOf(const Settings& settings) const;
    /// The parameter that holds a program's text. Null if it runs no program.
    [[nodiscard]] const Parameter* codeParameter() const;

    /// Completes an analysis from its typed parameter struct and its function.
    template <typename Parameters>
    [[nodiscard]] Analysis with(Result (*function)(const Dataset&, const Parameters&, Run&),
                                device::Workload (*reckon)(const Dataset&, const Parameters&) = nullptr) &&
    {
        hasModel = reckon != nullptr;
        if (reckon)
            workload = [reckon, command = name](const Dataset& data, const Settings& settings) {
                device::Workload work = reckon(data, parsed<Parameters>(settings));
                work.name = nameOfWork(command, completed(parametersOf<Parameters>(), settings));
                return work;
            };
        parameters = parametersOf<Parameters>();
        run = [function](const Dataset& data, const Settings& settings, Run& job) {
            return function(data, parsed<Parameters>(settings), job);
        };
        return std::move(*this);
    }
};

/// The parameters that every iterative method has. What an iteration is, and the defaults, are each method's own.
struct Iteration {
    static constexpr std::int64_t unlimited = 2'000'000'000;
    std::int64_t limit;
    double tolerance;
    std::int64_t seed = 1;

    /// The limit if it will be reached, else what is `usual` for the method.
    [[nodiscard]] double expected(double usual) const
    {
        return tolerance == 0 ? double(limit) : std::min(usual, double(limit));
    }

    void describe(Describer& describer, const std::string& limitHelp, const std::string& toleranceHelp);
};

} // namespace spectau
