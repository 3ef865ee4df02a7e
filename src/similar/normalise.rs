//! Puts the ink of any image on a square of one size, whatever its place, size and polarity.

use std::f32::consts::FRAC_PI_2;

use super::code::add_scaled;
use crate::image::{Colour, Image, luma};

pub const SIDE: usize = 40;

/// Amounts of ink, column by column.
pub type Square = [[f32; SIDE]; SIDE];

/// How many standard deviations of ink fit between the centre of the square and its edge.
const REACH: f32 = 2.0;

pub fn normalise(image: &Image, paper: Colour) -> Square {
    let (width, ink) = (image.width, ink(image, paper));
    let mut by_column = vec![0; width];
    let mut by_row = Vec::with_capacity(image.height);
    for row in ink.chunks_exact(width) {
        by_row.push(row.iter().map(|&ink| u32::from(ink)).sum());
        by_column.iter_mut().zip(row).for_each(|(sum, &ink)| *sum += u32::from(ink));
    }
    let (mut across, mut down) = (Span::of(&by_column), Span::of(&by_row));
    if across.radius < down.radius {
        across.keep_narrower_than(&down);
    } else {
        down.keep_narrower_than(&across);
    }

    let mut rows = vec![0.0; SIDE * width];
    down.resample(&ink, width, &mut rows);
    let mut columns = vec![[0.0; SIDE]; width];
    for (y, row) in rows.chunks_exact(width).enumerate() {
        columns.iter_mut().zip(row).for_each(|(column, &ink)| column[y] = ink);
    }
    let mut square = [[0.0; SIDE]; SIDE];
    across.resample(columns.as_flattened(), SIDE, square.as_flattened_mut());
    square
}

/// How far each pixel is from the paper, towards the ink.
fn ink(image: &Image, paper: Colour) -> Vec<u8> {
    let mut ink = image.to_grey().into_owned().pixels;
    if has_dark_ink(&ink, paper) {
        ink.iter_mut().for_each(|value| *value = !*value);
    }
    // Scans differ in the shade of their paper, so each image gives its own.
    let [shade] = percentiles(&ink, [25]);
    ink.iter_mut().for_each(|value| *value = value.saturating_sub(shade));
    ink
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
    let mut levels: Vec<u8> = super::spread(pixels, 199).copied().collect();
    levels.sort_unstable();
    percents.map(|percent| levels[(levels.len() - 1) * percent / 100])
}

/// Where the ink lies along one axis, in pixels.
struct Span {
    centre: f32,
    radius: f32,
    /// Half of how much further the ink reaches after the centre than before it.
    skew: f32,
}

impl Span {
    /// Measures the two sides of the centre apart, which evens out lopsided writing.
    fn of(profile: &[u32]) -> Self {
        let places = || profile.iter().enumerate().map(|(place, &ink)| (place as f32, ink as f32));
        let total: f32 = places().map(|(_, ink)| ink).sum();
        let centre = places().map(|(place, ink)| place * ink).sum::<f32>() / total.max(1.0);
        let reach = |before: bool| {
            let side = places().filter(|&(place, _)| (place < centre) == before);
            let (mass, moment) = side.fold((0.0, 0.0), |(mass, moment), (place, ink)| {
                (mass + ink, moment + ink * (place - centre).powi(2))
            });
            // A pixel has a width of its own, so even a hairline has some reach.
            REACH * (moment / f32::max(mass, 1.0) + 1.0 / 12.0).sqrt()
        };
        let (before, after) = (reach(true), reach(false));
        let radius = (before + after) / 2.0;
        // Any more skew would fold the image over itself.
        Self { centre, radius, skew: ((after - before) / 2.0).clamp(-radius / 2.0, radius / 2.0) }
    }

    /// Leaves a margin, so that 1 and 一 stay thin while near-square shapes become square.
    fn keep_narrower_than(&mut self, longer: &Self) {
        let filled = (FRAC_PI_2 * self.radius / longer.radius).sin().sqrt();
        self.radius /= filled;
        self.skew /= filled;
    }

    /// Blends `old` lines of `length` values into `SIDE` new ones that cover the span.
    fn resample<T: Copy + Into<f32>>(&self, old: &[T], length: usize, new: &mut [f32]) {
        let blur = (2.0 * self.radius / SIDE as f32).max(1.0);
        for (place, line) in new.chunks_exact_mut(length).enumerate() {
            let offset = (2 * place + 1) as f32 / SIDE as f32 - 1.0;
            let source = self.centre + offset * self.radius + offset * offset * self.skew;
            let (first, end) = ((source - blur + 1.0) as usize, (source + blur + 1.0) as usize);
            for tap in first..end.min(old.len() / length) {
                let weight = (1.0 - (tap as f32 - source).abs() / blur) / blur;
                add_scaled(line, weight, &old[tap * length..][..length]);
            }
        }
    }
}
