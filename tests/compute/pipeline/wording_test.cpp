#include "pipeline/wording.h"

#include "base/error.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

std::string inBrackets(const Message& message)
{
    return pipeline::worded(message, [](const Parameter& parameter, const Choice* choice) {
        return fmt::format("[{}{}]", parameter.name, choice ? "=" + choice->name : "");
    });
}

} // namespace

class WordingTest : public QObject {
    Q_OBJECT

private slots:
    void aMessageKeepsItsPartsApart()
    {
        const Message message = InputError("{} is no number", 7)
                                    .withRemedy("give --decimal {}", "comma")
                                    .atLine(3)
                                    .within("b")
                                    .within("a")
                                    .message();
        QCOMPARE(message.text(), "a: b, line 3: 7 is no number; give --decimal comma");
        QCOMPARE(message.cause.text, "7 is no number");
        QCOMPARE(message.withoutPlace("a").withoutPlace("b").text(), "line 3: 7 is no number; give --decimal comma");
        QCOMPARE(message.withoutPlace("b").text(), message.text());
    }

    void flagsAreWordedWhereverTheyCameFrom()
    {
        const Phrase inner = Phrase::format("{{{:.{}f}}} needs --{} or --type phase", 0.5, 2, std::string("tau0"));
        QCOMPARE(inBrackets({Phrase::format("{1}, {0} (--rank 3) and --out", inner, "not --type")}),
                 "not [type], {0.50} needs [tau0] or [type=phase] ([rank] 3) and --out");
    }

    void theUsersTextIsNeverWorded()
    {
        const std::string id = "a --rank";
        QCOMPARE(inBrackets(InputError("the id {} needs --rank", id).within("my --tau0 log").message()),
                 "my --tau0 log: the id a --rank needs [rank]");
    }
};

SPECTAU_TEST(WordingTest)

} // namespace spectau::test

#include "wording_test.moc"
