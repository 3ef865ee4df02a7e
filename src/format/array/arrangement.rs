//! Decides which axis of a NumPy array counts the images.
//!
//! | Shape | Labels | It holds |
//! |---|---|---|
//! | 100 × 28 × 28, 100 × 784, 100 × 1 × 784 | 100 or none | 100 images |
//! | 28 × 28 × 100, 784 × 100 | 100 | 100 images, on the last axis |
//! | 28 × 28 × 1300 | none | 1,300 images, because nobody keeps 28 strips of 28 × 1,300 |
//! | 28 × 28, 60 × 40 × 3 | none | one image |

use super::header::ArrayHeader;
use crate::format::given_shape::GivenShape;
use crate::format::layout::{shape_of_three, square_of};

/// The fewest values in a row that is taken for an image: scikit-learn's digits are 8 × 8.
pub const FEWEST_VALUES: u64 = 64;
const SHORTEST_SIDE: u64 = FEWEST_VALUES.isqrt();
/// One image is seldom more oblong than this.
const MOST_OBLONG: u64 = 8;

/// The header, changed so that its first dimension counts the images.
pub fn arrange(stored: &ArrayHeader, label_count: Option<u64>, given: Option<GivenShape>) -> ArrayHeader {
    let turned = stored.with_records_last();
    let has_given_size = |values: u64| given.is_some_and(|given| given.shape.values() as u64 == values);
    let arranged = if label_count == Some(stored.record_count()) || has_given_size(stored.values_per_record())
    {
        stored.clone()
    } else if has_given_size(turned.values_per_record()) {
        turned
    } else if let Some(count) = label_count {
        if count == turned.record_count() && has_image_shape(&turned) { turned } else { stored.clone() }
    } else if has_given_size(stored.value_count()) || given.is_none() && is_one_image(&stored.dimensions) {
        stored.as_one_record()
    } else if stored.dimensions.len() == 3 && is_one_image(&stored.dimensions) {
        // With its channels, an image states its shape. Only rows are left to the user's word.
        stored.as_one_record()
    } else if is_many_squares(&stored.dimensions) {
        turned
    } else {
        stored.clone()
    };
    flattened(arranged)
}

fn is_one_image(dimensions: &[u64]) -> bool {
    let (height, width) = match *dimensions {
        [height, width] | [height, width, 1] if height == width || !is_flat_image(width) => (height, width),
        [height, width, 3 | 4] => (height, width),
        _ => return false,
    };
    let (short, long) = (height.min(width), height.max(width));
    short >= SHORTEST_SIDE && long / short <= MOST_OBLONG
}

fn is_many_squares(dimensions: &[u64]) -> bool {
    let [height, width, count] = *dimensions else { return false };
    height == width && height >= SHORTEST_SIDE && count / height >= 2 * MOST_OBLONG
}

/// Images of 1 × 784 or 784 × 1 are rows of 784.
fn flattened(mut header: ArrayHeader) -> ArrayHeader {
    if let [count, 1, values] | [count, values, 1] = header.dimensions[..]
        && values >= FEWEST_VALUES
    {
        header.dimensions = vec![count, values];
    }
    header
}

fn is_flat_image(values: u64) -> bool {
    values >= FEWEST_VALUES && square_of(values).is_some()
}

/// Whether each record could be an image without a word from the user.
pub fn has_image_shape(header: &ArrayHeader) -> bool {
    match header.dimensions[1..] {
        [values] | [1, values] | [values, 1] => is_flat_image(values),
        [height, width] => height.min(width) > 4,
        [first, middle, last] => shape_of_three([first, middle, last]).is_some(),
        _ => false,
    }
}
