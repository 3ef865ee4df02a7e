//! Walks any format whose records follow each other, and finds the way back in after damage.
//!
//! A header is believed only if another header, or the end of the file, lies where it says that its
//! record ends. When that fails, [`recovery`] works out which bytes are lost.

mod frame;
mod recovery;
mod run;

pub use frame::{Frame, Framing};

use super::scan::Scan;
use crate::model::Result;
use crate::source::Input;
use frame::{is_boundary, read_if_short};
use recovery::Recovery;
use run::Run;

/// Whether a sound header starts the file.
pub fn starts(framing: &impl Framing, input: &mut Input) -> bool {
    matches!(framing.frame(input, 0), Frame::Record(_))
}

/// Whether a record that leads to another, or to the end, starts in the first `reach` bytes.
pub fn occurs(framing: &impl Framing, input: &mut Input, reach: u64) -> bool {
    for offset in 1..reach {
        if !input.reaches(offset) {
            break;
        }
        if Run::at(framing, input, offset).is_some_and(|run| run.is_convincing || run.records > 1) {
            return true;
        }
    }
    false
}

/// Reports every record and all damage from `offset` to the end.
pub fn walk(framing: &impl Framing, input: &mut Input, mut offset: u64, scan: &mut Scan) -> Result<()> {
    let mut recovery = Recovery::new(framing);
    let mut frame = framing.frame(input, offset);
    while !input.ends_by(offset) {
        input.release(offset);
        scan.tick(input)?;
        if let Frame::Record(length) = frame
            && input.reaches(offset + length)
        {
            let end = offset + length;
            let read_early = read_if_short(framing, input, offset..end);
            let next_frame = framing.frame(input, end);
            if is_boundary(next_frame, input, end) {
                let found = read_early.unwrap_or_else(|| framing.read(input, offset, length));
                framing.accept(scan, offset, length, found);
                recovery.note_sound_record(length);
                (offset, frame) = (end, next_frame);
                continue;
            }
        }
        offset = recovery.recover(input, offset, frame, scan)?;
        frame = framing.frame(input, offset);
    }
    Ok(())
}
