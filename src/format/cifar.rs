//! CIFAR's binary files: each record is its label bytes, then three planes of 32 × 32. CIFAR-10 has one
//! label byte. CIFAR-100 has a coarse one, and then the fine one that is used.

use std::sync::Arc;

use super::layout::{ChannelOrder, PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::plan::{NamesFolder, PartPlan};
use super::reader::{Decoded, Reader};
use super::scan::{Found, Scan};
use crate::model::{Entry, FindingKind, Label, Result, Shape, Topic, msg};
use crate::source::{Input, Source};

#[derive(Clone, Copy)]
pub struct Cifar {
    name: &'static str,
    /// The highest value of each label byte.
    last_classes: &'static [u8],
}

pub const CIFAR_10: Cifar = Cifar { name: "cifar10", last_classes: &[9] };
pub const CIFAR_100: Cifar = Cifar { name: "cifar100", last_classes: &[19, 99] };

const PIXEL_BYTES: usize = 3072;
/// How many records are looked at in order to recognise a file.
const TESTED_RECORDS: usize = 16;

impl Cifar {
    fn record_length(self) -> usize {
        self.last_classes.len() + PIXEL_BYTES
    }

    fn has_fine_labels(self) -> bool {
        self.last_classes.len() > 1
    }

    fn has_valid_labels(self, record: &[u8]) -> bool {
        record.iter().zip(self.last_classes).all(|(class, last)| class <= last)
    }

    /// How well the start of a file fits: the records with valid labels, and whether it ends with one.
    fn fit(self, head: &[u8]) -> (usize, bool) {
        let records = head.chunks_exact(self.record_length()).take(TESTED_RECORDS);
        let valid = records.filter(|record| self.has_valid_labels(record)).count();
        (valid, head.len().is_multiple_of(self.record_length()))
    }
}

impl Format for Cifar {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_named(&self, name: &str) -> bool {
        !self.has_fine_labels() && name.contains("batch") && name.ends_with(".bin")
    }

    /// It has no signature, so it waits until every format that has one has been tried.
    fn recognise(&self, _input: &mut Input) -> bool {
        false
    }

    /// The sign is a small byte at the start of each record, among bytes that are mostly larger.
    fn recognise_damaged(&self, input: &mut Input, _reach: u64) -> bool {
        let is_named = self.is_named(&input.source().plain_name());
        // One byte more, so that a longer file does not seem to end with a record of either length.
        let head = input.bytes(0, TESTED_RECORDS * CIFAR_100.record_length() + 1);
        let records = TESTED_RECORDS.min(head.len() / self.record_length());
        let (valid_labels, ends_with_record) = self.fit(head);
        let fine_labels_fit_better = CIFAR_100.fit(head) > CIFAR_10.fit(head);
        if valid_labels == 0 || fine_labels_fit_better != self.has_fine_labels() {
            return false;
        }
        let small_bytes = head.iter().filter(|&&byte| byte <= self.last_classes[0]).count();
        if is_named && small_bytes < head.len() {
            return true;
        }
        let is_enough_to_tell = records >= 4 || ends_with_record;
        is_enough_to_tell && valid_labels * 4 >= records * 3 && small_bytes * 2 <= head.len()
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            let mut plan = PartPlan::new(self.name(), CifarReader { format: *self, file: file.clone() });
            plan.decide(Topic::Shape, msg!("the format, which has only one"));
            plan.decide(Topic::Labels, msg!("the records"));
            if self.has_fine_labels() {
                plan.decide(Topic::Labels, msg!("the fine labels in the records"));
                // `fine_label_names.txt` lies beside `coarse_label_names.txt`.
                let folder = NamesFolder::new(file.folder().to_owned());
                plan.names_folder = Some(NamesFolder { set: vec!["fine".to_owned()], ..folder });
            }
            opening.plans.push(plan);
        }
    }
}

struct CifarReader {
    format: Cifar,
    file: Arc<Source>,
}

impl Reader for CifarReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.info.layout.channel_order = ChannelOrder::Planar;
        scan.over_file(&self.file, |input, scan| find_records(self.format, input, scan))
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        let planes = record.get(self.format.last_classes.len()..).ok_or_else(record_changed)?;
        layout.decode(planes, entry.shape())
    }
}

fn find_records(format: Cifar, input: &mut Input, scan: &mut Scan) -> Result<()> {
    let shape = Shape::new(32, 32, 3).expect("the shape is within the limits");
    let mut offset = 0;
    let mut has_invalid_label = false;
    let length = format.record_length() as u64;
    while let labels @ &[.., class] = input.bytes(offset, format.last_classes.len()) {
        let is_valid = format.has_valid_labels(labels);
        has_invalid_label |= !is_valid;
        if !input.reaches(offset + length) {
            let rest = scan.read_to_end(input)? - offset;
            // Bad labels and an odd size together mean that bytes were gained or lost on the way.
            if has_invalid_label {
                scan.doubt_all();
            }
            let message = msg!("The file ends inside record {0}.", scan.records());
            scan.damage(FindingKind::Truncated, offset, rest, message);
            break;
        }
        let label = if is_valid { Label::number(class.into()) } else { Label::Invalid(class.into()) };
        scan.record(offset, length, Found::Image(shape, label));
        offset += length;
        input.release(offset);
        scan.tick(input)?;
    }
    Ok(())
}
