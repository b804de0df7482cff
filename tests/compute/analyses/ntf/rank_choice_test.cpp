#include "analyses/ntf/rank_choice.h"
#include "support/cubes.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

/// For ranks from 1. Those from `firstUnsound` on cannot be trusted.
std::size_t choiceFor(const std::vector<double>& errors, std::size_t firstUnsound = 99)
{
    std::vector<ntf::RankEvidence> curve;
    for (const double error : errors)
        curve.push_back({curve.size() + 1, error, curve.size() + 1 < firstUnsound});
    return ntf::chooseRank(curve, 0.1).rank;
}

double suggestionFor(const SceneRecipe& recipe, const Settings& settings)
{
    const Summary summary = analyseCube("ranks", Scene(recipe).tensor(), settings).summary;
    return summary[0].key == "suggested_rank" ? numberOf(summary, "suggested_rank") : 0;
}

} // namespace

class RankChoiceTest : public QObject {
    Q_OBJECT

private slots:
    void theWholeCurveCounts()
    {
        QCOMPARE(choiceFor({0.9, 0.85, 0.8, 0.7, 0.01, 0.0099}), 5U);
        QCOMPARE(choiceFor({0.4, 0.2, 0.1, 0.075, 0.067, 0.06, 0.055}), 4U);
        QCOMPARE(choiceFor({0.6, 0.4, 0.025, 0.02, 0.018}, 4), 3U);
        QCOMPARE(choiceFor({0.5, 1e-5, 1e-7}), 2U);
        QCOMPARE(choiceFor({0.02, 0.0199, 0.0198}), 1U);
    }

    void aCurveWithoutABendDoesNotTell()
    {
        QCOMPARE(choiceFor({0.8, 0.4, 0.2, 0.1}), 0U);
        QCOMPARE(choiceFor({0.5, 0.45, 0.41, 0.37, 0.34}), 0U);
        QCOMPARE(choiceFor({0.1}), 0U);
        QCOMPARE(choiceFor({0.12, 0.05, 0.036, 0.028, 0.027}, 3), 0U);
        QCOMPARE(ntf::chooseRank({{2, 0.5}, {8, 0.01}, {16, 0.009}}, 0.1).rank, 0U);
    }

    void theMaterialsOfASceneAreCounted()
    {
        const Settings few{{"ranks", "1-7"}, {"restarts", "2"}};
        QCOMPARE(suggestionFor({.side = 24, .darkness = 0.1, .shade = 0.3}, few), 4.0);
        QCOMPARE(suggestionFor({.materials = 5, .side = 24, .rarity = 60}, few), 5.0);
        QCOMPARE(suggestionFor({.side = 24, .variability = 0.04}, few), 4.0);
        QCOMPARE(suggestionFor({.materials = 3, .side = 24}, {{"ranks", "2-4"}, {"compare", "halves"}}), 3.0);
    }

    void moreMaterialsThanWereTriedAreNotMistakenForFew()
    {
        const Result result = analyseCube("ranks", Scene({.materials = 10, .side = 24}).tensor(), {{"ranks", "1-4"}});
        QCOMPARE(std::ranges::count(result.summary, "suggested_rank", &SummaryField::key), 0);
        VERIFY_CONTAINS(QString::fromStdString(result.warnings.at(0).text), "span 10 dimensions");
    }
};

SPECTAU_TEST(RankChoiceTest)

} // namespace spectau::test

#include "rank_choice_test.moc"
