//! Tells a table of pixels from any other wide table of numbers.

use super::columns::Columns;
use super::head::Head;
use crate::format::cells::number;
use crate::format::layout::square_of;

/// No other table is likely to have exactly 28 × 28 or 32 × 32 columns of bytes.
const USUAL_SIZES: [usize; 3] = [28 * 28, 32 * 32, 32 * 32 * 3];

/// `sample` has the pixel values of the first rows.
pub fn looks_like_pixels(head: &Head, columns: &Columns, sample: &[Vec<f64>]) -> bool {
    let heading = head.heading(columns.pixels.start).to_lowercase();
    let is_named_so = heading.starts_with("pix") || heading.starts_with("px") || heading == "1x1";
    let has_usual_size = USUAL_SIZES.contains(&columns.pixel_count) && are_bytes(sample);
    is_named_so || has_usual_size || is_smooth(sample, columns.pixel_count)
}

/// Whether most rows hold whole numbers from 0 to 255. Values of 0 and 1 alone are black and white.
pub fn are_bytes(sample: &[Vec<f64>]) -> bool {
    let of_bytes = sample.iter().filter(|row| row.iter().all(|&value| is_byte(value))).count();
    let highest = sample.iter().flatten().copied().fold(0.0, f64::max);
    of_bytes * 2 >= sample.len() && highest != 1.0
}

pub fn is_byte(value: f64) -> bool {
    f64::from(value as u8) == value
}

/// In an image, a pixel is more like the one below it than like one half a row along. In a time series
/// it is the other way round, and in most tables there is no difference.
fn is_smooth(sample: &[Vec<f64>], pixel_count: usize) -> bool {
    let Some(shape) = square_of(pixel_count as u64) else { return false };
    let difference_at = |distance: usize| -> f64 {
        let differences =
            sample.iter().flat_map(|row| row.iter().zip(&row[distance..]).map(|(a, b)| (a - b).abs()));
        differences.sum::<f64>() / (pixel_count - distance) as f64
    };
    let row_lengths = [shape.width(), shape.width() * shape.channels()];
    row_lengths.into_iter().any(|length| difference_at(length) < 0.8 * difference_at(length / 2))
}

/// For a table whose rows are no square: whether they are long, and run over the range of bytes.
pub fn may_hold_pixels(head: &Head) -> bool {
    let numbers: Vec<f64> = head.sample.iter().flatten().filter_map(|cell| number(cell)).collect();
    let bytes = numbers.iter().filter(|&&value| is_byte(value)).count();
    let has_pixel_heading = head.header.iter().any(|heading| heading.to_lowercase().starts_with("pixel"));
    has_pixel_heading
        || head.column_count() > 200 && bytes * 100 > numbers.len() * 99 && numbers.contains(&255.0)
}
