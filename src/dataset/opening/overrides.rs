//! Takes back the guesses that the user has switched off, whichever format made them.

use crate::dataset::index::Index;
use crate::format::{PartPlan, ReadingOptions, ScanBatch};
use crate::model::{ColumnName, Decision, OptionName, PartColumn, Topic, msg};

pub fn apply_to_plan(plan: &mut PartPlan, options: &ReadingOptions) {
    if options.no_splits {
        plan.split = None;
    }
    remove_guesses(&mut plan.columns, &mut plan.decisions, options);
}

pub fn apply_to_batch(batch: &mut ScanBatch, options: &ReadingOptions) {
    remove_guesses(&mut batch.columns, &mut batch.info.decisions, options);
}

/// Says so if an orientation was given that no part can take.
pub fn note_if_idle(index: &mut Index) {
    if index.reading.orientation.is_some() && !index.parts.iter().any(|part| part.can_be_transposed()) {
        index.notes.push(msg!(
            "{0} has changed nothing. It applies only to arrays and to tables of pixels.",
            OptionName::Orientation
        ));
    }
}

fn remove_guesses(columns: &mut Vec<PartColumn>, decisions: &mut Vec<Decision>, options: &ReadingOptions) {
    if options.no_splits {
        decisions.retain(|decision| decision.topic != Topic::Split);
    }
    if options.no_writers {
        columns.retain(|column| column.name != ColumnName::WRITER);
        decisions.retain(|decision| decision.topic != Topic::Writers);
    }
}
