#include "io/read_options.h"

#include "base/error.h"

#include <limits>

namespace spectau::io {

void ReadOptions::describe(Describer& describer)
{
    constexpr double unbounded = std::numeric_limits<double>::max();
    describer
        .add(kind, {"kind", "Read as", "What the file holds, where it could be more than one thing"},
             {{"cube", "Cube"}, {"table", "Table"}, {"graph", "Graph"}, {"clock", "Clock record"}})
        .unset("automatic");
    describer.add(variable, {"variable", "Variable", "The array to read from a MAT file"})
        .unset("the largest")
        .onlyWith("format", {"mat"});
    describer
        .add(directed, {"directed", "Directed", "Each edge leads one way; the default unless the file says otherwise"})
        .onlyWith("kind", {"graph"})
        .opposite = "undirected";
    describer.add(undirected, {"undirected", "Undirected", "Each edge leads both ways"})
        .onlyWith("kind", {"graph"})
        .opposite = "directed";
    describer
        .add(type, {"type", "Reading type", "Phase (time error), or frequency"},
             {{"phase", "Phase"}, {"frequency", "Frequency"}})
        .unset("automatic")
        .onlyWith("kind", {"clock"});
    describer
        .add(tau0,
             {"tau0", "Sample interval", "Seconds between samples; by default from the header or the time stamps"})
        .between(0, unbounded)
        .in("s")
        .unset("automatic")
        .onlyWith("kind", {"clock"});
    describer.add(column, {"column", "Column", "The data column, by number from 1 or by name"})
        .unset("first with data")
        .onlyWith("kind", {"clock"});
    describer
        .add(unit, {"unit", "Unit of phase", "Cycles and radians need the nominal frequency"},
             {{"s", "s"},
              {"ms", "ms"},
              {"us", "µs"},
              {"ns", "ns"},
              {"ps", "ps"},
              {"cycles", "cycles"},
              {"rad", "radians"}})
        .unset("automatic")
        .onlyWith("kind", {"clock"});
    describer.add(nominal, {"nominal", "Nominal frequency", "For readings in hertz, cycles or radians"})
        .between(0, unbounded)
        .in("Hz")
        .unset("none")
        .onlyWith("kind", {"clock"});
}

bool ReadOptions::isDirected(bool byFile) const
{
    if (directed && undirected)
        throw UsageError("--directed and --undirected contradict each other; choose one");
    return directed || (byFile && !undirected);
}

} // namespace spectau::io
