//! CIFAR-10 batches: a label byte, then three planes of 32 × 32.

use super::scan::Found;
use super::{Decoded, Format, Layout, Plan, Scan, changed};
use crate::error::Result;
use crate::finding::FindingKind;
use crate::label::Label;
use crate::message::msg;
use crate::sample::{Entry, Shape};
use crate::source::Input;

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

    /// The sign is a small byte every 3,073, among bytes that are mostly not small.
    fn recognise_damaged(&self, input: &mut Input, _reach: u64) -> bool {
        let named = self.is_named(&input.source().plain_name());
        let head = input.bytes(0, 16 * RECORD);
        let records = head.len() / RECORD;
        let is_class = |byte: &&u8| **byte <= LAST_CLASS;
        let labelled = head.iter().step_by(RECORD).take(records).filter(is_class).count();
        let by_chance = head.iter().filter(is_class).count() * 2 > head.len();
        let regular = (records >= 4 || head.len().is_multiple_of(RECORD)) && labelled * 4 >= records * 3;
        labelled > 0 && (regular && !by_chance || named && head.iter().any(|byte| *byte > LAST_CLASS))
    }

    fn scan(&self, input: &mut Input, _plan: &Plan, scan: &mut Scan) -> Result<()> {
        let shape = Shape::new(32, 32, 3).expect("the shape is within the limits");
        scan.about.layout.planar = true;
        let (mut offset, mut any_invalid) = (0, false);
        while let Some(&class) = input.bytes(offset, 1).first() {
            any_invalid |= class > LAST_CLASS;
            if !input.reaches(offset + RECORD as u64) {
                let rest = scan.drain(input)? - offset;
                // Bad labels and an odd size together mean that the records have slipped.
                if any_invalid {
                    scan.doubt_all();
                }
                scan.damage(
                    FindingKind::Truncated,
                    offset,
                    rest,
                    msg!("The file ends inside record {0}.", scan.records()),
                );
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

    fn decode(&self, record: &[u8], entry: &Entry, layout: &Layout) -> Decoded {
        layout.decode(record.get(1..).ok_or_else(changed)?, entry.shape())
    }
}
