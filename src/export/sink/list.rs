//! The list of sinks.

use super::interface::Sink;
use super::{gnt, idx, npz, png, tfrecord};
use crate::dataset::Part;
use crate::export::options::Target;

pub const SINKS: &[&dyn Sink] =
    &[&png::PngSink, &tfrecord::TfrecordSink, &npz::NpzSink, &gnt::GntSink, &idx::IdxSink];

impl Target {
    /// The target that writes a part back in the format that it came in, if there is one.
    pub fn for_copy_of(part: &Part) -> Option<Self> {
        let sink = SINKS.iter().find(|sink| sink.copies_format() == Some(part.format()))?;
        Some(sink.target())
    }

    pub(in crate::export) fn sink(self) -> &'static dyn Sink {
        *SINKS.iter().find(|sink| sink.target() == self).expect("every target has a sink")
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn every_target_has_one_sink() {
        let targets: Vec<Target> = SINKS.iter().map(|sink| sink.target()).collect();
        assert_eq!(targets, Target::value_variants());
    }
}
