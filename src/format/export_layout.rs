//! The names in Glyphscope's own exports, for writing them and for reading them back.

use crate::model::{Label, file_name, only_character, parse_code_point};

/// What an export holds and how it was made. It is written last.
pub const SUMMARY_FILE: &str = "export.json";
/// The label of each class id, a line each.
pub const LABELS_FILE: &str = "labels.txt";
/// A line for each PNG file.
pub const MANIFEST: &str = "manifest.jsonl";

/// The folder for a class in a PNG export, such as `0042_U554A`. `digits` keeps them in order.
pub fn class_folder(id: u32, digits: usize, label: &str) -> String {
    let name = match only_character(label) {
        Some(character) if label != id.to_string() => format!("U{:04X}", u32::from(character)),
        _ => file_name::ascii_slug(label),
    };
    format!("{id:0digits$}_{name}")
}

/// The class that a [`class_folder`] stands for; `None` for a name of another form.
pub fn parse_class_folder(folder: &str) -> Option<Label> {
    let (digits, name) = folder.split_once('_')?;
    if digits.len() < 4 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let id = digits.parse().ok()?;
    if let Some(hex) = name.strip_prefix('U')
        && hex.len() >= 4
        && let Some(character) = parse_code_point(&format!("U+{hex}"))
    {
        return Some(Label::named_number(id, &character.to_string()));
    }
    Some(Label::named_number(id, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_folders_are_portable_and_read_back() {
        for (id, label, folder) in [
            (42, "啊", "0042_U554A"),
            (3, "/", "0003_U002F"),
            (7, "7", "0007_7"),
            (5, "Sandal", "0005_Sandal"),
        ] {
            assert_eq!(class_folder(id, 4, label), folder);
            assert_eq!(parse_class_folder(folder), Some(Label::named_number(id.into(), label)));
        }
    }
}
