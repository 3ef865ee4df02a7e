//! TFRecord files: records with checksums, each of which is usually a `tf.train.Example`.

mod byte_labels;
mod features;
mod labels;
mod raw;
mod scanning;
mod shards;
mod survey;
mod tensor;
mod version_1;
pub mod wire;

use std::sync::Arc;

pub use labels::TRANSCRIPT_KEY;

use super::given_shape::GivenShape;
use super::layout::{PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::plan::PartPlan;
use super::reader::{Decoded, Details, Reader, Version1Reading};
use super::scan::Scan;
use super::text::preview;
use super::{encoded, framing};
use crate::model::{Entry, Result, msg};
use crate::source::{Input, Source, TextEncoding};
use features::StoredImage;
use labels::LabelStyle;
use scanning::ExampleFraming;
use wire::{Example, checked_data};

pub struct TfRecord;

impl Format for TfRecord {
    fn name(&self) -> &'static str {
        "tfrecord"
    }

    fn is_named(&self, name: &str) -> bool {
        let has_suffix = name.contains(".tfrec") && !name.ends_with("index") && !name.ends_with("idx");
        let is_shard = name.rsplit_once("-of-").is_some_and(|(_, count)| count.parse::<u32>().is_ok());
        let is_checkpoint = name.contains(".data-");
        has_suffix || is_shard && !is_checkpoint
    }

    fn recognise(&self, input: &mut Input) -> bool {
        if framing::starts(&ExampleFraming::default(), input) {
            return true;
        }
        // A writer that has fewer examples than shards leaves some empty.
        let name = input.source().plain_name();
        input.ends_by(0) && self.is_named(&name) && shards::is_shard(&name)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(&ExampleFraming::default(), input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            let reader = TfRecordReader {
                file: file.clone(),
                given_shape: opening.options.shape,
                label_key: opening.options.label_column.clone(),
                encoding: opening.options.encoding,
            };
            let mut plan = PartPlan::new(self.name(), reader);
            // Names beside the file are those of the usual label, not of another feature.
            if opening.options.label_column.as_deref().is_some_and(|key| key != "label") {
                plan.names_folder = None;
            }
            opening.plans.push(plan);
        }
        opening.findings.extend(shards::find_missing(files, opening.listing));
    }
}

struct TfRecordReader {
    file: Arc<Source>,
    given_shape: Option<GivenShape>,
    /// The feature that the user chose to take labels from.
    label_key: Option<String>,
    encoding: Option<TextEncoding>,
}

impl Reader for TfRecordReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| {
            if input.ends_by(0) {
                scan.note(msg!("This shard is empty."));
            }
            let mut labels = LabelStyle::new(self.label_key.as_deref(), self.encoding);
            survey::survey(input, self.given_shape, &mut labels, scan)?;
            let framing = ExampleFraming::new(self.given_shape, scan.info.layout.element, labels);
            let outcome = framing::walk(&framing, input, 0, scan);
            // Also after a refusal, because the records before it are kept.
            framing.report(&self.file.path, scan);
            outcome
        })
    }

    fn decode(&self, record: &[u8], _entry: &Entry, layout: &PixelLayout) -> Decoded {
        let example = checked_data(record).and_then(Example::parse).ok_or_else(record_changed)?;
        match features::image_in(&example, self.given_shape, layout.element)?.ok_or_else(record_changed)? {
            StoredImage::File(file, _) => encoded::decode(file),
            StoredImage::Raw(image) => image.decode(layout),
        }
    }

    fn version_1_reading(&self, record: &[u8], _entry: &Entry, layout: &PixelLayout) -> Version1Reading {
        let example = checked_data(record).and_then(Example::parse);
        example.map(|example| version_1::reading(&example, layout)).unwrap_or_default()
    }

    fn details(&self, record: &[u8]) -> Details {
        let data = checked_data(record).unwrap_or_default();
        let mut fields: Vec<_> = match Example::parse(data) {
            Some(example) => {
                example.features().map(|(key, values)| (key.to_owned(), features::summary(values))).collect()
            }
            None => vec![("value".to_owned(), preview(data))],
        };
        fields.sort();
        Details { fields, ..Details::default() }
    }

    fn may_hold_images(&self) -> bool {
        survey::may_hold_images(&mut Input::new(&self.file), self.given_shape)
    }

    fn has_checksums(&self) -> bool {
        true
    }
}
