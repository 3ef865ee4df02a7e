//! Says what a file is when no format reads it, and what to do about it.

use super::opener::{Foreign, Holds};
use super::text::{is_text, preview};
use super::{encoded, unread_formats};
use crate::model::{Message, OptionName, msg};

/// How many bytes [`explain`] wants to see.
pub const HEAD: usize = 1024;

/// What a file is, if it is what a failed download leaves.
pub fn error_page(head: &[u8]) -> Option<Message> {
    let text = encoding_rs::UTF_8.decode(head).0.trim_start().to_lowercase();
    Some(if head.is_empty() {
        msg!("The file is empty. Download it again.")
    } else if text.starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body", "<error"].iter().any(|tag| text.contains(tag))
    {
        msg!("It is an HTML web page, not data. Download the file itself, from its raw or direct link.")
    } else if text.starts_with("404") && text.contains("not found") || text.trim_end() == "not found" {
        msg!(
            "It holds the text “404: Not Found” from a failed download. Check the address and download it again."
        )
    } else if text.starts_with("version https://git-lfs") {
        msg!("It is a Git LFS pointer, not the data. Run `git lfs pull` in its repository.")
    } else if text.lines().next().is_some_and(|line| line.contains("annex/objects/")) {
        msg!("It is a git-annex link, not the data. Run `git annex get` on it.")
    } else {
        return None;
    })
}

/// What a file is, if it is something well known that cannot be opened. `name` is in lower case.
pub fn recognise(name: &str, head: &[u8]) -> Option<Foreign> {
    let failed_download = error_page(head).map(|why| Foreign { why, holds: Holds::FailedDownload });
    failed_download.or_else(|| unread_formats::recognise(name, head))
}

/// As [`recognise`], by the content alone.
pub fn explain(head: &[u8]) -> Option<Message> {
    Some(recognise("", head)?.why)
}

/// For a file that is nothing well known. `name` is in lower case and lacks `.gz` and the like.
pub fn describe(name: &str, head: &[u8]) -> Foreign {
    if head.starts_with(b"\x93NUMPY") {
        let why = msg!("It is a NumPy file whose header is damaged. Download it again.");
        return Foreign { why, holds: Holds::Unreadable };
    }
    if let Some(list) = describe_list(name, head) {
        return list;
    }
    let why = if head.len() < 16 {
        msg!("It has only {0} bytes, too few for a record. Download it again.", head.len())
    } else if is_text(head) {
        msg!("It is a text file, not image data. It starts: {0}", preview(&head[..head.len().min(40)]))
    } else {
        msg!(
            "It is in no format that Glyphscope reads, or its header is damaged. It starts: {0}",
            preview(head)
        )
    };
    Foreign { why, holds: if is_text(head) { Holds::NoData } else { Holds::Unknown } }
}

/// The suffixes of text files that can hold a label for each sample.
const LIST_SUFFIXES: &[&str] = &[
    "txt", "csv", "tsv", "tab", "lst", "list", "json", "jsonl", "ndjson", "xml", "inkml", "cls", "gt", "box",
    "arff",
];
/// Found near the start of Pascal VOC, PAGE, ALTO, IAM, InkML, COCO and LabelMe files.
const ANNOTATION_SIGNS: &[&str] =
    &["<annotation", "<pcgts", "<alto", "<form ", "<ink", "\"annotations\"", "\"shapes\""];
/// A row of this many numbers is an image. The smallest in common use are 8 × 8.
const FEWEST_PIXELS_IN_ROW: usize = 64;

/// Whether a lower-case name is that of a text file that can hold labels.
pub fn is_named_like_list(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, suffix)| LIST_SUFFIXES.contains(&suffix))
}

fn describe_list(name: &str, head: &[u8]) -> Option<Foreign> {
    // Only ASCII is looked for, which every encoding but UTF-16 spells alike.
    let text = encoding_rs::UTF_8.decode(head).0.to_lowercase();
    let is_table =
        is_named_like_list(name) || [".data", ".dat", ".amat"].iter().any(|suffix| name.ends_with(suffix));
    if is_table && !text.trim_start().starts_with(['<', '{', '[']) && text.lines().any(is_row_of_pixels) {
        let why = msg!(
            "It is a text file with long rows of numbers, which are not read. Save them as NumPy arrays."
        );
        return Some(Foreign { why, holds: Holds::Arrays });
    }
    if !is_named_like_list(name) {
        return None;
    }
    let why = match text.trim_start().chars().next() {
        Some('<') => annotation_file("XML"),
        Some('{' | '[') => annotation_file("JSON"),
        _ => msg!(
            "It is a text file that may hold labels, and no sample takes its label from it. If it is a list of images, choose it with {0}.",
            OptionName::LabelFile
        ),
    };
    let names_images = encoded::SUFFIXES.iter().any(|suffix| text.contains(&format!(".{suffix}")));
    let is_about_images = names_images || ANNOTATION_SIGNS.iter().any(|sign| text.contains(sign));
    Some(Foreign { why, holds: if is_about_images { Holds::Annotations } else { Holds::List } })
}

fn annotation_file(kind: &str) -> Message {
    msg!(
        "It is a file in the {0} format that may hold annotations, and no sample takes its label from it. Save the labels as a CSV file with a row for each image.",
        kind
    )
}

fn is_row_of_pixels(line: &str) -> bool {
    let cells = line.split([',', ';', '\t', ' ']);
    cells.filter(|cell| cell.parse::<f32>().is_ok()).count() >= FEWEST_PIXELS_IN_ROW
}
