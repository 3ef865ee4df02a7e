//! The values in the sheet's controls, and the options that they stand for.

use std::ops::Range;
use std::path::PathBuf;

use crate::format::ReadingOptions;
use crate::gui::language::t;
use crate::model::OptionName;
use crate::system::platform::typed_path;

#[derive(Default)]
pub struct ReadingForm {
    /// The options that menus and tick boxes set. The typed texts below take the place of the others.
    pub picked: ReadingOptions,
    pub class_names: String,
    pub label_file: String,
    pub label_column: String,
    pub label_pattern: String,
    pub shape: String,
    /// The bytes of the example path that the pattern was made from.
    pub chosen_piece: Range<usize>,
}

impl ReadingForm {
    pub fn of(options: &ReadingOptions) -> Self {
        let path_text = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        Self {
            picked: options.clone(),
            class_names: path_text(&options.class_names).unwrap_or_default(),
            label_file: path_text(&options.label_file).unwrap_or_default(),
            label_column: options.label_column.clone().unwrap_or_default(),
            label_pattern: options.label_pattern.clone().unwrap_or_default(),
            shape: options.shape.map(|shape| shape.to_string()).unwrap_or_default(),
            chosen_piece: 0..0,
        }
    }

    /// The options, or what is wrong with the typed values.
    pub fn options(&self) -> Result<ReadingOptions, String> {
        let Ok(shape) = filled(&self.shape).map(str::parse).transpose() else {
            return Err(t!("Give {0} as 28x28, as 32x32x3, or as 3x32x32 for planes.", OptionName::Shape));
        };
        Ok(ReadingOptions {
            class_names: path_in(&self.class_names, &self.picked.class_names),
            label_file: path_in(&self.label_file, &self.picked.label_file),
            label_column: filled(&self.label_column).map(String::from),
            label_pattern: filled(&self.label_pattern).map(String::from),
            shape,
            ..self.picked.clone()
        })
    }
}

fn filled(text: &str) -> Option<&str> {
    if text.trim().is_empty() { None } else { Some(text) }
}

/// While the text is that of `original`, it stands for that very path, even one that is not Unicode.
fn path_in(text: &str, original: &Option<PathBuf>) -> Option<PathBuf> {
    match original {
        Some(path) if path.display().to_string() == text => Some(path.clone()),
        _ => filled(text).map(typed_path),
    }
}
