// The menu entries of the catalog's exports.

#include "pipeline/catalog.h"
#include "ui/window/exporter.h"
#include "ui/window/menus/menus.h"

#include <QMenu>

namespace spectau::ui {
namespace {

/// With an & before a letter that none of the other entries has taken, if one is left.
QString withFreeMnemonic(QString title, const QList<QAction*>& others)
{
    for (qsizetype at = 0; at < title.size(); ++at) {
        const auto takes = [&](const QAction* other) {
            return other->text().contains(QString("&") + title[at], Qt::CaseInsensitive);
        };
        if (title[at].isLetter() && std::ranges::none_of(others, takes))
            return title.insert(at, '&');
    }
    return title;
}

} // namespace

void Menus::addExportsOf(Kind kind, QMenu* menu)
{
    menu->addSeparator();
    m_exports->addSeparator();
    for (const pipeline::Export& what : catalog::exports()) {
        if (what.kind != kind)
            continue;
        const QString text = withFreeMnemonic(qText(what.title), menu->actions() + m_exports->actions()) + "…";
        QAction* action = add(menu, text, {}, Needs::DatasetNode,
                              [this, &what] { m_window.m_exporter->save(what, current(), page()); });
        m_exports->addAction(action);
        m_exportActions.emplace_back(action, &what);
        m_ofOneKind.emplace_back(action, kind);
    }
}

bool Menus::canExport(const pipeline::Export& what) const
{
    if (!has(Needs::DatasetNode) || (what.isOfOneResult() && !has(Needs::OneResult)))
        return false;
    const std::shared_ptr<const DatasetNode> node = m_document.node(current().node);
    const bool hasData = node->data && node->data->kind() == what.kind;
    if (!what.isOfOneResult())
        return hasData;
    const ResultNode& result = *m_document.result(current());
    const bool fits = what.uses == pipeline::Export::Uses::Result ? kindOf(*result.record().prepared) == what.kind
                                                                  : hasData && node->whyOutOfDate(result).isEmpty();
    return fits && (!what.suits || what.suits(result.record().result));
}

} // namespace spectau::ui
