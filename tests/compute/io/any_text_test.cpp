#include "support/files.h"
#include "support/registry.h"

#include <rapidcheck.h>

namespace spectau::test {

class AnyTextTest : public QObject {
    Q_OBJECT

private slots:
    void isReadOrRefusedAsBadInput()
    {
        const std::vector<std::string> pieces{"\n",     "\n",       "\r",          ",",          ";",       " ",
                                              "\t",     "\"",       "#",           "%",          "-",       "1",
                                              "2.5",    "1,5",      "1e400",       "nan",        "a",       "source",
                                              "target", "p sp 2 1", "Type: Phase", "2024-01-01", "00:00:10"};
        const Scratch scratch;
        QVERIFY(rc::check([&] {
            std::string text;
            for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
                text += piece;
            for (const Settings& options :
                 {Settings(), {{"kind", "table"}}, {{"kind", "graph"}}, {{"kind", "clock"}}}) {
                const QString refusal = scratch.refusal("any.txt", text, options);
                RC_ASSERT(refusal.isEmpty() || refusal.startsWith("1: "));
            }
        }));
    }

    void aLoneDatedReadingIsTooFew()
    {
        VERIFY_CONTAINS(Scratch().refusal("one.txt", "2024-01-01 00:00:10 2e-9\n", {{"kind", "clock"}}),
                        "it has 1 reading");
    }
};

SPECTAU_TEST(AnyTextTest)

} // namespace spectau::test

#include "any_text_test.moc"
