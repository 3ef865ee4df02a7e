//! What the window calls the things that the lower layers only know by kind.

use crate::dataset::{MarkKind, Term};
use crate::finding::FindingKind;
use crate::gui::language::t;
use crate::split::Split;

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

pub fn file(path: &std::path::Path) -> String {
    t!("{0}", path.file_name().unwrap_or(path.as_os_str()).display().to_string())
}

pub fn term(term: &Term) -> String {
    match term {
        Term::Class(label) => label.to_string(),
        Term::Split(which) => split(*which),
        Term::Part(path) => file(path),
        Term::Files(pattern) => t!("{0}", pattern.text()),
        Term::Writer(writer) => t!("writer {0}", writer),
        Term::Finding(kind) => finding(*kind),
        Term::Doubtful => t!("doubtful"),
        Term::Mark(kind) => mark(*kind),
    }
}

/// With a capital, for a title.
pub fn titled(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}
