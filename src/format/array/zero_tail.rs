//! Tells the zeros that an unfinished download leaves at the end of a plain array from real values.
//!
//! A plain file has no checksum, and zeros are valid labels and pixels. The only evidence is that
//! nothing before them looks the same:
//!
//! | Labels | The zeros at the end are |
//! |---|---|
//! | `7 2 1 0 4 1 4 9 … 0 0 0 0 0 0` | filler: no class came so often in a row before |
//! | `0 0 1 1 2 2 3 … 0 0 0 0 0 0` | filler: sorted labels do not go back |
//! | `1 1 2 2 3 3 4 … 0 0 0 0 0 0` | filler too, although 0 has not come yet |
//! | `2 2 2 1 1 1 0 0 0 0 0 0` | a class: the labels are grouped, and it has not come yet |
//! | `0 0 0 0 1 0 0 0 0 0 1 0 0 0 0` | a class: such runs are usual here |

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::header::{ArrayHeader, Contents};
use crate::format::scan::Scan;
use crate::model::{Finding, FindingKind, Label, OptionName, msg};
use crate::source::{Input, Source};

/// Fewer zeros than this at the end may be chance.
const FEWEST_LABELS: u64 = 16;
const FEWEST_IMAGES: u64 = 3;
/// With fewer runs of equal records than this, the longest of them says little.
const FEWEST_RUNS: u64 = 20;
/// Filler is this many times as long as the longest run before it.
const LONGER_BY: u64 = 4;

/// Records of one size that follow each other in a file.
pub struct Rows<'a> {
    pub file: &'a Arc<Source>,
    pub start: u64,
    pub record_bytes: u64,
    pub count: u64,
}

/// What the records before the zeros are like.
#[derive(Default)]
struct History {
    /// Runs of equal records, of one record or more.
    runs: u64,
    longest_run: u64,
    longest_zero_run: u64,
    distinct: u64,
    /// Whether no record is less than the one before it.
    is_rising: bool,
}

impl<'a> Rows<'a> {
    /// `None` for labels that do not lie one after another.
    pub fn of_labels(file: &'a Arc<Source>, header: &ArrayHeader) -> Option<Self> {
        if header.contents == Contents::Objects || header.is_interleaved() {
            return None;
        }
        let (start, record_bytes) = (header.start, header.record_bytes());
        let present = file.stored_size().saturating_sub(start).checked_div(record_bytes)?;
        Some(Self { file, start, record_bytes, count: header.record_count().min(present) })
    }

    /// Reports filler at the end of labels, and makes their samples doubtful.
    pub fn check_labels(&self, scan: &mut Scan) {
        let Some(zeros) = self.zeros_at_end(FEWEST_LABELS) else { return };
        let history = self.history(zeros.start);
        let has_zero = history.longest_zero_run > 0;
        let is_grouped = history.runs == history.distinct && history.runs >= 3;
        let is_sorted = is_grouped && (self.is_zero(0) || history.is_rising);
        let stands_out = history.runs >= FEWEST_RUNS
            && zeros.end - zeros.start > LONGER_BY * history.longest_run
            && (has_zero || history.runs > 2 * history.distinct);
        if is_sorted || stands_out {
            self.report(zeros, scan);
        }
    }

    /// Reports filler at the end of images, and makes them doubtful.
    pub fn check_images(&self, label_of: impl Fn(u32) -> Label, scan: &mut Scan) {
        let Some(zeros) = self.zeros_at_end(FEWEST_IMAGES) else { return };
        let (first, last) = (zeros.start as u32, (zeros.end - 1) as u32);
        let is_class_of_blanks = label_of(first - 1) != label_of(first)
            && (first..=last).all(|record| label_of(record) == label_of(first));
        let history = self.history(zeros.start);
        if history.runs >= FEWEST_RUNS
            && zeros.end - zeros.start > LONGER_BY * history.longest_zero_run
            && !is_class_of_blanks
        {
            self.report(zeros, scan);
        }
    }

    fn offset_of(&self, record: u64) -> u64 {
        self.start + record * self.record_bytes
    }

    fn is_zero(&self, record: u64) -> bool {
        is_all_zero(Input::new(self.file).bytes(self.offset_of(record), self.record_bytes as usize))
    }

    /// The records at the end that hold only zeros, if there are enough and they are not all.
    fn zeros_at_end(&self, fewest: u64) -> Option<Range<u64>> {
        if self.file.has_checksum() {
            return None;
        }
        let mut input = Input::new(self.file);
        let mut end = self.offset_of(self.count);
        while end > self.start {
            let length = (end - self.start).min(64 << 10);
            end -= length;
            if let Some(at) = input.bytes(end, length as usize).iter().rposition(|&byte| byte != 0) {
                let first = (end + at as u64 - self.start) / self.record_bytes + 1;
                return (self.count - first >= fewest).then_some(first..self.count);
            }
        }
        None
    }

    fn history(&self, records: u64) -> History {
        let mut input = Input::new(self.file);
        let mut history = History::default();
        let mut seen = FxHashSet::default();
        let (mut previous, mut run) = (Vec::<u8>::new(), 0);
        // Numbers compare as their bytes do, from the first byte or from the last.
        let (mut rises_big_endian, mut rises_little_endian) = (true, true);
        for record in 0..records {
            let bytes = input.bytes(self.offset_of(record), self.record_bytes as usize);
            if previous != bytes {
                rises_big_endian &= previous.iter().lt(bytes.iter());
                rises_little_endian &= previous.iter().rev().lt(bytes.iter().rev());
                bytes.clone_into(&mut previous);
                run = 0;
                history.runs += 1;
                history.distinct += u64::from(seen.insert(xxh3_64(bytes)));
            }
            run += 1;
            history.longest_run = history.longest_run.max(run);
            if is_all_zero(bytes) {
                history.longest_zero_run = history.longest_zero_run.max(run);
            }
        }
        History { is_rising: rises_big_endian || rises_little_endian, ..history }
    }

    fn report(&self, zeros: Range<u64>, scan: &mut Scan) {
        let message = msg!(
            "The last {0} records are all zeros, unlike those before them, as an unfinished download leaves them. Download the file again, or export with {1} if they are right.",
            zeros.end - zeros.start,
            OptionName::KeepDoubtful
        );
        let (offset, end) = (self.offset_of(zeros.start), self.offset_of(zeros.end));
        let finding = Finding::new(FindingKind::Zeroed, &self.file.path, message);
        scan.report(finding.at(zeros.start as u32, offset, end - offset));
        // The zeros may start inside the record before.
        scan.doubt_from(zeros.start as u32 - u32::from(self.record_bytes > 1));
    }
}

fn is_all_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}
