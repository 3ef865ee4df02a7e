//! The command that does what the dialog is set to do.

use std::path::Path;

use super::Options;
use super::options::path_argument;
use crate::dataset::{Dataset, Filter, Term};
use crate::label::Label;
use crate::platform::shell_quoted;

/// The flags for `filter`; `None` if it has a term that no flag expresses.
pub fn filter_arguments(dataset: &Dataset, filter: &Filter) -> Option<Vec<String>> {
    let classes: Vec<Label> = filter.classes().cloned().collect();
    let means = |text: &str, classes: &[Label]| dataset.classes().named(text).classes == classes;
    let together = classes
        .iter()
        .map(Label::as_character)
        .collect::<Option<String>>()
        .filter(|text| !text.is_empty() && means(text, &classes));
    let each = || {
        let spellings =
            |label: &Label| [Some(label.to_string()), label.as_number().map(|number| number.to_string())];
        classes
            .iter()
            .map(|label| {
                spellings(label).into_iter().flatten().find(|text| means(text, std::slice::from_ref(label)))
            })
            .collect::<Option<Vec<_>>>()
    };
    let mut flags: Vec<_> =
        together.map(|text| vec![text]).or_else(each)?.into_iter().map(|text| ("--class", text)).collect();
    for term in &filter.terms {
        flags.push(match term {
            Term::Class(_) => continue,
            Term::Split(split) => ("--split", split.name().to_owned()),
            Term::Files(pattern) => ("--file", pattern.text().to_owned()),
            Term::Writer(writer) => ("--writer", writer.clone()),
            Term::Part(path) => ("--file", pattern_for(dataset, path)?),
            Term::Finding(_) | Term::Doubtful | Term::Mark(_) => return None,
        });
    }
    let spelled = |(flag, value): (&str, String)| {
        if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag.to_owned(), value] }
    };
    Some(flags.into_iter().flat_map(spelled).collect())
}

/// The shortest end of `path` that matches no other part.
fn pattern_for(dataset: &Dataset, path: &Path) -> Option<String> {
    let tails = path.ancestors().skip(1).filter_map(|above| path.strip_prefix(above).ok());
    let tail = tails
        .into_iter()
        .find(|tail| dataset.parts().iter().filter(|part| part.path().ends_with(tail)).count() == 1)?;
    Some(globset::escape(&tail.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")))
}

/// `files` are flags that each name a file, such as `--review`.
pub fn command_line(
    dataset: &Dataset,
    filter: &[String],
    files: &[(&str, &Path)],
    options: &Options,
    out: &Path,
) -> String {
    let sources = dataset.sources().iter().map(|path| path_argument(path));
    let files = files
        .iter()
        .chain(&[("--out", out)])
        .flat_map(|(flag, path)| [(*flag).to_owned(), path_argument(path)])
        .collect::<Vec<_>>();
    let words = sources.chain(filter.iter().cloned()).chain(options.arguments()).chain(files);
    words.fold("glyphscope export".to_owned(), |line, word| line + " " + &shell_quoted(&word))
}
