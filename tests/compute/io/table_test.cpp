#include "base/random.h"
#include "io/text/fields.h"
#include "io/writers.h"
#include "support/files.h"
#include "support/registry.h"

#include <rapidcheck.h>

namespace spectau::test {
namespace {

using Texts = std::vector<std::string>;

} // namespace

class TableTest : public QObject {
    Q_OBJECT

private slots:
    void dialectsGiveTheSameTable_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        row("plain", "gene,a,b,c\nµ1,1.5,-2,3e2\nNA,NA,0.25,7\n");
        row("tabs, CRLF, BOM", "\xEF\xBB\xBFgene\ta\tb\tc\r\nµ1\t1.5\t-2\t3e2\r\nNA\t\t0.25\t7");
        row("semicolons, decimal commas, CR", "gene;a;b;c\rµ1;1,5;-2;300\rNA;#N/A;0,25;7\r");
        row("R with no corner", "\"a\" \"b\" \"c\"\n\"µ1\" 1.5 -2 300\n\"NA\" NA 0.25 7\n");
        row("Windows-1252", "gene,a,b,c\n\xB5"
                            "1,\"1.5\",-2,+300\nNA,?,.25,7\n");
        row("title, blank rows, trailing commas",
            "My table,,,,\n,,,,\ngene,a,b,c,\nµ1,1.5,-2,300,\n\nNA,nan,0.25,7,\n");
        row("comments and text columns",
            "# note\ngene,a,about,b,c\nµ1,1.5,\"5'-UTR, \"\"x\"\"\nmore\",-2,300\nNA,,#1,0.25,7\n");
        row("annotation rows", "gene,a,b,c\nage,40,50,60\ngroup,x,y,x\nµ1,1.5,-2,300\nNA,,0.25,7\n");
        const QString wide = QChar(0xFEFF) + QString("gene\ta\tb\tc\nµ1\t1.5\t−2\t300\nNA\t\t0.25\t7\n");
        row("UTF-16", QByteArray(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size()));
    }

    void dialectsGiveTheSameTable()
    {
        QFETCH(QByteArray, text);
        const auto table = std::get<Table>(*m_scratch.load("t.txt", text.toStdString()).data);
        QCOMPARE(table.ids.toVector(), (Texts{"µ1", "NA"}));
        QCOMPARE(table.names.toVector(), (Texts{"a", "b", "c"}));
        QCOMPARE(relativeDistance(table.values.toVector(), {1.5, -2, 300, missingValue, 0.25, 7}), 0.0);
    }

    void aDecimalCommaInTheFirstRowAloneCounts()
    {
        const auto loaded = m_scratch.load("t.tsv", "gene\ta\tb\nx\t1,5\t2\ny\t2\t1\nz\t4\t4\nw\t3\t3\n");
        QCOMPARE(std::get<Table>(*loaded.data).values.row(0)[0], 1.5);
    }

    void idsAndHeadersAreToldFromData()
    {
        const auto read = [&](const char* text) {
            return std::get<Table>(*m_scratch.load("t.csv", text, {{"kind", "table"}}).data);
        };
        QCOMPARE(read("GeneID,0,15\n007,1,2\n8,3,4\n").ids.toVector(), (Texts{"007", "8"}));
        QCOMPARE(read("x,y\n1,2\n3,4\n").columns(), 2U);
        QCOMPARE(read("1,2\n3,4\n").rows(), 2U);
        QCOMPARE(read("x,gene\n1,p\n3,q\n").ids.toVector(), (Texts{"p", "q"}));
        QCOMPARE(read("g1,-0.25,2.75\ng2,3,4\ng3,5,6\n").rows(), 3U);
        QCOMPARE(read("# p,q\n1,2\n3,4\n").names.toVector(), (Texts{"p", "q"}));
    }

    void doubtsAreSaid()
    {
        const QString notices = textOf(
            m_scratch.load("t.csv", "id\ta\tb\nx\t1\tInf\nx\t5\t6\n1-Mar\t7\t8\n\t9,125\t10\nTotal\t0\t0\n").notices);
        for (const char* part : {"duplicate id", "like dates: 1-Mar", "1 row has no id", "1 cell is infinite",
                                 "group thousands", "last row, 'Total'"})
            VERIFY_CONTAINS(notices, part);
    }

    void eachDuplicateIsNamedOnce()
    {
        VERIFY_CONTAINS(textOf(m_scratch.load("t.csv", "id,a\ny,1\nx,2\ny,3\nx,4\ny,5\n").notices),
                        "3 rows have a duplicate id, and all are kept: x, y.");
    }

    void faultsNameTheirPlace()
    {
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b,c\nw,1,2,3\nx,1,2O,3\ny,4,5,6\nz,7,8,9\n"),
                        "t.csv, line 3: column 'b' holds '2O'");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b,c\nw,1,2,3\nx,1,2,3\ny,4,5,6\nz,7"),
                        "line 5: it has 2 fields where the table has 4; the file may be cut short");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b,c\n\"x,1,2,3\ny,4,5,6\nz,7,8,9\n"),
                        "line 2: a quote is opened");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id;a;b;c\nx;1.5;2.5;3,5\ny;1.5;2.5;4,5\n"),
                        "line 2: column 'c' holds '3,5'");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b\nw,1,(2)\nx,1,(2)\ny,1,(3)\nz,1,4\n"),
                        "column 'b' holds '(2)'");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,a,b\n", {{"kind", "table"}}), "1: ");
    }

    void writtenTextStaysText()
    {
        const Table table{"id", Texts{"=SUM(A1)", "-5", "a,\"b\""}, Texts{"@x"},
                          Array(std::vector<double>{100000, HUGE_VAL, missingValue}, {3, 1})};
        QCOMPARE(io::csvOf(table), "id,'@x\n'=SUM(A1),100000\n-5,inf\n\"a,\"\"b\"\"\",\n");
    }

    void theQuickWayThroughARowAgreesWithTheGeneralOne()
    {
        const Texts pieces{"1", "-2.5", "3,5", "1e3", "NA",      "NAN", "inf", "",
                           " ", "+4",   "\"",  "g",   "\"a,b\"", "\t",  "7x"};
        Random random(1);
        int taken = 0;
        for (int round = 0; round < 100'000; ++round) {
            const io::Dialect dialect{",; \t"[random.below(4)], random.below(4) == 0};
            std::string line;
            for (std::size_t i = 0, count = 2 + random.below(3); i < count; ++i)
                line += (i > 0 ? std::string(1, dialect.separator) : "") + pieces[random.below(pieces.size())] +
                        pieces[random.below(4) == 0 ? random.below(pieces.size()) : 7];
            const std::size_t leading = random.below(3);
            io::Fields names;
            std::vector<double> numbers(1 + random.below(2));
            if (!dialect.readPlainRow(line, leading, names, numbers))
                continue;
            ++taken;
            const io::Fields fields = dialect.split(line);
            QVERIFY2(fields.size() == leading + numbers.size() &&
                         std::equal(names.begin(), names.end(), fields.begin()),
                     line.c_str());
            for (std::size_t j = 0; j < numbers.size(); ++j) {
                const io::Cell cell = dialect.cell(fields[leading + j]);
                QVERIFY2(std::isnan(numbers[j]) ? cell.type == io::Cell::Type::Missing : cell.value == numbers[j],
                         line.c_str());
            }
        }
        QVERIFY(taken > 1000);
    }

    void writtenNumbersReadBackExactly()
    {
        QVERIFY(rc::check([&] {
            auto values = *rc::gen::container<std::vector<double>>(12, rc::gen::arbitrary<double>());
            values[5] = std::ldexp(values[5], *rc::gen::inRange(-900, 900));
            const std::string csv = io::csvOf({"id", Labels::numbered(4), Texts{"a", "b", "c"}, Array(values, {4, 3})});
            RC_ASSERT(std::get<Table>(*m_scratch.load("t.csv", csv, {{"kind", "table"}}).data).values.toVector() ==
                      values);
        }));
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(TableTest)

} // namespace spectau::test

#include "table_test.moc"
