//! How folders of images were read when review files had version 1. Their fingerprints and new labels
//! are of that reading, so these rules must never change, however folders are read today.

use crate::model::{Label, parse_code_point};

/// The class of a folder, by the last name of its path alone.
///
/// | Name | Class |
/// |---|---|
/// | `0042_U554A` | 42, named 啊 |
/// | `2019_cat` | 2019, named cat |
/// | `007` | 7 |
/// | `cat` | cat |
pub fn folder_label(path: &str) -> Label {
    let name = path.rsplit('/').next().unwrap_or(path);
    if let Some((digits, slug)) = name.split_once('_')
        && digits.len() >= 4
        && let Some(number) = number(digits)
    {
        let hex = slug.strip_prefix('U').filter(|hex| hex.len() >= 4);
        let character = hex.and_then(|hex| parse_code_point(&format!("U+{hex}")));
        return Label::named_number(number, &character.map_or(slug.to_owned(), String::from));
    }
    number(name).map_or_else(|| Label::from_text(name), Label::number)
}

fn number(digits: &str) -> Option<i64> {
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.parse().ok() } else { None }
}

/// A path as it was read if it came from a zip with GBK names. Each name whose bytes happened to be
/// valid UTF-8 was taken for that: 一 is `D2 BB` in GBK, and was read as һ.
pub fn misread_path(path: &str) -> String {
    let misread = |name: &str| match encoding_rs::GBK.encode(name) {
        (bytes, _, false) => String::from_utf8(bytes.into_owned()).unwrap_or_else(|_| name.to_owned()),
        (_, _, true) => name.to_owned(),
    };
    path.split('/').map(misread).collect::<Vec<_>>().join("/")
}

/// A label as a fingerprint has it. A class's name goes by other files, so only its number counts.
pub fn hashed_text(label: &Label) -> String {
    label.as_number().map_or_else(|| label.to_string(), |number| number.to_string())
}
