#include "ui/window/dialogs/import_dialog.h"

#include "base/text.h"
#include "io/reader.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QDialogButtonBox>
#include <QFontDatabase>

#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::size_t previewBytes = 1 << 20;

/// With their numbers, and with tabs made visible. Empty if the file is not text.
QString firstLinesOf(const std::filesystem::path& path, const std::stop_token& stop)
{
    const io::Input input(path, {}, stop, previewBytes);
    QStringList lines;
    for (std::string_view rest = input.text() ? input.text()->view() : ""; !rest.empty() && lines.size() < 100;)
        lines << QString("%1  %2")
                     .arg(lines.size() + 1, 3)
                     .arg(qText(io::takeLine(rest).substr(0, 400)).replace('\t', " → "));
    return lines.join('\n');
}

pipeline::Loaded excerptOf(const pipeline::Source& source, const std::stop_token& stop)
{
    try {
        return pipeline::load(source, {}, stop, previewBytes);
    } catch (const InputError&) {
        return pipeline::load(source, {}, stop); // A header may count lines that the excerpt lacks.
    }
}

/// The kind of data whose form has the fields that an error names. `usual` goes first.
std::string kindThatTakes(const std::vector<Phrase::Flag>& flags, const std::string& usual)
{
    const std::vector<Parameter> parameters = parametersOf<io::ReadOptions>();
    for (const std::string& kind : {usual, std::string("table"), std::string("graph"), std::string("clock")}) {
        const auto isOffered = [&](const Phrase::Flag& flag) {
            const auto parameter = std::ranges::find(parameters, flag.name, &Parameter::name);
            return parameter == parameters.end() || parameter->appliesWith({{"kind", kind}});
        };
        if (std::ranges::all_of(flags, isOffered))
            return kind;
    }
    return usual;
}

ResultTable edgesOf(const Graph& graph)
{
    const Edges& edges = graph.edges();
    TableBuilder builder("edges", "Edges");
    builder.ids("edge", "Edge", Labels::numbered(graph.edgeCount()));
    if (graph.isWeighted())
        builder.column("weight", "Weight", edges.weights);
    return builder.text("source", graph.isDirected() ? "From" : "One end", graph.ids().picked(edges.from))
        .text("target", graph.isDirected() ? "To" : "Other end", graph.ids().picked(edges.to))
        .build();
}

} // namespace

struct ImportDialog::Preview {
    QString text;
    QString error;
    pipeline::Loaded loaded;
    Presentation presentation;
    io::GridPreview grid;
    std::vector<Phrase::Flag> flagsInError = {};
};

ImportDialog::ImportDialog(Workbench& workbench, DatasetId node, const QString& setting, QWidget* parent)
    : QDialog(parent), m_jobs(workbench.jobs()), m_source(workbench.document().node(node)->source),
      m_form(new ParameterForm(ParameterForm::Labels::Beside)), m_textHeading(plainLabel("The file begins", "muted")),
      m_text(new QPlainTextEdit), m_roles(new RoleTable), m_record(paragraph("Reading…")),
      m_notices(paragraph({}, "muted")), m_error(paragraph({}, "error")), m_table(new TableView(m_jobs)),
      m_figure(new FigureView)
{
    setWindowTitle("Import options: " + qText(m_source.path.filename().string()));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(scaled(1020), scaled(660));
    m_form->setFixedWidth(scaled(300));
    m_text->setReadOnly(true);
    m_text->setAccessibleName("The first lines of the file");
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_record->setObjectName("importOutcome");
    scaleFont(*m_record, 1, QFont::DemiBold);
    m_error->setObjectName("importError");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_apply = buttons->addButton("Apply", QDialogButtonBox::AcceptRole);
    m_apply->setObjectName("apply");

    auto* seen = new QVBoxLayout;
    seen->setSpacing(6);
    seen->addWidget(m_textHeading);
    seen->addWidget(m_text, 2);
    seen->addWidget(m_roles, 3);
    for (QLabel* label : {m_record, m_error, m_notices})
        seen->addWidget(label);
    seen->addWidget(m_table, 3);
    seen->addWidget(m_figure, 3);
    seen->addStretch();
    auto* sides = new QHBoxLayout;
    sides->setSpacing(20);
    sides->addWidget(m_form, 0, Qt::AlignTop);
    sides->addLayout(seen, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 12);
    layout->addLayout(sides, 1);
    layout->addWidget(buttons);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_textHeading, m_text, m_roles, m_error, m_table, m_figure})
        widget->hide();

    connect(m_form, &ParameterForm::edited, this, [this] {
        m_source.options = m_form->values();
        preview();
    });
    connect(m_roles, &RoleTable::rolesChosen, this, [this](const QString& roles) {
        // These would overrule the click.
        for (const char* option : {"roles", "column"})
            m_source.options.erase(option);
        if (!roles.isEmpty())
            m_source.options["roles"] = roles.toStdString();
        preview();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, &workbench, node] {
        // Return in a field asks for its preview, and not yet for the file.
        if (m_form->isAncestorOf(focusWidget()) && focusWidget()->inherits("QLineEdit"))
            return;
        if (workbench.document().node(node))
            workbench.datasets().reread(node, withoutDefaults(parametersOf<io::ReadOptions>(), m_source.options));
        accept();
    });

    const std::shared_ptr<const OpenData> opened = workbench.document().node(node)->data;
    showForm(opened ? &opened->loaded : nullptr);
    if (QWidget* field = m_form->fieldOf(setting.toStdString()))
        field->setFocus();
    preview();
}

ImportDialog::~ImportDialog()
{
    m_jobs.cancel(m_job);
}

void ImportDialog::showForm(const pipeline::Loaded* loaded)
{
    if (loaded)
        m_offers = loaded->offers;
    std::vector<Parameter> parameters = parametersOf<io::ReadOptions>();
    for (Parameter& parameter : parameters)
        if (const auto offered = m_offers.find(parameter.name); offered != m_offers.end() && !offered->second.empty())
            parameter.choices = offered->second;
    const QString focused = focusWidget() ? focusWidget()->objectName() : QString();
    if (loaded)
        m_traits = loaded->traits();
    m_form->setParameters(parameters, m_source.options, m_traits);
    orderTabStops(*m_form);
    if (QWidget* field = m_form->fieldOf(focused.toStdString()))
        field->setFocus();
}

void ImportDialog::preview()
{
    m_jobs.cancel(m_job);
    const auto work = [this, source = m_source](const JobControl& control) -> Jobs::Delivery {
        Preview seen;
        try {
            seen.text = firstLinesOf(source.path, control.cancel);
            seen.grid = io::GridPreview::of(source.path, parsed<io::ReadOptions>(source.options), control.cancel);
            seen.loaded = excerptOf(source, control.cancel);
            const auto* graph = std::get_if<Graph>(seen.loaded.data.get());
            seen.presentation = graph ? Presentation{{}, {{edgesOf(*graph)}}} : presentData(*seen.loaded.data);
        } catch (const std::exception&) {
            const Message message = currentError().message();
            seen.error = forWindow(message, source.path);
            seen.flagsInError = Phrase(message).flags;
        }
        return [this, seen] { display(seen); };
    };
    try {
        (void)completed(parametersOf<io::ReadOptions>(), m_source.options);
        m_apply->setEnabled(true);
        m_job = m_jobs.submit({.lane = Jobs::Lane::Loading, .work = work});
    } catch (const UsageError& error) {
        display({.text = m_text->toPlainText(), .error = forWindow(error.message())});
    }
}

void ImportDialog::displayBeginning(const Preview& seen)
{
    // A format that says itself what its lines are has no roles to choose.
    const bool isGrid = !seen.grid.rows.empty() && (!seen.error.isEmpty() || !seen.loaded.roles.empty());
    if (isGrid) {
        const auto options = parsed<io::ReadOptions>(m_source.options);
        m_roles->setGrid(seen.grid, seen.loaded.roles, io::StatedRoles::parse(options.roles));
    }
    if (m_text->toPlainText() != seen.text)
        m_text->setPlainText(seen.text);
    m_textHeading->setText(isGrid ? "Click the head of a column or a line to change its role" : "The file begins");
    m_textHeading->setVisible(isGrid || !seen.text.isEmpty());
    m_roles->setVisible(isGrid);
    m_text->setVisible(!isGrid && !seen.text.isEmpty());
}

void ImportDialog::display(const Preview& seen)
{
    const bool isRead = seen.error.isEmpty();
    const bool showsTable = isRead && !seen.presentation.tables.empty();
    const bool showsFigure = isRead && (!showsTable || kindOf(*seen.loaded.data) == Kind::Clock);
    displayBeginning(seen);
    m_error->setText(seen.error);
    m_error->setVisible(!isRead);
    m_apply->setEnabled(isRead);
    m_table->setVisible(showsTable && !showsFigure);
    m_figure->setVisible(showsFigure);
    m_notices->setVisible(isRead);
    if (!isRead) {
        m_traits["kind"] = kindThatTakes(seen.flagsInError, m_traits["kind"]);
        showForm(nullptr);
        return m_record->setText("It cannot be read with these options");
    }

    const Dataset& dataset = *seen.loaded.data;
    m_record->setText(qText(fmt::format("{} read as {}: {}", seen.loaded.isExcerpt ? "Its first megabyte is" : "It is",
                                        phraseFor(kindOf(dataset)), extentOf(dataset))));
    QStringList notices;
    for (const Messages& some : {seen.loaded.assumptions, seen.loaded.notices})
        for (const Message& notice : some)
            notices << forWindow(notice);
    m_notices->setText(notices.mid(0, 3).join('\n'));
    m_notices->setVisible(!notices.isEmpty());
    if (showsFigure) {
        Figure figure = seen.presentation.figures[0];
        if (kindOf(dataset) == Kind::Clock) {
            const auto& record = std::get<ClockRecord>(dataset);
            figure.panels = {figure.panels[record.sensor ? 0 : std::size_t(record.type)]};
            figure.panels[0].area = {0, 0, 1, 1};
        }
        m_figure->setFigure(figure, currentTheme());
    } else {
        m_table->setTable(seen.presentation.tables[0]);
    }
    showForm(&seen.loaded);
}

} // namespace spectau::ui
