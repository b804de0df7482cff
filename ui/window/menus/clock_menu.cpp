// The menu of what only clock records can do.

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/window/docks/project_tree.h"
#include "ui/window/menus/menus.h"

#include <QMenu>

namespace spectau::ui {

void Menus::addClockMenu()
{
    QMenu* menu = addMenuOf(Kind::Clock, "&Clock");
    Follower& follower = m_workbench.follower();
    m_follow = add(menu, "&Follow the file as it grows", {"Ctrl+G"}, Needs::Clock,
                   [&] { follower.setFollowed(current().node, m_follow->isChecked()); });
    m_follow->setCheckable(true);
    connect(&follower, &Follower::changed, this, &Menus::refresh);

    menu->addSeparator();
    for (const auto& [text, setting] : {std::pair("Remove &outliers", "outliers"),
                                        {"&Close phase steps", "phase-steps"},
                                        {"Fill &gaps", "fill-gaps"},
                                        {"Remove &drift", "remove"}})
        add(menu, text, {}, Needs::Clock, [this, name = setting] { m_window.changeSetting(name); });

    menu->addSeparator();
    const QList ofTree{
        m_follow, add(menu, "&Join the chosen records", {}, Needs::Clock, [this] { combine("join", "Joined"); }),
        add(menu, "&Subtract the second from the first", {}, Needs::Clock, [this] { combine("minus", "Difference"); }),
        add(menu, "Three-cornered &hat of them", {}, Needs::Clock, [this] { combine("with", "Three clocks"); })};
    m_window.m_tree->addActions(ofTree);
    for (QAction* action : ofTree)
        m_ofOneKind.emplace_back(action, Kind::Clock);

    addExportsOf(Kind::Clock, menu);
}

void Menus::combine(const std::string& step, const std::string& name)
{
    std::map<DatasetId, std::shared_ptr<const DatasetNode>> chosen;
    for (const Item item : m_window.m_tree->chosen())
        if (const auto node = m_document.node(item.node); node->data && node->data->kind() == Kind::Clock)
            chosen[item.node] = node;
    if (step == "with" && chosen.size() == 1 &&
        std::get<ClockRecord>(*chosen.begin()->second->data->prepared.data).partners)
        return m_workbench.runner().run(chosen.begin()->first, "hat", {});
    const auto refuse = [this](const QString& why) { complain(&m_window, "The records were not combined", why); };
    const std::size_t most = step == "minus" ? 2 : step == "with" ? 3 : SIZE_MAX;
    if (chosen.size() < 2 || chosen.size() > most)
        return refuse(QString("choose %1 clock records in the project first, with Ctrl-click")
                          .arg(most == 2   ? "two"
                               : most == 3 ? "two or three"
                                           : "two or more"));

    // The step reads the other files as the first one is read, and can name one column for them.
    const DatasetNode& first = *chosen.begin()->second;
    const auto readingOf = [&](const DatasetNode& node) {
        Settings options = withoutDefaults(parametersOf<io::ReadOptions>(), node.source.options);
        for (const char* same : {"kind", "growing", step == "join" ? "kind" : "column"})
            options.erase(same);
        return options;
    };
    project::DatasetSpec spec{
        .name = name + ": " + first.name, .source = first.source, .analysis = step == "with" ? "hat" : first.analysis};
    for (const auto& [id, node] : chosen) {
        if (!pipeline::inEffect(node->steps).empty() || readingOf(*node) != readingOf(first))
            return refuse(qText(node->name) + " has steps, or import options of its own. Add steps after combining; or "
                                              "export each record, and combine those files");
        if (node.get() == &first)
            continue;
        const std::string path = node->source.path.string();
        const auto& record = std::get<ClockRecord>(*node->data->loaded.data);
        if (step == "join" && !spec.steps.empty())
            spec.steps[0].settings[step] += ";" + path;
        else
            spec.steps.push_back({step, {{step, path}}});
        if (step != "join" && record.channels.size() > 1)
            spec.steps.back().settings[step + "-column"] =
                node->source.options.contains("column") ? node->source.options.at("column") : record.channels[0];
        spec.name += chosen.size() <= 3 ? ", " + node->name : "";
    }
    m_workbench.datasets().openPrepared(Action("Combine records"), spec, first.data->loaded);
}

} // namespace spectau::ui
