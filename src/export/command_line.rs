//! The command that does what the dialog is set to do.

use std::path::Path;

use super::arguments::{arguments_for, path_argument};
use super::options::Options;
use crate::dataset::Dataset;
use crate::system::platform::shell_quoted;

/// The `glyphscope export` command for an export, quoted for the shell.
///
/// `filter` comes from [`Scope::filter_arguments`](super::Scope::filter_arguments). `files` are further
/// flags that each name a file, such as that of the review.
pub fn command_line(
    dataset: &Dataset,
    filter: &[String],
    files: &[(&str, &Path)],
    options: &Options,
    out: &Path,
) -> String {
    let mut words = vec!["glyphscope".to_owned(), "export".to_owned()];
    words.extend(dataset.sources().iter().map(|path| path_argument(path)));
    words.extend(arguments_for(dataset.reading_options()));
    words.extend_from_slice(filter);
    words.extend(options.arguments());
    for &(flag, path) in files {
        words.extend([flag.to_owned(), path_argument(path)]);
    }
    words.extend(["--out".to_owned(), path_argument(out)]);
    let quoted: Vec<_> = words.iter().map(|word| shell_quoted(word)).collect();
    quoted.join(" ")
}
