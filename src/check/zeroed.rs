//! Zeroed disk sectors. Most hit no header, and show only as a black bar on white paper.
//!
//! A scan in shades of grey has next to no pure black, so there any long run of zeros is damage. But a
//! binarised 一 is such a run too, and so is the paper of an inverted sample. Where zeros may be ink or
//! paper, a run is damage only if it starts and ends where sectors of the file do.

use std::ops::Range;

use super::locate::finding_about;
use crate::dataset::Dataset;
use crate::model::{Finding, FindingKind, Image, SampleId, luma, msg};

const SECTOR: u64 = 512;
/// Where a sector lies across two samples, one of them has at least this much of it.
const SHORTEST_RUN: usize = SECTOR as usize / 2;
/// On paper that is darker than this, zeros may be the background.
const LIGHT_PAPER: u8 = 200;
/// A stroke that touches a zeroed sector makes the run longer by about this much at most.
const STROKE_WIDTH: u64 = 16;

/// The first run of zeros in a sample that is neither ink nor paper.
pub fn find(dataset: &Dataset, id: SampleId, image: &Image) -> Option<Finding> {
    // In colour, a run of zeros is a black region of a photograph.
    if image.channels > 1 {
        return None;
    }
    let pixel_offset = dataset.unguarded_pixel_offset(id)?;
    let image = dataset.as_stored(id, image);
    let runs = long_runs(&image.pixels);
    // The paper is asked for last, because finding its colour reads other samples.
    if runs.is_empty() || luma(dataset.paper(id)) < LIGHT_PAPER {
        return None;
    }
    let mut run = &runs[0];
    if may_be_drawn(&image, run) {
        let zeros = image.pixels.iter().filter(|&&value| value == 0).count();
        let sample = StoredSample { dataset, id, image: &image, pixel_offset, zeros };
        run = runs.iter().find(|run| sample.fits_sectors(run))?;
    }
    let message =
        msg!("{0} bytes in a row are zero on white paper, as a failed disk block leaves them.", run.len());
    Some(Finding {
        offset: Some(pixel_offset + run.start as u64),
        length: run.len() as u64,
        ..finding_about(dataset, id, FindingKind::Zeroed, message)
    })
}

/// Whether the rest of the image suggests that pure black belongs to it.
fn may_be_drawn(image: &Image, run: &Range<usize>) -> bool {
    let rest = || image.pixels[..run.start].iter().chain(&image.pixels[run.end..]);
    let Some(first) = rest().next() else {
        // One straight stroke, cropped so tightly that no paper is left.
        return image.width.max(image.height) >= 3 * image.width.min(image.height);
    };
    rest().any(|&value| value == 0) || rest().all(|value| value == first) || is_whole_rows(image, run)
}

fn is_whole_rows(image: &Image, run: &Range<usize>) -> bool {
    run.start.is_multiple_of(image.width) && run.end.is_multiple_of(image.width)
}

/// A sample's pixels, and where they lie in its file.
struct StoredSample<'a> {
    dataset: &'a Dataset,
    id: SampleId,
    image: &'a Image,
    pixel_offset: u64,
    /// How many of its pixels are zero.
    zeros: usize,
}

impl StoredSample<'_> {
    /// Whether a run is whole sectors, and at most a little ink that happens to touch them.
    ///
    /// Zeros at the bytes 1,024 to 1,540 are a sector and four pixels of a stroke. Zeros at 900 to 1,700
    /// hold a sector too, but go on far beyond it on both sides, as a thick stroke does.
    fn fits_sectors(&self, run: &Range<usize>) -> bool {
        let Range { start, end } = self.extended_in_file(run);
        let sectors = start.next_multiple_of(SECTOR)..end / SECTOR * SECTOR;
        if sectors.is_empty() {
            return false;
        }
        let (before, after) = (sectors.start - start, end - sectors.end);
        if before == 0 && after == 0 {
            return true;
        }
        // With black paper or a ruled bar, a near miss is too likely to be chance.
        let is_mostly_black = (self.zeros - run.len()) * 2 > self.image.pixels.len() - run.len();
        if is_mostly_black || is_whole_rows(self.image, run) {
            return false;
        }
        let longest_ink = if before.min(after) == 0 { self.image.width as u64 } else { STROKE_WIDTH };
        before.max(after) <= longest_ink.min(SECTOR / 8)
    }

    /// A run as bytes of the file. One that touches an end of the sample may go on beyond it, and is
    /// followed to the next sector's edge, but no further.
    fn extended_in_file(&self, run: &Range<usize>) -> Range<u64> {
        let (mut start, mut end) = (self.pixel_offset + run.start as u64, self.pixel_offset + run.end as u64);
        if run.start == 0 && self.is_zero_in_file(start / SECTOR * SECTOR..start) {
            start = start / SECTOR * SECTOR;
        }
        if run.end == self.image.pixels.len() && self.is_zero_in_file(end..end.next_multiple_of(SECTOR)) {
            end = end.next_multiple_of(SECTOR);
        }
        start..end
    }

    /// What lies past the end of the file counts as zero, because the last sector is seldom full.
    fn is_zero_in_file(&self, range: Range<u64>) -> bool {
        let (part, path) = (self.dataset.part_of(self.id), self.dataset.path(self.id));
        let bytes = self.dataset.bytes_at(part, path, range.start, (range.end - range.start) as usize);
        bytes.is_ok_and(|bytes| bytes.iter().all(|&byte| byte == 0))
    }
}

/// Every run of at least [`SHORTEST_RUN`] zeros.
fn long_runs(bytes: &[u8]) -> Vec<Range<usize>> {
    // Wherever such a run starts, it covers a whole block of half its length. So it is enough to look
    // for a block of zeros, and to measure outwards from there.
    const BLOCK: usize = SHORTEST_RUN / 2;
    let mut runs = Vec::new();
    let mut measured_to = 0;
    for (number, block) in bytes.as_chunks::<BLOCK>().0.iter().enumerate() {
        let block_start = number * BLOCK;
        // The first byte alone rules out nearly every block.
        if block[0] != 0 || block_start < measured_to || *block != [0; BLOCK] {
            continue;
        }
        let zeros_before = bytes[..block_start].iter().rev().take_while(|&&byte| byte == 0).count();
        let zeros_after = bytes[block_start..].iter().take_while(|&&byte| byte == 0).count();
        measured_to = block_start + zeros_after;
        if zeros_before + zeros_after >= SHORTEST_RUN {
            runs.push(block_start - zeros_before..measured_to);
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::long_runs;

    #[test]
    fn a_run_is_found_at_any_alignment() {
        for start in 0..300 {
            let mut bytes = vec![255; 600];
            bytes[start..start + 255].fill(0);
            assert!(long_runs(&bytes).is_empty());
            bytes[start + 255] = 0;
            assert_eq!(long_runs(&bytes), std::slice::from_ref(&(start..start + 256)));
        }
    }
}
