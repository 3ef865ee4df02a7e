//! CIFAR-10 batches: each record is a label byte, then three planes of 32 × 32.

use std::sync::Arc;

use super::layout::{ChannelOrder, PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::plan::PartPlan;
use super::reader::{Decoded, Reader};
use super::scan::{Found, Scan};
use crate::model::{Entry, FindingKind, Label, Result, Shape, msg};
use crate::source::{Input, Source};

pub struct Cifar;

const RECORD: usize = 3073;
const LAST_CLASS: u8 = 9;

impl Format for Cifar {
    fn name(&self) -> &'static str {
        "cifar10"
    }

    fn is_named(&self, name: &str) -> bool {
        name.contains("batch") && name.ends_with(".bin")
    }

    /// It has no signature, so it waits until every format that has one has been tried.
    fn recognise(&self, _input: &mut Input) -> bool {
        false
    }

    /// The sign is a byte from 0 to 9 at the start of each record, among bytes that are mostly larger.
    fn recognise_damaged(&self, input: &mut Input, _reach: u64) -> bool {
        let is_named = self.is_named(&input.source().plain_name());
        let head = input.bytes(0, 16 * RECORD);
        let records = head.len() / RECORD;
        let valid_labels = head.chunks_exact(RECORD).filter(|record| record[0] <= LAST_CLASS).count();
        let small_bytes = head.iter().filter(|&&byte| byte <= LAST_CLASS).count();
        if valid_labels == 0 {
            return false;
        }
        if is_named && small_bytes < head.len() {
            return true;
        }
        let is_enough_to_tell = records >= 4 || head.len().is_multiple_of(RECORD);
        is_enough_to_tell && valid_labels * 4 >= records * 3 && small_bytes * 2 <= head.len()
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(PartPlan::new(self.name(), CifarReader { file: file.clone() }));
        }
    }
}

struct CifarReader {
    file: Arc<Source>,
}

impl Reader for CifarReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.info.layout.channel_order = ChannelOrder::Planar;
        scan.over_file(&self.file, find_records)
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        let (_label, planes) = record.split_first().ok_or_else(record_changed)?;
        layout.decode(planes, entry.shape())
    }
}

fn find_records(input: &mut Input, scan: &mut Scan) -> Result<()> {
    let shape = Shape::new(32, 32, 3).expect("the shape is within the limits");
    let mut offset = 0;
    let mut has_invalid_label = false;
    while let Some([class]) = input.array(offset) {
        has_invalid_label |= class > LAST_CLASS;
        if !input.reaches(offset + RECORD as u64) {
            let rest = scan.read_to_end(input)? - offset;
            // Bad labels and an odd size together mean that bytes were gained or lost on the way.
            if has_invalid_label {
                scan.doubt_all();
            }
            let message = msg!("The file ends inside record {0}.", scan.records());
            scan.damage(FindingKind::Truncated, offset, rest, message);
            break;
        }
        let label =
            if class > LAST_CLASS { Label::Invalid(class.into()) } else { Label::number(class.into()) };
        scan.record(offset, RECORD as u64, Found::Image(shape, label));
        offset += RECORD as u64;
        input.release(offset);
        scan.tick(input)?;
    }
    Ok(())
}
