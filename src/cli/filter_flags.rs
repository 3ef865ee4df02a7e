//! Turns the filter flags into a filter. Whatever matches nothing is named.

use super::args::FilterArgs;
use super::terminal::say;
use crate::dataset::{Dataset, Filter, Term};
use crate::model::{Error, Result, msg};

/// Fails if nothing passes the filter.
pub fn filter_for(dataset: &Dataset, flags: &FilterArgs) -> Result<Filter> {
    let mut filter = Filter::default();
    let mut unmatched = Vec::new();
    for text in &flags.class {
        let named = dataset.classes_named(text);
        filter.terms.extend(named.classes.into_iter().map(Term::class));
        unmatched.extend(named.unmatched);
    }
    // Without a term for it, a class that does not exist would let every class pass.
    let names_only_unknown_classes = !flags.class.is_empty() && filter.terms.is_empty();

    let mut terms_as_typed = Vec::new();
    for &split in &flags.split {
        terms_as_typed.push((Term::split(split), format!("--split {}", split.name())));
    }
    for pattern in &flags.file {
        terms_as_typed.push((Term::files(pattern)?, format!("--file {pattern}")));
    }
    for writer in &flags.writer {
        terms_as_typed.push((Term::writer(writer), format!("--writer {writer}")));
    }
    for (term, typed) in terms_as_typed {
        if Filter::new([term.clone()]).entries(dataset)?.is_empty() {
            unmatched.push(typed);
        }
        filter.terms.push(term);
    }

    let nothing_passes = names_only_unknown_classes || filter.entries(dataset)?.is_empty();
    let no_match = msg!("No sample matches {0}.", unmatched.join(", "));
    match (nothing_passes, unmatched.is_empty()) {
        (true, true) => return Err(Error::Refused(msg!("No sample passes all the filters together."))),
        (true, false) => return Err(Error::Refused(no_match)),
        (false, false) => say("warning", &no_match),
        (false, true) => {}
    }
    Ok(filter)
}
