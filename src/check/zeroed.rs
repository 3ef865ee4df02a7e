//! Zeroed disk sectors. Most hit no header, and show only as a black bar on white paper.

use std::ops::Range;

use super::locate::finding_about;
use crate::dataset::Dataset;
use crate::model::{Finding, FindingKind, Image, SampleId, luma, msg};

/// Fewer zeros in a row than this may be ink.
const SHORTEST_RUN: usize = 256;
/// On paper that is darker than this, zeros may be the background.
const LIGHT_PAPER: u8 = 200;

/// The first run of zeros in a sample that is too long to be ink.
pub fn find(dataset: &Dataset, id: SampleId, image: &Image) -> Option<Finding> {
    // In colour, a run of zeros is a black region of a photograph.
    if image.channels > 1 {
        return None;
    }
    let pixel_offset = dataset.unguarded_pixel_offset(id)?;
    let run = first_long_run(&dataset.as_stored(id, image).pixels)?;
    // The paper is asked for last, because finding its colour reads other samples.
    if luma(dataset.paper(id)) < LIGHT_PAPER {
        return None;
    }
    let message =
        msg!("{0} bytes in a row are zero on white paper, as a failed disk block leaves them.", run.len());
    Some(Finding {
        offset: Some(pixel_offset + run.start as u64),
        length: run.len() as u64,
        ..finding_about(dataset, id, FindingKind::Zeroed, message)
    })
}

/// The first run of at least [`SHORTEST_RUN`] zeros.
fn first_long_run(bytes: &[u8]) -> Option<Range<usize>> {
    // Wherever such a run starts, it covers a whole block of half its length. So it is enough to look
    // for a block of zeros, and to measure outwards from there.
    const BLOCK: usize = SHORTEST_RUN / 2;
    let (blocks, _) = bytes.as_chunks::<BLOCK>();
    for (number, block) in blocks.iter().enumerate() {
        // The first byte alone rules out nearly every block.
        if block[0] != 0 || *block != [0; BLOCK] {
            continue;
        }
        let block_start = number * BLOCK;
        let zeros_before = bytes[..block_start].iter().rev().take_while(|&&byte| byte == 0).count();
        let zeros_after = bytes[block_start..].iter().take_while(|&&byte| byte == 0).count();
        if zeros_before + zeros_after >= SHORTEST_RUN {
            return Some(block_start - zeros_before..block_start + zeros_after);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::first_long_run;

    #[test]
    fn a_run_is_found_at_any_alignment() {
        for start in 0..300 {
            let mut bytes = vec![255; 600];
            bytes[start..start + 255].fill(0);
            assert_eq!(first_long_run(&bytes), None);
            bytes[start + 255] = 0;
            assert_eq!(first_long_run(&bytes), Some(start..start + 256));
        }
    }
}
