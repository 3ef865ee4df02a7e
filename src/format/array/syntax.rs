//! What tells one array format from another.

use super::header::ArrayHeader;
use crate::source::Input;

/// Array formats differ only in their headers and their file names.
pub struct ArrayFormat {
    pub name: &'static str,
    /// Whether a lower-case file name promises this format.
    pub is_named: fn(&str) -> bool,
    pub partner_names: fn(&str) -> Vec<String>,
    pub read_header: fn(&mut Input) -> Option<ArrayHeader>,
    /// Whether any such file in a folder is data, with its records on the first axis.
    pub is_always_data: bool,
}
