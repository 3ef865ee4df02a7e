//! Zeroed disk sectors. Most hit no header, and show only as a black bar on white paper.

use super::about;
use crate::dataset::Dataset;
use crate::finding::{Finding, FindingKind};
use crate::image::{Image, luma};
use crate::message::msg;
use crate::sample::SampleId;

const SHORTEST_RUN: usize = 256;
const LIGHT_PAPER: u8 = 200;

pub fn find(dataset: &Dataset, id: SampleId, image: &Image) -> Option<Finding> {
    let layout = &dataset.part(id).about.layout;
    // Zeros on disk are zeros in the image only where pixels are stored as they are.
    let header = (dataset.entry(id).length as usize)
        .checked_sub(image.pixels.len())
        .filter(|_| layout.element.is_byte() && !dataset.part(id).plan.format.has_checksums())?;
    let stored;
    let pixels = if layout.transposed {
        stored = image.transposed();
        &stored.pixels
    } else {
        &image.pixels
    };
    let run = first_run(pixels)?;
    // In colour, a run of zeros is a black region of a photograph.
    if image.channels > 1 || luma(dataset.paper(id)) < LIGHT_PAPER || dataset.part(id).plan.source.is_joined()
    {
        return None;
    }
    let message =
        msg!("{0} bytes in a row are zero on white paper, as a failed disk block leaves them.", run.len());
    let finding = about(dataset, id, FindingKind::Zeroed, message);
    Some(Finding {
        offset: finding.offset.map(|offset| offset + (header + run.start) as u64),
        length: run.len() as u64,
        ..finding
    })
}

fn first_run(bytes: &[u8]) -> Option<std::ops::Range<usize>> {
    // Any long enough run covers a whole block of half its length.
    const BLOCK: usize = SHORTEST_RUN / 2;
    let zeros = |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|&&byte| byte == 0).count();
    let empty_blocks = bytes
        .as_chunks::<BLOCK>()
        .0
        .iter()
        .enumerate()
        .filter(|(_, block)| block[0] == 0 && **block == [0; BLOCK]);
    let mut runs = empty_blocks.map(|(index, _)| {
        let (before, after) = bytes.split_at(index * BLOCK);
        before.len() - zeros(&mut before.iter().rev())..before.len() + zeros(&mut after.iter())
    });
    runs.find(|run| run.len() >= SHORTEST_RUN)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_is_found_at_any_alignment() {
        for start in 0..300 {
            let mut bytes = vec![255; 600];
            bytes[start..start + 255].fill(0);
            assert_eq!(super::first_run(&bytes), None);
            bytes[start + 255] = 0;
            assert_eq!(super::first_run(&bytes), Some(start..start + 256));
        }
    }
}
