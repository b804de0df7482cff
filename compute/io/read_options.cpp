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
    describer
        .add(variable, {"variable", "Variable",
                        "The array of a MAT, NPZ, HDF5, NetCDF or h5ad file, the cube of a TIFF file, the sheet of a "
                        "workbook, or the platform of a GEO family"})
        .unset("automatic")
        .onlyWith("format-takes-variable", {"true"});
    describer
        .add(stacks,
             {"stack", "With the like files beside it",
              "Read all grey images of its folder as bands, or all its spectra as samples, as naming the folder does"})
        .onlyWith("format-takes-stack", {"true"});
    describer.add(encoding, {"encoding", "Encoding", "Of text files that are not Unicode, such as windows-1250"})
        .proposing({{"windows-1252", "Western"},
                    {"windows-1250", "Central European"},
                    {"windows-1251", "Cyrillic"},
                    {"windows-1254", "Turkish"},
                    {"macintosh", "Old Mac"},
                    {"gb18030", "Chinese"},
                    {"cp932", "Japanese"}})
        .unset("automatic")
        .onlyWith("content", {"text"});
    describer.add(skip, {"skip", "Skip lines", "Leave out so many lines at the start of a text file"})
        .range(0, 1e15)
        .onlyWith("content", {"text"});
    describer
        .add(separator, {"separator", "Separator", "What stands between the fields of a text file"},
             {{"tab", "Tab"}, {"comma", "Comma"}, {"semicolon", "Semicolon"}, {"space", "Spaces"}, {"bar", "Bar |"}})
        .unset("automatic")
        .onlyWith("format-takes-separator", {"true"});
    describer
        .add(decimal, {"decimal", "Decimal mark", "Whether a half is written 0.5 or 0,5"},
             {{"point", "Point"}, {"comma", "Comma"}})
        .unset("automatic")
        .onlyWith("format-takes-decimal", {"true"});
    describer
        .add(header, {"header", "Header", "Whether the first line of a table or an edge list names the columns"},
             {{"yes", "First line has names"}, {"no", "None"}})
        .unset("automatic")
        .onlyWith("format-takes-header", {"true"});
    describer
        .add(idColumn, {"id-column", "Id column",
                        "The column of a text table that names the rows: its number from 1, its name, or none"})
        .unset("automatic")
        .onlyWith("format-takes-id-column", {"true"})
        .onlyWith("kind", {"table"});
    describer
        .add(textColumns, {"text-columns", "Annotation columns",
                           "Columns of a text table that are no data even if they hold numbers, from 1, such as 2,5-7"})
        .unset("those with text")
        .onlyWith("format-takes-text-columns", {"true"})
        .onlyWith("kind", {"table"});
    describer
        .add(edgeColumns,
             {"edge-columns", "Edge columns",
              "The columns of an edge list with the source, the target and any weight, from 1, such as 2,3 or 1,2,4"})
        .unset("automatic")
        .onlyWith("format-takes-edge-columns", {"true"})
        .onlyWith("kind", {"graph"});
    describer
        .add(roles,
             {"roles", "Roles",
              "What columns and lines are, such as 2=id,5-7=annotation,line 3=header. A column can be id, sample, "
              "annotation, time, value, source, target, weight or left-out; a line header, unit, annotation, "
              "value or left-out"})
        .unset("automatic")
        .onlyWith("format-takes-roles", {"true"});
    describer
        .add(shape, {"shape", "Shape", "How the values or the edges are laid out"},
             {{"plain", "As it stands"},
              {"long", "A row for each value"},
              {"spectra-in-columns", "A column for each spectrum"},
              {"lists", "A vertex, then its neighbours"},
              {"matrix", "Adjacency matrix"}})
        .unset("automatic")
        .onlyWith("format-takes-shape", {"true"})
        .onlyWith("kind", {"table", "graph", "cube"});
    describer
        .add(missing, {"missing", "Words for missing", "Words that stand for a missing value, with commas between"})
        .unset("the usual ones")
        .onlyWith("format-takes-missing", {"true"});
    describer
        .add(directed, {"directed", "Directed", "Each edge leads one way; the default unless the file says otherwise"})
        .onlyWith("kind", {"graph"})
        .opposite = "undirected";
    describer.add(undirected, {"undirected", "Undirected", "Each edge leads both ways"})
        .onlyWith("kind", {"graph"})
        .opposite = "directed";
    describer
        .add(pairsOnce, {"pairs-once", "Each pair once",
                         "Undirected, and an edge that is listed both ways is one edge, with the mean of its weights"})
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
    describer
        .add(column, {"column", "Column",
                      "The data column or clock, by name or by number from 1; several with commas between, a pattern "
                      "such as G*, or all"})
        .unset("first with data")
        .onlyWith("kind", {"clock"})
        .naming = Parameter::Naming::Clocks;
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
        .onlyWith("kind", {"clock"})
        .onlyWith("takes-nominal", {"true"}, {{"analysis", "spectrum"}, {"unwrap", "carrier"}});
    describer
        .add(stamps,
             {"stamps", "Time stamps",
              "Stamps that go back are an error, unless the readings are sorted by them, or taken as evenly spaced"},
             {{"use", "Use them"}, {"sort", "Sort by them"}, {"ignore", "Ignore them"}})
        .onlyWith("kind", {"clock"})
        .onlyWith("takes-stamps", {"true"});
    describer
        .add(timeUnit, {"time-unit", "Unit of the stamps", "Of time stamps that are plain numbers"},
             {{"s", "s"},
              {"ms", "ms"},
              {"us", "µs"},
              {"ns", "ns"},
              {"min", "minutes"},
              {"h", "hours"},
              {"d", "days"},
              {"mjd", "MJD"},
              {"jd", "Julian date"},
              {"hhmmss", "hhmmss"},
              {"spreadsheet", "days of a spreadsheet"}})
        .unset("automatic")
        .onlyWith("kind", {"clock"})
        .onlyWith("takes-time-unit", {"true"});
    describer.add(arePeriods, {"periods", "Periods", "The readings are periods in seconds, which give the frequency"})
        .onlyWith("kind", {"clock"});
    describer
        .add(gyros,
             {"gyros", "Gyros", "The columns that are gyros, where no heading says so; written as for the column"})
        .unset("by their headings")
        .onlyWith("kind", {"clock"})
        .onlyWith("format-takes-gyros", {"true"});
    describer.add(accelerometers, {"accelerometers", "Accelerometers", "The same for accelerometers"})
        .unset("by their headings")
        .onlyWith("kind", {"clock"})
        .onlyWith("format-takes-gyros", {"true"});
    describer
        .add(gyroUnit,
             {"gyro-unit", "Unit of the gyros", "Such as rad/s, deg/s or deg/h. The readings stay as they are"})
        .proposing({{"rad/s", "rad/s"}, {"deg/s", "°/s"}, {"deg/h", "°/h"}})
        .unset("by their headings")
        .onlyWith("kind", {"clock"})
        .onlyWith("format-takes-gyros", {"true"})
        .onlyWith("takes-gyro-unit", {"true"});
    describer.add(accelerometerUnit, {"accelerometer-unit", "Unit of the accelerometers", "Such as m/s2, g or mg"})
        .proposing({{"m/s2", "m/s²"}, {"g", "g"}, {"mg", "mg"}})
        .unset("by their headings")
        .onlyWith("kind", {"clock"})
        .onlyWith("format-takes-gyros", {"true"})
        .onlyWith("takes-accelerometer-unit", {"true"});
    describer
        .add(dates, {"dates", "Dates", "Whether 01/02/2024 is in February or in January"},
             {{"day-first", "Day first"}, {"month-first", "Month first"}})
        .unset("automatic")
        .onlyWith("format-takes-dates", {"true"})
        .onlyWith("takes-dates", {"true"});
    describer
        .add(isGrowing,
             {"growing", "Still being written",
              "Leave out a last line that has no line ending yet, and take a spoilt line among columns for a gap"})
        .onlyWith("kind", {"clock"});
}

bool ReadOptions::isDirected(bool byFile) const
{
    if (directed && (undirected || pairsOnce))
        throw UsageError("--directed and --{} contradict each other", undirected ? "undirected" : "pairs-once")
            .withRemedy("choose one");
    return directed || (byFile && !undirected && !pairsOnce);
}

} // namespace spectau::io
