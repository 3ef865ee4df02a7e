//! What the user can choose from when labels should come from somewhere else.

use std::path::PathBuf;

/// The other ways to label one set of pictures. All its parts share this.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LabelChoices {
    /// The path that the set was opened by, or the first of them.
    pub root: PathBuf,
    /// Every list that was found to name some of its pictures, used or not.
    pub lists: Vec<PathBuf>,
    /// The columns that could hold labels, in the lists that are used or that wait for a column to be
    /// chosen. A list without a header has the columns `1`, `2` and so on.
    pub columns: Vec<String>,
    /// The path of one of its pictures, as a label pattern sees it.
    pub example_path: String,
}
