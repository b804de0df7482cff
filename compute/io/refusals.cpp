#include "io/refusals.h"

#include "base/text.h"
#include "io/archives.h"
#include "io/text/json.h"

#include <algorithm>
#include <array>

namespace spectau::io {
namespace {

using namespace std::string_view_literals;

struct Signature {
    enum class Place : std::uint8_t {
        FileStart,
        Binary,       ///< At the offset, in a file that is not text. So a mark may be a word.
        BinaryEnding, ///< The ending of such a file's name, for formats with no mark.
        InZip,        ///< Among the names of a zip archive's members.
        FirstLine,    ///< At its start.
        LineStart,    ///< Of one of the first lines.
        InLine,       ///< One of those that is no comment.
    };

    Place place;
    std::string_view mark; ///< In lower case, where it is sought in lines or is an ending.
    std::string_view format;
    std::string_view wayOut;
    std::size_t offset = 0;
};

constexpr std::string_view asCube = "save it as ENVI, TIFF, MAT or NPY";
constexpr std::string_view asCsv = "save it as CSV";
constexpr std::string_view asGraph = "export the network as GraphML or as an edge list";
constexpr std::string_view asSpectra = "export the spectra as text, or a map as ENVI or MAT";
constexpr std::string_view asColumns = "export the time and the readings as CSV";
constexpr std::string_view fromPandas = "read it with pandas or R, and save it as CSV";
constexpr std::string_view fromR = "write the table from R with write.csv";
constexpr std::string_view fromPython = "save the array with numpy.save, or the table as CSV";
constexpr std::string_view countReads = "count the reads of each gene first, as with featureCounts or Salmon";
constexpr std::string_view fromArrays = "summarise the arrays first, or fetch the series matrix from GEO";
constexpr std::string_view unpackIt = "unpack it";
constexpr std::string_view wrongLink = "if it was downloaded, the link led to a page and not to the data";
constexpr std::string_view fromZarr = "save it as h5ad, NetCDF or NPY";

/// The first that fits is named, so the general ones come last.
using enum Signature::Place;
constexpr auto signatures = std::to_array<Signature>({
    // Tables and databases
    {Binary, "PAR1", "a Parquet file", fromPandas},
    {Binary, "ARROW1", "a Feather or Arrow file", fromPandas},
    {Binary, "FEA1", "a Feather file", fromPandas},
    {BinaryEnding, ".arrows", "an Arrow stream", fromPandas},
    {Binary, "ORC", "an ORC file", fromPandas},
    {Binary, "Obj\1", "an Avro file", fromPandas},
    {FileStart, "X\n\0\0\0"sv, "an RDS file of R", fromR},
    {FileStart, "RDX2\n", "an RData file", fromR},
    {FileStart, "RDX3\n", "an RData file", fromR},
    {FileStart, "RDA2\n", "an RData file", fromR},
    {FileStart, "RDA3\n", "an RData file", fromR},
    {FileStart, "\x80\2", "a Python pickle", fromPython},
    {FileStart, "\x80\3", "a Python pickle", fromPython},
    {FileStart, "\x80\4\x95", "a Python pickle", fromPython},
    {FileStart, "\x80\5\x95", "a Python pickle", fromPython},
    {InZip, "/data.pkl", "a PyTorch file", fromPython},
    {InZip, ".zarray", "a zarr store", fromZarr},
    {InZip, "zarr.json", "a zarr store", fromZarr},
    {Binary, "SQLite format 3", "an SQLite database", "export the table as CSV"},
    {Binary, "DUCK", "a DuckDB database", "export the table as CSV", 8},
    {Binary, "mimetypeapplication/vnd.oasis", "an OpenDocument file (ODS)", "save it as .xlsx or CSV", 30},
    {InZip, "xl/workbook.bin", "a binary Excel workbook", "save it as .xlsx"},
    {InZip, "Index/Document.iwa", "a file of Apple's Numbers", "export it as .xlsx or CSV"},
    {InZip, "word/document.xml", "a Word document", "copy its table into a workbook"},
    {FileStart, "\xD0\xCF\x11\xE0", "an old Excel workbook", "save it as .xlsx"},
    {Binary, "$FL2", "an SPSS file", asCsv},
    {Binary, "$FL3", "an SPSS file", asCsv},
    {FileStart, "<stata_dta>", "a Stata file", asCsv},
    {BinaryEnding, ".dta", "a Stata file", asCsv},
    {Binary, "\xC2\xEA\x81\x60", "a SAS data set", asCsv, 12},
    {FileStart, "HEADER RECORD*******", "a SAS transport file", asCsv},
    {Binary, "CPYA", "an Origin project", asCsv},
    {LineStart, "@relation ", "Weka's ARFF", asCsv},
    {FirstLine, "# created by octave", "Octave's text format", "save it with save -v7"},
    {BinaryEnding, ".mat", "a MAT file of version 4, or no MAT file", "save it with save -v7"},
    // Genes
    {Binary, "BAM\1", "a BAM file of aligned reads", countReads},
    {Binary, "CRAM", "a CRAM file of aligned reads", countReads},
    {FirstLine, "@hd\t", "a SAM file of aligned reads", countReads},
    {FirstLine, "@sq\t", "a SAM file of aligned reads", countReads},
    {Binary, "NCBI.sra", "an SRA archive of reads", countReads},
    {FirstLine, "##fileformat=vcf", "a VCF file of variants", "write the genotypes as a table of numbers"},
    {Binary, "BCF\2", "a BCF file of variants", "write the genotypes as a table of numbers"},
    {FirstLine, "##gff-version", "a GFF annotation of a genome", "give a table of counts"},
    {FirstLine, "#!genome-build", "a GTF annotation of a genome", "give a table of counts"},
    {FirstLine, "[cel]", "an Affymetrix CEL file", fromArrays},
    {Binary, "@\0\0\0\4\0\0\0"sv, "an Affymetrix CEL file", fromArrays},
    {Binary, ";\1\0\0\0"sv, "an Affymetrix CEL or CHP file", fromArrays},
    {Binary, "IDAT", "an Illumina IDAT file", fromArrays},
    {BinaryEnding, ".cloupe", "a Loupe file", "give the feature-barcode matrix"},
    {Binary, "FCS2.0", "an FCS file of flow cytometry", asCsv},
    {Binary, "FCS3.", "an FCS file of flow cytometry", asCsv},
    // Spectra and images
    {LineStart, "##jcamp", "a JCAMP-DX spectrum", asSpectra},
    {BinaryEnding, ".spc", "an SPC file of spectra", asSpectra},
    {BinaryEnding, ".spe", "a Princeton Instruments SPE file", asSpectra},
    {Binary, "WDF1", "a Renishaw WDF file", asSpectra},
    {FileStart, "\n\n\xFE\xFE", "a Bruker OPUS file", asSpectra},
    {Binary, "Spectral Data File", "a Thermo OMNIC file", asSpectra},
    {Binary, "PEPE", "a PerkinElmer file of spectra", asSpectra},
    {Binary, "WIT_", "a WITec project", asSpectra},
    {Binary, "LabSpec6", "a Horiba LabSpec file", asSpectra},
    {BinaryEnding, ".ngc", "a Horiba LabSpec file", asSpectra},
    {BinaryEnding, ".ngs", "a Horiba LabSpec file", asSpectra},
    {InLine, "<lsx_data", "Horiba's LabSpec XML", asSpectra},
    {BinaryEnding, ".asd", "an ASD spectrum", asSpectra},
    {InLine, "<mzml", "mzML or imzML of mass spectra", "bin the spectra, and save them as CSV or NPY"},
    {FileStart, "SIMPLE  =", "a FITS file", asCube},
    {Binary, "DICM", "a DICOM image", asCube, 128},
    {Binary, "n+1", "a NIfTI image", asCube, 344},
    {Binary, "ZISRAWFILE", "a Zeiss CZI image", asCube},
    {FileStart, "\xDA\xCE\xBE\n", "a Nikon ND2 image", asCube},
    {BinaryEnding, ".lif", "a Leica LIF image", asCube},
    {BinaryEnding, ".dm3", "a DigitalMicrograph file", asCube},
    {BinaryEnding, ".dm4", "a DigitalMicrograph file", asCube},
    {Binary, "GRIB", "a GRIB file", "convert it to NetCDF"},
    {Binary, "GIF8", "a GIF image", asCube},
    {FileStart, "\xFF\xD8\xFF", "a JPEG image", asCube},
    // Logs
    {Binary, "TDSm", "a LabVIEW TDMS file", asColumns},
    {FileStart, "#ROSBAG V", "a ROS bag", asColumns},
    {FileStart, "\x89MCAP", "a ROS bag in MCAP", asColumns},
    {Binary, "ULog\1", "a PX4 ULog file", "convert it with ulog2csv"},
    {Binary, "MDF     ", "an ASAM MDF file", asColumns},
    {Binary, "WAVE", "a WAV recording", asColumns, 8},
    {FileStart, "\xD4\xC3\xB2\xA1", "a pcap capture", asColumns},
    {FileStart, "\xA1\xB2\xC3\xD4", "a pcap capture", asColumns},
    {FileStart, "\x4D\x3C\xB2\xA1", "a pcap capture", asColumns},
    {FileStart, "\xA1\xB2\x3C\x4D", "a pcap capture", asColumns},
    {Binary, "\n\r\r\n", "a pcapng capture", asColumns},
    {BinaryEnding, ".li", "a Moku log in its binary form", "convert it to CSV with the LI file converter"},
    {InLine, "rinex version", "a RINEX file of observations or orbits", "give a RINEX clock file"},
    // Graphs
    {InZip, "Project_xml", "a Gephi project", asGraph},
    {BinaryEnding, ".gephi", "a Gephi project", asGraph},
    {InZip, "CytoscapeSession", "a Cytoscape session", asGraph},
    {InLine, "cs.rpi.edu/xgmml", "an XGMML network", asGraph},
    {InLine, "<sbml", "an SBML model", asGraph},
    {InLine, "kegg/xml/kgml", "a KEGG pathway in KGML", asGraph},
    {FileStart, "\xE2\x9B\xBE gt", "a graph-tool file", asGraph},
    {LineStart, "leda.graph", "a LEDA graph", asGraph},
    {FirstLine, "(tlp ", "a Tulip graph", asGraph},
    {FirstLine, ">>graph6<<", "a graph6 file", asGraph},
    {FirstLine, ">>sparse6<<", "a sparse6 file", asGraph},
    {LineStart, "p min ", "a DIMACS problem of least-cost flow", asGraph},
    {LineStart, "p asn ", "a DIMACS assignment problem", asGraph},
    // Archives, documents and notations
    {FileStart, "\x28\xB5\x2F\xFD", "packed with Zstandard", unpackIt},
    {FileStart, "\4\x22\x4D\x18", "packed with LZ4", unpackIt},
    {FileStart, "\x1F\x9D", "packed with compress", unpackIt},
    {FileStart, "7z\xBC\xAF", "a 7-Zip archive", unpackIt},
    {FileStart, "Rar!\x1A", "a RAR archive", unpackIt},
    {FileStart, "PK\3\4", "a zip archive with no single data file", "unpack it; if it is a workbook, save it as .xlsx"},
    {FileStart, "%PDF", "a PDF document", "give the data file"},
    {FileStart, "{\\rtf", "an RTF document", "save it as plain text"},
    {FileStart, "version https://git-lfs", "a Git LFS pointer to the data", "fetch the data with git lfs pull"},
    {LineStart, "<!doctype html", "a web page", wrongLink},
    {LineStart, "<html", "a web page", wrongLink},
    {LineStart, "<?xml", "XML other than GraphML and GEXF", "save it as an edge list or a CSV table"},
    {FirstLine, "{'", "a Python value written as text", asCsv},
    {FirstLine, "[{'", "a Python value written as text", asCsv},
    {FirstLine, "[['", "a Python value written as text", asCsv},
    {FirstLine, "[(", "a Python value written as text", asCsv},
});

/// `lines` are the starts of the first, trimmed and in lower case.
bool fits(const Signature& signature, const Input& input, const std::vector<std::string>& lines)
{
    const std::string_view bytes = input.bytes().view;
    const std::string_view mark = signature.mark;
    switch (signature.place) {
    case FileStart:
        return bytes.starts_with(mark);
    case Binary:
        return bytes.substr(std::min(signature.offset, bytes.size())).starts_with(mark) && !input.text();
    case BinaryEnding:
        return isOneOf(input.plainPath().extension().string(), {mark}) && !input.text();
    case InZip: // The names are listed at its end.
        return bytes.starts_with("PK\3\4") &&
               contains(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 1 << 20)), mark);
    case FirstLine:
        return !lines.empty() && lines[0].starts_with(mark);
    case LineStart:
        return std::ranges::any_of(lines, [&](const std::string& line) { return line.starts_with(mark); });
    case InLine:
        return std::ranges::any_of(
            lines, [&](const std::string& line) { return !line.starts_with('#') && contains(line, mark); });
    }
    return false;
}

[[noreturn]] void refuse(std::string_view format, std::string_view wayOut)
{
    throw InputError("it is {}, which Spectau does not read; {}", format, wayOut);
}

/// Formats that only several lines together tell.
void refuseByLayout(const std::vector<std::string>& lines)
{
    const auto isSequence = [](const std::string& line) {
        return line.size() >= 10 && line.find_first_not_of("abcdefghijklmnopqrstuvwxyz*-") == std::string::npos;
    };
    if (lines.size() > 3 && lines[0].starts_with('@') && isSequence(lines[1]) && lines[2].starts_with('+'))
        refuse("a FASTQ file of reads", countReads);
    if (lines.size() > 1 && lines[0].starts_with('>') && isSequence(lines[1]))
        refuse("a FASTA file of sequences", "give a table of counts");
    if (lines.size() > 2 && lines[0].starts_with("description\taccession\t") &&
        (toInteger(lines[1]) || toInteger(lines[2])))
        refuse("a RES file of GenePattern", "convert it to GCT");
}

} // namespace

void refuseKnownFormats(const Input& input)
{
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < std::min<std::size_t>(input.head().size(), 20); ++i)
        lines.push_back(toLower(trimmed(input.head()[i].substr(0, 1000))));
    for (const Signature& signature : signatures)
        if (fits(signature, input, lines))
            refuse(signature.format, signature.wayOut);
    refuseByLayout(lines);
    const std::string_view text = input.text() ? trimmed(input.text()->view()) : "";
    const bool isListOfNumbers = text.starts_with('[') && text.find_first_of("[]", 1) == text.size() - 1;
    if (startsAsJson(text) || isListOfNumbers)
        refuse("JSON other than a graph", asCsv);
    if (isTar(input.bytes().view))
        refuse("a tar archive with no single data file", unpackIt);
}

void refuseKnownFolders(const std::filesystem::path& folder)
{
    for (const char* name : {".zarray", ".zgroup", "zarr.json"})
        if (std::error_code ignored; exists(folder / name, ignored))
            throw InputError("it is a zarr store, which Spectau does not read; {}", fromZarr).within(folder.string());
}

void refuseUnknownBytes(const Input& input)
{
    TextFile::refuseStrayZero(input.bytes().view);
    throw InputError("it holds binary bytes, in no format that Spectau reads. If it is the data of an ENVI image, put "
                     "its .hdr file beside it")
        .withRemedy("if it is text, save it as UTF-8");
}

} // namespace spectau::io
