//! Turns a filter into the flags that give it.

use std::path::{MAIN_SEPARATOR, Path};

use crate::dataset::{Dataset, Filter, Term};
use crate::model::{ColumnName, Label, Split, Test};

/// The flags for `filter`; `None` if it has a term that no flag expresses.
pub fn filter_arguments(dataset: &Dataset, filter: &Filter) -> Option<Vec<String>> {
    let mut arguments = Vec::new();
    let classes: Vec<Label> = filter.classes().cloned().collect();
    for text in class_texts(dataset, &classes)? {
        push_flag(&mut arguments, "--class", text);
    }
    for term in &filter.terms {
        if term.as_class().is_none() {
            let (flag, value) = flag_for(dataset, term)?;
            push_flag(&mut arguments, flag, value);
        }
    }
    Some(arguments)
}

fn push_flag(arguments: &mut Vec<String>, flag: &str, value: String) {
    if value.starts_with('-') {
        // As a word of its own, the value would be taken for a flag.
        arguments.push(format!("{flag}={value}"));
    } else {
        arguments.extend([flag.to_owned(), value]);
    }
}

/// Texts that name just these classes: one for all, such as `安完`, or else one for each.
fn class_texts(dataset: &Dataset, classes: &[Label]) -> Option<Vec<String>> {
    let characters: Option<String> = classes.iter().map(Label::as_character).collect();
    if let Some(characters) = characters
        && !characters.is_empty()
        && dataset.classes_named(&characters).classes == classes
    {
        return Some(vec![characters]);
    }
    classes.iter().map(|class| class_text(dataset, class)).collect()
}

/// A class's label, or its number where another class has the same label.
fn class_text(dataset: &Dataset, class: &Label) -> Option<String> {
    let mut spellings = vec![class.to_string()];
    if let Some(number) = class.as_number() {
        spellings.push(number.to_string());
    }
    spellings.into_iter().find(|text| dataset.classes_named(text).classes == std::slice::from_ref(class))
}

/// The flag and value for a term that is not about a class.
fn flag_for(dataset: &Dataset, term: &Term) -> Option<(&'static str, String)> {
    if let Some(path) = term.as_part() {
        return Some(("--file", pattern_for(dataset, path)?));
    }
    match &term.test {
        Test::Is(value) if term.column == ColumnName::SPLIT => {
            let split = Split::from_word(value.as_text()?)?;
            Some(("--split", split.name().to_owned()))
        }
        Test::Matches(pattern) if term.column == ColumnName::PATH => {
            Some(("--file", pattern.text().to_owned()))
        }
        Test::IsInAnyCase(name) if term.column == ColumnName::WRITER => Some(("--writer", name.clone())),
        _ => None,
    }
}

/// A pattern for the shortest end of `path` that no other part has.
fn pattern_for(dataset: &Dataset, path: &Path) -> Option<String> {
    for folder in path.ancestors().skip(1) {
        let end = path.strip_prefix(folder).ok()?;
        let matching_parts = dataset.parts().iter().filter(|part| part.path().ends_with(end)).count();
        if matching_parts == 1 {
            return Some(globset::escape(&end.to_string_lossy().replace(MAIN_SEPARATOR, "/")));
        }
    }
    None
}
