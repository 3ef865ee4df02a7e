//! What the user is told about a list.

use rustc_hash::FxHashSet;

use super::find::List;
use super::matching::Match;
use crate::format::opener::Opening;
use crate::model::{Finding, FindingKind, Message, OptionName, msg, some_of};

pub fn ask_for_column(list: &List) -> Message {
    msg!(
        "It is not clear which column holds the labels. Choose one of these with {0}: {1}",
        OptionName::LabelColumn,
        some_of(list.table.other_columns().map(|column| &list.table.columns[column]))
    )
}

pub fn disagreement(name: &str, label: &str, other: &List, other_label: &str) -> Message {
    msg!(
        "It gives {0} the label “{1}”, and {2} gives it “{3}”. Choose one list with {4}.",
        name,
        label,
        &other.file.path,
        other_label,
        OptionName::LabelFile
    )
}

/// One finding for each way in which rows have failed to reach a picture.
pub fn report_rows(list: &List, opening: &mut Opening) {
    let mut report = |kind, why| opening.findings.push(Finding::new(kind, &list.file.path, why));
    let absent = list.names_with(Match::Absent);
    if let Some(&first) = absent.first() {
        let count = absent.iter().collect::<FxHashSet<_>>().len();
        report(
            FindingKind::Missing,
            msg!("{0 listed image is|listed images are} missing, such as {1}", count, first),
        );
    }
    let unclear = list.names_with(Match::Several);
    if let Some(&first) = unclear.first() {
        let why = msg!(
            "For {0 row|rows}, such as that of {1}, it is not clear which image is meant. Add the folders to the names.",
            unclear.len(),
            first
        );
        report(FindingKind::BadLabel, why);
    }
    if let Some(first) = list.table.bad_lines.first() {
        let why = msg!(
            "{0 line|lines} of it cannot be read as a row. The first has: {1}",
            list.table.bad_lines.len(),
            first
        );
        report(FindingKind::BadLabel, why);
    }
}

/// Says which column was taken, where no heading made that clear.
pub fn note_guessed_column(list: &List, label_column: Option<usize>, opening: &mut Opening) {
    let Some(column) = label_column else { return };
    let table = &list.table;
    if opening.options.label_column.is_none()
        && table.headed_label_column().is_none()
        && table.other_columns().count() > 1
    {
        opening.notes.push(msg!(
            "{0}: the labels were taken from the column “{1}”. Choose another with {2}.",
            &list.file.path,
            &table.columns[column],
            OptionName::LabelColumn
        ));
    }
}
