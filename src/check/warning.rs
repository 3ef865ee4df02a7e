//! A finding that is no damage, in few enough bytes that a million cost little.

use super::locate::finding_about;
use crate::dataset::Dataset;
use crate::model::{Finding, FindingKind, Message, SampleId, msg};

/// Something about one sample that is worth a look.
#[derive(Clone, Copy)]
pub struct Warning {
    pub sample: SampleId,
    pub cause: Cause,
}

const _: () = assert!(size_of::<Warning>() == 12);

/// A twin is an earlier sample with the same pixels.
#[derive(Clone, Copy)]
pub enum Cause {
    Blank,
    Duplicate { twin: SampleId },
    Conflict { twin: SampleId },
    Leak { twin: SampleId },
    OddSize { usual_width: u16, usual_height: u16 },
}

impl Warning {
    pub fn kind(&self) -> FindingKind {
        match self.cause {
            Cause::Blank => FindingKind::Blank,
            Cause::Duplicate { .. } => FindingKind::Duplicate,
            Cause::Conflict { .. } => FindingKind::Conflict,
            Cause::Leak { .. } => FindingKind::Leak,
            Cause::OddSize { .. } => FindingKind::OddSize,
        }
    }

    pub fn twin(&self) -> Option<SampleId> {
        match self.cause {
            Cause::Duplicate { twin } | Cause::Conflict { twin } | Cause::Leak { twin } => Some(twin),
            Cause::Blank | Cause::OddSize { .. } => None,
        }
    }

    /// Orders warnings by kind, and then as their samples lie in the files.
    pub fn sort_key(&self) -> (FindingKind, SampleId) {
        (self.kind(), self.sample)
    }

    /// The whole finding, with its path and its message.
    pub fn to_finding(self, dataset: &Dataset) -> Finding {
        let finding = finding_about(dataset, self.sample, self.kind(), self.message(dataset));
        Finding { twin: self.twin(), ..finding }
    }

    fn message(&self, dataset: &Dataset) -> Message {
        let record_of = |id| {
            let place = dataset.place(id);
            msg!("record {0} of {1}", place.record, place.path)
        };
        match self.cause {
            Cause::Blank => msg!("The image is blank."),
            Cause::Duplicate { twin } => msg!("It has the same pixels as {0}.", record_of(twin)),
            Cause::Conflict { twin } => msg!(
                "It is labelled {0}, but the same pixels are labelled {1} in {2}.",
                dataset.label(self.sample).to_string(),
                dataset.label(twin).to_string(),
                record_of(twin)
            ),
            Cause::Leak { twin } => msg!("The same pixels are in another split, as {0}.", record_of(twin)),
            Cause::OddSize { usual_width, usual_height } => {
                let entry = dataset.entry(self.sample);
                msg!(
                    "It is {0} × {1}, where about {2} × {3} is usual.",
                    entry.width,
                    entry.height,
                    usual_width,
                    usual_height
                )
            }
        }
    }
}
