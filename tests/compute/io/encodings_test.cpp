#include "io/cube/cube_files.h"
#include "io/text/text_file.h"
#include "support/files.h"
#include "support/registry.h"

#include <QStringEncoder>

namespace spectau::test {

/// Every encoding of the manual gives the same text, in a main file and in its partners.
class EncodingsTest : public QObject {
    Q_OBJECT

    using Encoding = QStringEncoder::Encoding;

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("encoding");
        QTest::addColumn<bool>("isMarked");
        QTest::newRow("Windows-1252") << int(Encoding::Latin1) << false;
        for (const Encoding form :
             {Encoding::Utf8, Encoding::Utf16LE, Encoding::Utf16BE, Encoding::Utf32LE, Encoding::Utf32BE})
            for (const bool isMarked : {false, true})
                QTest::addRow("%s%s", QStringEncoder::nameForEncoding(form), isMarked ? ", marked" : "")
                    << int(form) << isMarked;
    }

    void oneLetterBeyondAsciiComesOutRight()
    {
        const QString numbers = QString("1.234e-9\n").repeated(3000);
        for (const QString& text : QStringList{"time,phase (µs)\n1,2\n2,3\n", "a,b\nJosé,Ann\n", "TP53\nµ1\n",
                                               "id,a\nx,1\ncafé", "# µs\n" + numbers, numbers + "# µs\n"}) {
            const auto decoded = io::TextFile::decode(system::ownedBytes(encoded(text)));
            QCOMPARE(std::string(decoded ? decoded->view() : ""), text.toStdString());
        }
    }

    void partnersOpenToo()
    {
        m_scratch.write("c.img", "\1\2");
        m_scratch.write("c.hdr", encoded("ENVI\nsamples = 1\nlines = 1\nbands = 2\ndata type = 1\ninterleave = bsq\n"
                                         "band names = {bleu, 2 µm}\n"));
        for (const char* name : {"c.hdr", "c.img"})
            QCOMPARE(std::get<Tensor>(*pipeline::load({m_scratch.path(name)}).data).axes[2].labels.at(1), "2 µm");
        const auto library = m_scratch.write("l.csv", encoded("wavelength,blé\n400,0.1\n500,0.2\n"));
        QCOMPARE(io::readSpectra(library).names.at(0), "blé");
    }

private:
    [[nodiscard]] static std::string encoded(const QString& text)
    {
        QFETCH_GLOBAL(int, encoding);
        QFETCH_GLOBAL(bool, isMarked);
        return QByteArray(QStringEncoder(Encoding(encoding))(isMarked ? QChar(0xFEFF) + text : text)).toStdString();
    }

    Scratch m_scratch;
};

SPECTAU_TEST(EncodingsTest)

} // namespace spectau::test

#include "encodings_test.moc"
