//! The shape of images that are stored as flat rows, in an array or a table.

use super::given_shape::GivenShape;
use super::layout::{ChannelOrder, likely_channel_order, square_of};
use super::options::Orientation;
use super::scan::Scan;
use crate::model::{OptionName, Result, Shape, Topic, msg, refuse};

/// How many rows are enough to tell the order of the channels.
pub const SAMPLED_ROWS: usize = 16;

/// Sets the scan's channel order, and returns the shape of a row of `values` values.
pub fn learn_shape(
    values: u64,
    given: Option<GivenShape>,
    first_rows: &[Vec<u8>],
    scan: &mut Scan,
) -> Result<Shape> {
    if let Some(given) = given {
        if given.shape.values() as u64 != values {
            refuse!(
                "Its rows have {0} values, and {1} {2} needs {3}.",
                values,
                OptionName::Shape,
                given.to_string(),
                given.shape.values()
            );
        }
        scan.info.layout.channel_order = given.channel_order;
        scan.decide(Topic::Shape, msg!("{0}", OptionName::Shape));
        return Ok(given.shape);
    }
    let Some(shape) = square_of(values).or(Shape::new(values, 1, 1)) else {
        refuse!(
            "Its rows of {0} values may be images, but they are no square. Give their size with {1}.",
            values,
            OptionName::Shape
        );
    };
    let channel_order = match shape.channels() {
        1 => ChannelOrder::Interleaved,
        _ => likely_channel_order(first_rows.iter().map(Vec::as_slice), shape),
    };
    scan.info.layout.channel_order = channel_order;
    scan.note(msg!(
        "The file gives no image size, so each row is read as {0}. Choose another with {1}.",
        GivenShape { shape, channel_order }.to_string(),
        OptionName::Shape
    ));
    scan.decide(Topic::Shape, msg!("the length of the rows"));
    Ok(shape)
}

/// Has the images transposed if the user says so, or else if they are EMNIST's, which only its name
/// announces. Returns the shape of the image as it is shown.
pub fn orient(shape: Shape, given: Option<Orientation>, is_emnist: bool, scan: &mut Scan) -> Shape {
    scan.info.can_be_transposed = true;
    if given.is_some() {
        scan.decide(Topic::Orientation, msg!("{0}", OptionName::Orientation));
    } else if is_emnist {
        scan.note(msg!("EMNIST stores its images transposed. They are shown and exported upright."));
        scan.decide(Topic::Orientation, msg!("the word EMNIST in the name of the file"));
    }
    if !given.map_or(is_emnist, |given| given == Orientation::Transposed) {
        return shape;
    }
    scan.info.layout.transposed = !scan.info.layout.transposed;
    shape.transposed()
}
