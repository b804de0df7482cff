#include "io/grid/headings.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace spectau::io {
namespace {

using Words = std::vector<std::string_view>;

/// A plain entry is a whole heading, as a key. <word is its first word, word> its last, and +word any, or a run of up
/// to three.
struct VocabularyRow {
    Meaning meaning;
    std::string_view entries;
};

constexpr auto vocabulary = std::to_array<VocabularyRow>({
    {Meaning::Counter, "no nr n i k row number num index idx sno slno srno serial sample samples count counter seq "
                       "sequence packet reading readingnumber samplenumber sampleindex unnamed0 x x1 1 packetcounter"},
    {Meaning::Id, "id> ids> uid gid idref geneid gene genes name symbol probe probeid probeset rownames index sample "
                  "orf yorf unnamed0 <entrez entrezid entrezgene accession feature ensembl ensgene barcode"},
    {Meaning::Gene, "<gene <genes geneid genename symbol <probe probeid probeset idref orf yorf <entrez entrezid "
                    "<ensembl ensgene <transcript targetid <feature <protein mirna taxon otu asv metabolite analyte"},
    {Meaning::SampleName, "sample samples sampleid samplename cell cellid barcode run filename rfilename library "
                          "variable subject patient"},
    {Meaning::Amount, "count counts value expression expr tpm fpkm rpkm cpm abundance intensity reads umi umis "
                      "quantity> signal"},
    {Meaning::Feature, "gweight gorder description chr chrom chromosome seqnames chromosomename genelength "
                       "effectivelength efflength transcriptlength exonlength taxid geneweight"},
    {Meaning::Extent, "length len width start end stop strand position pos startposition endposition txstart txend "
                      "gc gccontent genestart geneend "
                      "length> start> end> position>"},
    {Meaning::Test, "basemean log2foldchange foldchange log2fc logfc fc lfcse pvalue pval padj adjpval adjpvalue "
                    "qvalue qval fdr aveexpr pvaladj avglog2fc avglogfc <detection +pval +pvalue +padj +logfc +fdr "
                    "+log2fc +stderr +nbeads "
                    "+log2foldchange +foldchange +adjpval +basemean +lfcse +qvalue +aveexpr"},
    {Meaning::Summary, "t b f lr stat statistic p q z logcpm mean> <mean average> <average avg median sd se sem "
                       "variance cv rank"},
    {Meaning::Design, "aid eweight eorder <time timepoint hour hours day days week weeks replicate rep batch dose age "
                      "group condition treatment class sex"},
    {Meaning::Wavelength, "<wavelength <wavelengths <wavenumber <wavenumbers wave wl wvl lambda ramanshift wellenlänge "
                          "nm cm1"},
    {Meaning::Position, "x y z xpos ypos posx posy xposition yposition"},
    {Meaning::Source, "source from src node1 nodea fromnode fromnodeid fromid sourceid sourcenode startid "
                      "vertex1 gene1 genea protein1 interactora sender origin"},
    {Meaning::Target, "target to dst dest node2 nodeb tonode tonodeid toid targetid targetnode endid vertex2 "
                      "gene2 geneb protein2 interactorb receiver destination"},
    {Meaning::Weight, "weight weights edgeweight"},
    {Meaning::Direction, "type direction directed edgetype"},
    {Meaning::Relation, "interaction relation relationship predicate rel"},
    {Meaning::Time, "t +time +timestamp +stamp +mjd jd juliandate +epoch +date +datetime +utc +elapsed +zeit +datum "
                    "uhrzeit zeitstempel temps tiempo zaman tarih unixtime uptime week gpsweek year month doy"},
    {Meaning::Mjd, "+mjd"},
    {Meaning::JulianDate, "+jd juliandate julianday"},
    {Meaning::WithinDay, "sod sow tow itow secondofday secondsofday secofday timeofweek timeofday"},
    {Meaning::PackedTime, "+hhmmss sttime"},
    {Meaning::Phase, "+phase +offset +bias +error +err +tie +te +interval +difference +diff +delay +deviation "
                     "+residual +delta dt"},
    {Meaning::Frequency, "<freq <frequency <frequenz <frekans <fréquence <frecuencia freq> frequency> "
                         "fractionalfrequencyoffset clockdrift"},
    {Meaning::Period, "+period periode"},
    {Meaning::Sensor,
     "+gyro +gyroscope +gyr +acc +accel +accelerometer +acceleration +angular +magnetometer gx gy gz "
     "ax ay az wx wy wz +gyrox +gyroy +gyroz +gyrx +gyry +gyrz +accx +accy +accz +accelx +accely +accelz "
     "+xgyro +ygyro +zgyro +xacc +yacc +zacc +xaccel +yaccel +zaccel"},
    {Meaning::Setting, "+set +setpoint +nominal +gate"},
    {Meaning::Surroundings, "<temp +temperature +temperatur +humidity +pressure <volt <voltage +satellites sats nsat "
                            "+status +sigma +uncertainty"},
    {Meaning::Flag, "flag"},
});

std::uint32_t meaningsOf(const std::string& entry)
{
    static const auto meanings = [] {
        std::unordered_map<std::string_view, std::uint32_t> all;
        for (const VocabularyRow& row : vocabulary)
            for (const std::string_view each : split(row.entries, " "))
                all[each] |= 1U << unsigned(row.meaning);
        return all;
    }();
    const auto found = meanings.find(entry);
    return found == meanings.end() ? 0 : found->second;
}

/// They end at signs, and where a capital follows a small letter, but for that of kHz or mHz.
Words wordsOfHeading(std::string_view text)
{
    const auto isSmall = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
    Words words;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        const char c = i < text.size() ? text[i] : ' ';
        const bool isSign = !isSmall(c) && !isCapital(c) && !isDigit(c) && (c & 0x80) == 0;
        const bool isHump = isCapital(c) && i > start && isSmall(text[i - 1]) && (i > start + 1 || c != 'H');
        if ((isSign || isHump) && i > start)
            words.push_back(text.substr(start, i - start));
        if (isSign || isHump)
            start = isSign ? i + 1 : i;
    }
    return words;
}

/// Takes a unit in brackets, or after a slash, out of the text. Returns the rest.
std::string takeMarkedUnit(std::string_view text, Heading& heading)
{
    for (std::size_t open = text.find_first_of("([/"); open != std::string_view::npos;
         open = text.find_first_of("([/", open + 1)) {
        const std::size_t close =
            text[open] == '/' ? text.size() : std::min(text.find_first_of(")]", open), text.size());
        const std::string_view inner = trimmed(text.substr(open + 1, close - open - 1));
        // In "rate deg/s" the slash is within the unit.
        const std::size_t before = text.find_last_of(" _", open) + 1;
        const bool isRatio = text[open] == '/' && before > 0 && Measure::parse(text.substr(before));
        heading.unit = Measure::parse(isRatio ? text.substr(before) : inner);
        if (heading.unit) {
            heading.unitText = isRatio ? text.substr(before) : inner;
            return fmt::format("{} {}", text.substr(0, isRatio ? before : open),
                               text.substr(std::min(close + 1, text.size())));
        }
    }
    return std::string(text);
}

/// Takes a unit out of words such as "offset ns", "ns offset", "gyro rad s" or "drift ns per s".
void takeBareUnit(Words& words, Heading& heading)
{
    const auto take = [&](std::size_t first, std::size_t count) {
        const std::string text =
            count == 1 ? std::string(words[first]) : fmt::format("{}/{}", words[first], words[first + count - 1]);
        const std::optional<Measure> unit = Measure::parse(text);
        // "10 MHz" is a quantity, and a lone capital names a channel.
        const bool isQuantity = first > 0 && toNumber(words[first - 1]) && first + count < words.size();
        if (!unit || !unit->standsBare || isQuantity || (text.size() == 1 && text != toLower(text) && text != "S"))
            return false;
        heading.unit = unit;
        heading.unitText = text;
        words.erase(words.begin() + std::ptrdiff_t(first), words.begin() + std::ptrdiff_t(first + count));
        return true;
    };
    const std::size_t size = words.size();
    const bool endsInQuantity = size > 2 && toNumber(words[size - 2]) && *toNumber(words[size - 2]) >= 5;
    if ((size > 3 && isOneOf(words[size - 2], {"per"}) && take(size - 3, 3)) || (size > 2 && take(size - 2, 2)) ||
        (size > 1 && !endsInQuantity && take(size - 1, 1)))
        return;
    for (std::size_t i = 0; i + 1 < size && size <= 4; ++i)
        if (words[i].size() > 1 && words[i].size() <= 4 && !isOneOf(words[i], {"min", "day", "tag", "hour"}) &&
            take(i, 1))
            return;
}

} // namespace

Heading Heading::parse(std::string_view text, std::string_view unitBelow)
{
    Heading heading;
    const std::string rest = takeMarkedUnit(text.substr(0, 200), heading);
    Words words = wordsOfHeading(rest);
    if (!heading.unit && !trimmed(rest).ends_with(')'))
        takeBareUnit(words, heading);
    for (const std::string_view word : words)
        heading.key += toLower(word);

    heading.meanings = meaningsOf(heading.key);
    for (std::size_t i = 0; i < words.size() && words.size() <= 10; ++i)
        for (std::size_t count = 2; count <= 3 && i + count <= words.size(); ++count)
            heading.meanings |= meaningsOf("+" + toLower(joined({&words[i], &words[i] + count}, "")));
    // A longer text is a remark, in which a word may stand for any reason.
    for (std::size_t i = 0; i < words.size() && words.size() <= 5; ++i) {
        const std::string word = toLower(words[i]);
        heading.meanings |= meaningsOf("+" + word) | (i == 0 ? meaningsOf("<" + word) : 0) |
                            (i + 1 == words.size() ? meaningsOf(word + ">") : 0);
    }
    if (const auto whole = Measure::parse(text);
        whole && !heading.unit && text.size() > 1 && whole->standsBare && !isOneOf(text, {"mm"})) {
        heading.unit = whole;
        heading.unitText = text;
        if (whole->quantity == Measure::Of::Time && whole->factor >= 1)
            heading.meanings |= 1U << unsigned(Meaning::Time);
    }
    if (const auto apart = Measure::parse(unitBelow); apart && unitBelow != "-") {
        heading.unit = apart;
        heading.unitText = unitBelow;
        heading.meanings |= meaningsOf("+" + toLower(unitBelow)) & 1U << unsigned(Meaning::Mjd);
    }
    return heading;
}

} // namespace spectau::io
