//! What the window calls the things that the lower layers only know by kind.

use std::ops::Bound;
use std::path::Path;

use super::language::t;
use crate::dataset::{Dataset, MarkKind, Term};
use crate::model::{ColumnName, EntryKind, FindingKind, SampleId, Split, Test, Value, grouped};

pub const SPLITS: [Split; 3] = [Split::Train, Split::Val, Split::Test];

pub fn split(split: Split) -> String {
    match split {
        Split::Train => t!("train"),
        Split::Val => t!("val"),
        Split::Test => t!("test"),
    }
}

pub fn finding(kind: FindingKind) -> String {
    match kind {
        FindingKind::Truncated => t!("cut short"),
        FindingKind::Unreadable => t!("unreadable"),
        FindingKind::BadLabel => t!("bad label"),
        FindingKind::CountMismatch => t!("counts differ"),
        FindingKind::Checksum => t!("failed checksum"),
        FindingKind::Unused => t!("unused"),
        FindingKind::Missing => t!("missing"),
        FindingKind::Zeroed => t!("zeroed"),
        FindingKind::Blank => t!("blank"),
        FindingKind::Duplicate => t!("duplicate"),
        FindingKind::Conflict => t!("two labels"),
        FindingKind::Leak => t!("in two splits"),
        FindingKind::OddSize => t!("odd size"),
    }
}

pub fn mark(kind: MarkKind) -> String {
    match kind {
        MarkKind::Kept => t!("kept"),
        MarkKind::Rejected => t!("rejected"),
        MarkKind::Relabelled => t!("relabelled"),
    }
}

pub fn file(path: &Path) -> String {
    t!("{0}", path.file_name().unwrap_or(path.as_os_str()).display().to_string())
}

/// The first of `count` paths that were opened together.
pub fn files(first: &Path, count: usize) -> String {
    if count == 1 { file(first) } else { t!("{0} and {1} more", file(first), count - 1) }
}

/// An entry in words, for tooltips and screen readers.
pub fn entry(dataset: &Dataset, id: SampleId) -> String {
    let place = dataset.place(id);
    let what = match dataset.entry(id).kind {
        EntryKind::Damage => t!("Damage"),
        EntryKind::Other => t!("No sample"),
        _ => dataset.label(id).text().unwrap_or_else(|| t!("No label")),
    };
    t!("{0}, record {1} of {2}", what, grouped(place.record.into()), file(place.path))
}

pub fn why_doubtful() -> String {
    t!("Doubtful: damage may have touched it, so exports leave it out.")
}

/// A value of any column, in few characters.
pub fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{number:.2}"),
        Value::Path(path) => file(path),
        other => t!("{0}", other.to_string()),
    }
}

/// The text on a term's chip. A column with no wording of its own reads as `width ≥ 100`.
pub fn term(term: &Term) -> String {
    if let Some(text) = familiar_term(term) {
        return text;
    }
    let test = match &term.test {
        Test::Is(wanted) => format!("= {}", value(wanted)),
        Test::IsInAnyCase(text) => format!("= {text}"),
        Test::Matches(pattern) => format!("= {}", pattern.text()),
        Test::Within(low, high) => bounds(*low, *high),
    };
    t!("{0} {1}", term.column.as_str(), test)
}

/// The terms that the filter box, the file list and the menus make.
fn familiar_term(term: &Term) -> Option<String> {
    if let Some(label) = term.as_class() {
        return Some(label.to_string());
    }
    if let Some(path) = term.as_part() {
        return Some(file(path));
    }
    if *term == Term::doubtful() {
        return Some(t!("doubtful"));
    }
    match &term.test {
        Test::Matches(pattern) if term.column == ColumnName::PATH => Some(t!("{0}", pattern.text())),
        Test::IsInAnyCase(name) if term.column == ColumnName::WRITER => Some(t!("writer {0}", name)),
        Test::Is(Value::Text(name)) if term.column == ColumnName::FINDING => {
            FindingKind::from_name(name).map(finding)
        }
        Test::Is(Value::Text(name)) if term.column == ColumnName::SPLIT => {
            SPLITS.into_iter().find(|split| split.name() == name).map(split)
        }
        Test::Is(Value::Text(name)) if term.column == ColumnName::MARK => {
            MarkKind::ALL.into_iter().find(|kind| kind.name() == name).map(mark)
        }
        _ => None,
    }
}

/// `≥ 100, < 200`.
fn bounds(low: Bound<f64>, high: Bound<f64>) -> String {
    let mut parts = Vec::new();
    match low {
        Bound::Included(number) => parts.push(format!("≥ {number}")),
        Bound::Excluded(number) => parts.push(format!("> {number}")),
        Bound::Unbounded => {}
    }
    match high {
        Bound::Included(number) => parts.push(format!("≤ {number}")),
        Bound::Excluded(number) => parts.push(format!("< {number}")),
        Bound::Unbounded => {}
    }
    parts.join(", ")
}

/// With a capital, for a title.
pub fn capitalised(name: &str) -> String {
    let mut characters = name.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_on_any_column_has_words() {
        assert_eq!(term(&Term::finding(FindingKind::Conflict)), "two labels");
        assert_eq!(term(&Term::within(ColumnName::WIDTH, 100.0..200.0)), "width ≥ 100, < 200");
        assert_eq!(term(&Term::is("font".into(), "Song")), "font = Song");
    }
}
