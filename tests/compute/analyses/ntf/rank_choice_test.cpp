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

/// A fit of materials, by what it gains over the rank before.
struct NextRank {
    double gain, separation, contrast;
};

/// For three plain materials, and then these ranks from 4 on.
std::size_t countFor(const std::vector<NextRank>& further)
{
    std::vector<ntf::RankEvidence> curve{{1, 0.25}, {2, 0.12, true, 0.5, 10}, {3, 0.06, true, 0.3, 10}};
    for (const NextRank& next : further)
        curve.push_back(
            {curve.size() + 1, curve.back().error * std::exp(-next.gain), true, next.separation, next.contrast});
    return ntf::countMaterials(curve, {}).rank;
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

    void materialsAreCountedOnlyToWithinOne()
    {
        constexpr NextRank nothing{0.03, 0.02, 1.5};
        constexpr NextRank oddPixel{-0.2, 0.06, 8};
        constexpr NextRank material{0.4, 0.2, 8};
        constexpr NextRank smallMaterial{0.05, 0.2, 8};
        constexpr NextRank shade{0.25, 0.05, 3.5};
        constexpr NextRank faintShade{0.2, 0.04, 2};
        QCOMPARE(countFor({nothing, nothing}), 3U);
        QCOMPARE(countFor({oddPixel, nothing}), 3U);
        QCOMPARE(countFor({material, nothing}), 4U);
        QCOMPARE(countFor({smallMaterial, nothing}), 4U);
        QCOMPARE(countFor({shade, nothing, faintShade, nothing}), 4U);
        QCOMPARE(countFor({smallMaterial, smallMaterial, nothing}), 0U);
        QCOMPARE(countFor({shade, shade, nothing}), 0U);
        QCOMPARE(countFor({material}), 0U);
        QCOMPARE(ntf::countMaterials({{1, 0.2}, {2, 0.1, true, 0.5, 10}, {8, 0.09, true, 0.02, 1}}, {}).rank, 0U);
    }

    void smallMaterialsOnAVariedGroundAreNotOverlooked()
    {
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const SceneRecipe recipe{.materials = 5,
                                     .side = 30,
                                     .noise = 0.001,
                                     .variability = 0.03,
                                     .rarity = 45,
                                     .groundShades = 0.1,
                                     .seed = seed};
            const double suggestion = suggestionFor(recipe, {{"restarts", "2"}});
            QVERIFY2(suggestion == 0 || suggestion == 5 || suggestion == 6, qPrintable(QString::number(suggestion)));
        }
    }

    void moreMaterialsThanWereTriedAreNotMistakenForFew()
    {
        const Result result = analyseCube("ranks", Scene({.materials = 10, .side = 24}).tensor(), {{"ranks", "1-4"}});
        QCOMPARE(std::ranges::count(result.summary, "suggested_rank", &SummaryField::key), 0);
        VERIFY_CONTAINS(QString::fromStdString(result.warnings.at(0).text()), "span 10 dimensions");
    }
};

SPECTAU_TEST(RankChoiceTest)

} // namespace spectau::test

#include "rank_choice_test.moc"
