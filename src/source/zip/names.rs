//! Turns the names of a zip's members into text.
//!
//! Windows writes names in the system's code page, which for this data is GBK. macOS and Linux write
//! UTF-8, often without the flag that says so. One name cannot tell them apart: `D2 BB` is 一 in GBK and
//! һ in UTF-8. So the encoding is decided once, from all the names that do not state theirs.

use std::path::Path;

use encoding_rs::{Encoding, GBK, UTF_8};

use super::header::MemberHeader;
use crate::model::{Message, OptionName, msg};
use crate::source::text_encoding::TextEncoding;

/// The name of each member, and a note if their encoding is a guess.
pub fn decode(
    zip: &Path,
    headers: &[MemberHeader],
    chosen: Option<TextEncoding>,
) -> (Vec<String>, Option<Message>) {
    let unstated: Vec<_> =
        headers.iter().filter(|header| header.unicode_name.is_none() && !header.name.is_ascii()).collect();
    let fits = |encoding| unstated.iter().all(|header| text_in(encoding, &header.name).is_some());
    let (encoding, is_guess) = match chosen {
        // The choice may have been made for a text file inside the zip.
        Some(TextEncoding(encoding)) if fits(encoding) || !fits(UTF_8) => (encoding, !fits(encoding)),
        _ if are_surely_utf8(&unstated) => (UTF_8, !fits(UTF_8)),
        _ if unstated.iter().all(|header| may_be_alphabetic(header)) => (UTF_8, !unstated.is_empty()),
        _ => (GBK, true),
    };
    let name_of = |header: &MemberHeader| match &header.unicode_name {
        Some(name) => name.clone(),
        None if header.name.is_ascii() => String::from_utf8_lossy(&header.name).into_owned(),
        // Replacement characters would make two names into one.
        None => text_in(encoding, &header.name).unwrap_or_else(|| {
            percent_encoding::percent_encode(&header.name, percent_encoding::CONTROLS).to_string()
        }),
    };
    let note = unstated.first().filter(|_| is_guess).map(|example| {
        msg!(
            "{0}: The zip does not say how its names are encoded. They are read as {1}, which gives “{2}”. If that is wrong, choose another with {3}.",
            zip,
            encoding.name(),
            name_of(example),
            OptionName::Encoding
        )
    });
    (headers.iter().map(name_of).collect(), note)
}

fn text_in(encoding: &'static Encoding, name: &[u8]) -> Option<String> {
    encoding.decode_without_bom_handling_and_without_replacement(name).map(String::from)
}

/// Other encodings often spell a UTF-8 character of two bytes by chance, and hardly ever a longer one.
/// A few names may be damaged.
fn are_surely_utf8(headers: &[&MemberHeader]) -> bool {
    let valid: Vec<&str> = headers.iter().filter_map(|header| str::from_utf8(&header.name).ok()).collect();
    valid.len() * 10 >= headers.len() * 9
        && valid.iter().any(|name| name.chars().any(|character| character.len_utf8() > 2))
}

/// Whether the name is UTF-8 for everyday Latin, Greek, Cyrillic, Hebrew or Arabic letters.
fn may_be_alphabetic(header: &MemberHeader) -> bool {
    let is_everyday = |character| {
        matches!(character, '\0'..='\u{17F}' | '\u{300}'..='\u{328}' | '\u{386}'..='\u{3CE}'
            | '\u{400}'..='\u{45F}' | '\u{5D0}'..='\u{5EA}' | '\u{621}'..='\u{6F9}')
    };
    !header.is_from_windows && str::from_utf8(&header.name).is_ok_and(|name| name.chars().all(is_everyday))
}
