//! A new label is of its sample's kind: a transcript for a line of text, and a class for any other.

use super::marks::{Change, Mark};
use super::snapshot::Dataset;
use crate::model::{Label, SampleId, SampleSet};

impl Dataset {
    /// Those of `samples` that are lines of text. One without a label is like the others of its part.
    pub(crate) fn lines_among(&self, samples: &SampleSet) -> SampleSet {
        let mut lines = SampleSet::new();
        if !self.index.classes.has_lines() {
            return lines;
        }
        let is_line = |id: SampleId| matches!(self.stored_label(id), Label::Line(_));
        let is_unlabelled = |id: SampleId| *self.stored_label(id) == Label::Absent;
        for ids in self.runs_by_part(&samples.to_vec()) {
            // A part with no label at all is like the data around it.
            let first_labelled = self.part_of(ids[0]).entries().iter().find(|&id| !is_unlabelled(id));
            let has_lines = first_labelled
                .map_or_else(|| !self.index.classes.as_slice().iter().any(Label::is_class), is_line);
            lines.extend(ids.iter().copied().filter(|&id| is_line(id) || has_lines && is_unlabelled(id)));
        }
        lines
    }

    /// The same change, where the lines of text among its samples get its new label as a transcript.
    pub(crate) fn fitted_to_samples(&self, change: Change) -> Vec<Change> {
        let Some(Mark::Relabel(label)) = &change.mark else { return vec![change] };
        let lines = self.lines_among(&change.samples);
        let transcript = Mark::Relabel(Label::line(&label.to_string()));
        let mut changes = vec![
            Change { samples: &change.samples - &lines, mark: change.mark },
            Change { samples: lines, mark: Some(transcript) },
        ];
        changes.retain(|change| !change.samples.is_empty());
        changes
    }
}
