//! Puts the ink of any image on a square of one size, whatever its place, size and polarity.

use std::f32::consts::FRAC_PI_2;

use crate::model::{Colour, Image, luma};
use crate::similar::code::add_scaled;
use crate::similar::spacing::evenly_spaced;

pub const SIDE: usize = 40;

/// Amounts of ink, column by column.
pub type Square = [[f32; SIDE]; SIDE];

/// How many standard deviations of ink fit between the centre of the square and its edge.
const REACH: f32 = 2.0;

pub fn normalise(image: &Image, paper: Colour) -> Square {
    let width = image.width;
    let ink = ink(image, paper);
    let mut column_sums = vec![0; width];
    let mut row_sums = Vec::with_capacity(image.height);
    for row in ink.chunks_exact(width) {
        row_sums.push(row.iter().map(|&ink| u32::from(ink)).sum());
        for (sum, &ink) in column_sums.iter_mut().zip(row) {
            *sum += u32::from(ink);
        }
    }
    let mut across = InkExtent::of(&column_sums);
    let mut down = InkExtent::of(&row_sums);
    if across.radius < down.radius {
        across.keep_narrower_than(&down);
    } else {
        down.keep_narrower_than(&across);
    }

    // Resampling blends whole lines. So it blends rows first, and then columns of the transposed result.
    let mut rows = vec![0.0; SIDE * width];
    down.resample(&ink, width, &mut rows);
    let mut columns = vec![[0.0; SIDE]; width];
    for (y, row) in rows.chunks_exact(width).enumerate() {
        for (column, &ink) in columns.iter_mut().zip(row) {
            column[y] = ink;
        }
    }
    let mut square = [[0.0; SIDE]; SIDE];
    across.resample(columns.as_flattened(), SIDE, square.as_flattened_mut());
    square
}

/// How far each pixel is from the paper, towards the ink.
fn ink(image: &Image, paper: Colour) -> Vec<u8> {
    let mut grey = image.to_grey().into_owned();
    if has_dark_ink(&grey.pixels, paper) {
        grey.invert();
    }
    // Scans differ in the shade of their paper, so each image gives its own.
    let [shade] = percentiles(&grey.pixels, [25]);
    for value in &mut grey.pixels {
        *value = value.saturating_sub(shade);
    }
    grey.pixels
}

fn has_dark_ink(pixels: &[u8], paper: Colour) -> bool {
    match luma(paper) {
        240.. => true,
        ..16 => false,
        // Any other paper varies from image to image. Ink is the side with the longer tail.
        _ => {
            let [darkest, median, lightest] = percentiles(pixels, [1, 50, 99]);
            median - darkest >= lightest - median
        }
    }
}

/// Estimated from a prime number of pixels, so that they do not fall into a few columns.
fn percentiles<const N: usize>(pixels: &[u8], percents: [usize; N]) -> [u8; N] {
    let mut levels: Vec<u8> = evenly_spaced(pixels, 199).copied().collect();
    levels.sort_unstable();
    percents.map(|percent| levels[(levels.len() - 1) * percent / 100])
}

/// Where the ink lies along one axis, in pixels.
struct InkExtent {
    centre: f32,
    radius: f32,
    /// Half of how much further the ink reaches after the centre than before it.
    skew: f32,
}

impl InkExtent {
    /// `profile` has the amount of ink at each position along the axis. The two sides of the centre
    /// are measured apart, which evens out lopsided writing.
    fn of(profile: &[u32]) -> Self {
        let (mut total, mut weighted_positions) = (0.0f32, 0.0);
        for (position, &ink) in profile.iter().enumerate() {
            total += ink as f32;
            weighted_positions += position as f32 * ink as f32;
        }
        let centre = weighted_positions / total.max(1.0);

        let (mut before, mut after) = (Moments::default(), Moments::default());
        for (position, &ink) in profile.iter().enumerate() {
            let side = if (position as f32) < centre { &mut before } else { &mut after };
            side.mass += ink as f32;
            side.second_moment += ink as f32 * (position as f32 - centre).powi(2);
        }
        let radius = (before.reach() + after.reach()) / 2.0;
        let skew = (after.reach() - before.reach()) / 2.0;
        // Any more skew would fold the image over itself.
        Self { centre, radius, skew: skew.clamp(-radius / 2.0, radius / 2.0) }
    }

    /// Leaves a margin, so that 1 and 一 stay thin while near-square shapes become square.
    fn keep_narrower_than(&mut self, longer: &Self) {
        let filled = (FRAC_PI_2 * self.radius / longer.radius).sin().sqrt();
        self.radius /= filled;
        self.skew /= filled;
    }

    /// Blends `old` lines of `length` values into `SIDE` new ones that cover the extent.
    fn resample<T: Copy + Into<f32>>(&self, old: &[T], length: usize, new: &mut [f32]) {
        let blur = (2.0 * self.radius / SIDE as f32).max(1.0);
        for (position, line) in new.chunks_exact_mut(length).enumerate() {
            // From -1 at the first edge of the square to 1 at the last.
            let offset = (2 * position + 1) as f32 / SIDE as f32 - 1.0;
            let source = self.centre + offset * self.radius + offset * offset * self.skew;
            let first = (source - blur + 1.0) as usize;
            let end = (source + blur + 1.0) as usize;
            for old_line in first..end.min(old.len() / length) {
                let weight = (1.0 - (old_line as f32 - source).abs() / blur) / blur;
                add_scaled(line, weight, &old[old_line * length..][..length]);
            }
        }
    }
}

/// The ink on one side of the centre.
#[derive(Default)]
struct Moments {
    mass: f32,
    second_moment: f32,
}

impl Moments {
    fn reach(&self) -> f32 {
        // A pixel has a width of its own, so even a hairline has some reach.
        const VARIANCE_OF_A_PIXEL: f32 = 1.0 / 12.0;
        REACH * (self.second_moment / self.mass.max(1.0) + VARIANCE_OF_A_PIXEL).sqrt()
    }
}
