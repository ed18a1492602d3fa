//! The one model of a report. Each job builds a [`Document`], and the three writers lay it out.

use maud::Markup;

use super::table::Table;

/// A report that can be written as plain text, Markdown or HTML.
///
/// Users' text in it, such as the names of bots, stays text in all three. `Display` gives the plain text.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The kind of report, such as `Bot comparison`. Plain text leaves it out.
    pub(super) title: String,
    /// What was played.
    pub(super) subtitle: String,
    /// What every writer puts first.
    pub(super) lead: Option<Block>,
    /// Verdicts and warnings. Plain text puts them last, where they stay on the screen, and the other
    /// writers put them first.
    pub(super) summary: Vec<Block>,
    pub(super) body: Vec<Block>,
}

/// One part of a report.
#[derive(Clone, Debug)]
pub(crate) enum Block {
    /// The start of a section. Plain text leaves it out, and so does Markdown if the section has only charts.
    Heading(String),
    /// A remark on the charts or tables that follow. Only HTML shows it.
    Caption(String),
    /// Sentences, one per line.
    Lines(Vec<String>),
    /// The same, for remarks on the table above. HTML sets them in smaller type.
    Notes(Vec<String>),
    /// A conclusion, and the evidence for it.
    Verdict {
        sentence: String,
        evidence: Vec<String>,
        significant: bool,
    },
    Warning(String),
    Table(Table),
    /// A table that HTML hides behind a label until it is clicked.
    CollapsedTable {
        label: String,
        table: Table,
    },
    /// Only HTML shows it.
    Chart(Markup),
}

impl Document {
    pub(crate) fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), ..Self::default() }
    }

    /// Adds a block to the body.
    pub(crate) fn push(&mut self, block: impl Into<Block>) {
        self.body.push(block.into());
    }

    /// Sets the block that comes before all others, also in plain text.
    pub(crate) fn lead_with(&mut self, block: Block) {
        self.lead = Some(block);
    }

    /// Adds a block to the summary.
    pub(crate) fn summarize(&mut self, block: Block) {
        self.summary.push(block);
    }

    /// Adds each warning to the summary.
    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = impl ToString>) {
        self.summary.extend(warnings.into_iter().map(|warning| Block::Warning(warning.to_string())));
    }

    /// Markdown, for a pull request or a CI summary.
    pub fn to_markdown(&self) -> String {
        super::markdown::write(self)
    }

    /// One self-contained page with charts. It has no script and fetches nothing.
    pub fn to_html(&self) -> String {
        super::html::write(self)
    }
}

impl std::fmt::Display for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&super::plain::write(self))
    }
}

impl From<Table> for Block {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(name: &str) -> Document {
        let mut document = Document::new("Title", name);
        document.push(Table::new(&["Bot", "Games"], &[0], [vec![name.to_owned(), "7".to_owned()]]));
        document.push(Block::Heading("Only a chart".to_owned()));
        document.push(Block::Chart(maud::html! { svg {} }));
        let evidence = vec!["Because.".to_owned()];
        document.summarize(Block::Verdict { sentence: format!("{name} wins."), evidence, significant: true });
        document.warn([name, "two"]);
        document
    }

    #[test]
    fn plain_text_ends_with_the_summary_and_markdown_starts_with_it() {
        let document = sample("a");
        assert_eq!(
            document.to_string(),
            "a\n\nBot  Games\na        7\n\na wins.\n  Because.\n\nWarning: a\nWarning: two\n"
        );
        assert_eq!(
            document.to_markdown(),
            "## Title: a\n\n**a wins.** Because.\n\n> **Warning:** a\n\n> **Warning:** two\n\n\
             | Bot | Games |\n| :-- | --: |\n| a | 7 |\n"
        );
    }

    #[test]
    fn a_name_stays_text_in_every_writer() {
        let document = sample("<b>|\u{1b}[2J\n");
        for written in [document.to_string(), document.to_markdown(), document.to_html()] {
            assert!(!written.contains('\u{1b}') && !written.contains("J\n"), "{written}");
        }
        assert!(!document.to_html().contains("<b>"));
        assert!(!document.to_markdown().contains("<b>|"));
    }
}
