#include "pipeline/cube_proposal.h"
#include "pipeline/preparation.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// The landscapes are flat: emission from 300 to 700 nm in steps of 2, excited at 300 and 350 nm.
class FluorescenceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const auto& [name, level] : {std::pair("a", 13), {"b", 23}, {"dblank_1", 2}, {"dblank_2", 4}}) {
            std::string text = ",300,350\n";
            for (int emission = 300; emission <= 700; emission += 2)
                text += fmt::format("{0},{1},{1}\n", emission, level);
            m_scratch.write(fmt::format("{}.csv", name), text);
        }
    }

    void blanksAreFoundAndTheirMeanIsSubtracted()
    {
        const Settings steps = pipeline::proposalForCube(after({}), {}, {}).steps;
        const Tensor made = after({{"blank-sample", steps.at("blank-sample")}});
        QCOMPARE(made.axes[0].labels, (std::vector<std::string>{"a", "b"}));
        QCOMPARE(made.values.row(0)[0], 10.0);
        QCOMPARE(made.values.row(201)[1], 20.0);
    }

    void theInnerFilterAndRamanUnitsFollowTheirFormulas()
    {
        const Scratch other;
        const auto absorbances =
            other.write("abs.csv", "Wavelength,a,b,dblank_2\n300,0.4,0,0\n500,0.2,0,0\n700,0,0,0\n");
        const Tensor made =
            after({{"blank-sample", "dblank_1"}, {"raman-units", "true"}, {"inner-filter", absorbances.string()}});
        COMPARE_NEAR(made.values.row(100)[1], 11.0 / (2 * 57) * std::pow(10, (0.2 + 0.35) / 2), 1e-6);
    }

    void scatterIsMaskedInBothOrders()
    {
        const Tensor made = after({{"rayleigh", "1"}, {"raman", "1"}});
        std::vector<std::size_t> masked;
        for (std::size_t j = 0; j < 201; ++j)
            if (std::isnan(made.values.row(j)[0]))
                masked.push_back(300 + 2 * j);
        QCOMPARE(masked, (std::vector<std::size_t>{300, 334, 600, 668}));
    }

private:
    Tensor after(const Settings& flags)
    {
        return std::get<Tensor>(*pipeline::prepare(pipeline::load({m_scratch.path()}), pipeline::stepsIn(flags)).data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(FluorescenceTest)

} // namespace spectau::test

#include "fluorescence_test.moc"
