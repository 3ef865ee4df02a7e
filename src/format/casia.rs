//! What CASIA's formats share: a file is one writer, the paper is white, and labels are characters.

use super::plan::PartPlan;
use super::reader::Reader;
use crate::model::{ColumnName, ColumnType, Message, PartColumn, Split, Topic, file_name, msg, words};

pub fn plan(format: &'static str, reader: impl Reader + 'static, shape_origin: Message) -> PartPlan {
    let mut plan = PartPlan::new(format, reader);
    plan.decide(Topic::Labels, msg!("the tags in the records"));
    plan.decide(Topic::Shape, shape_origin);
    if let Some(writer) = writer(&plan.name) {
        plan.decide(Topic::Writers, msg!("the name of the file"));
        plan.columns.push(PartColumn::shared(ColumnName::WRITER, ColumnType::Text, writer.into()));
    }
    PartPlan { names_folder: None, has_white_paper: true, ..plan }
}

/// The writer that a file is named after. A file that is named after a split holds many writers.
fn writer(name: &str) -> Option<String> {
    if words(name).iter().any(|word| Split::from_word(word).is_some()) {
        return None;
    }
    let (name, _) = file_name::without_copy_number(&file_name::without_compression(name).to_lowercase());
    // Any suffix goes, also one that a download has changed, as in `1001-c.gnt_1`.
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    // After the writer's number come letters for the task: `c` and `f` for characters, `p16` for a page.
    let is_task =
        |piece: &str| matches!(piece.trim_end_matches(|c: char| c.is_ascii_digit()), "c" | "f" | "p");
    let ends_like_writer = |rest: &str| rest.ends_with(|c: char| c.is_ascii_digit() || c == 'c' || c == 'f');
    let mut writer = stem;
    while let Some((rest, last_piece)) = writer.rsplit_once('-')
        && is_task(last_piece)
        && ends_like_writer(rest)
    {
        writer = rest;
    }
    Some(writer.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_writer_is_the_name_without_its_task() {
        for (name, writer) in [
            ("1001-c.gnt", Some("1001")),
            ("1001-f (1).gnt.gz", Some("1001")),
            ("C001-f-f.gnt", Some("c001")),
            ("1002-c.gnt (1)", Some("1002")),
            ("1003-c.gnt_1", Some("1003")),
            ("006-P16.dgrl", Some("006")),
            ("anna-c.gnt", Some("anna-c")),
            ("1.0train-gb1.gnt", None),
        ] {
            assert_eq!(super::writer(name).as_deref(), writer, "{name}");
        }
    }
}
