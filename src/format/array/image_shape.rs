//! Works out how an array stores its images. The header alone does not always say.

use super::header::ArrayHeader;
use crate::format::encoded;
use crate::format::layout::{ValueRange, shape_of_three, square_note, square_of};
use crate::format::scan::Scan;
use crate::model::{Error, Result, Shape, msg, refuse};
use crate::source::Input;

/// Sets the scan's layout, and returns the shape of each image as it is stored.
pub fn learn(header: &ArrayHeader, input: &mut Input, scan: &mut Scan) -> Result<Shape> {
    scan.info.layout.element = header.element;
    if !header.element.is_byte() {
        let range = range_of_values(header, input, scan)?;
        if range.needs_scaling(header.element.kind) {
            scan.scale(range);
        }
    }
    let (width, height, channels) = match header.dimensions[1..] {
        [values] => match square_of(values) {
            Some(square) => {
                scan.note(square_note());
                return Ok(square);
            }
            None => (values, 1, 1),
        },
        [height, width] => (width, height, undeclared_channels(header, input, scan)?),
        [first, middle, last] => {
            let Some((shape, channel_order)) = shape_of_three([first, middle, last]) else {
                refuse!(
                    "{0} × {1} × {2} is not an image of 1, 3 or 4 channels within the limits.",
                    first,
                    middle,
                    last
                );
            };
            scan.info.layout.channel_order = channel_order;
            return Ok(shape);
        }
        _ => (0, 0, 1),
    };
    Shape::new(width, height, channels).ok_or_else(|| Error::Refused(encoded::too_large(width, height)))
}

/// A common converter writes colour under a header for grey. Then the file is exactly three or four
/// times as long as the header says.
fn undeclared_channels(header: &ArrayHeader, input: &mut Input, scan: &mut Scan) -> Result<u64> {
    // Finding the true size of a stream means unpacking all of it.
    if header.element.is_byte() && header.agrees_with_size_of(input.source()) {
        return Ok(1);
    }
    let payload = scan.read_to_end(input)?.saturating_sub(header.start);
    for channels in [3, 4] {
        if payload > 0 && header.payload_bytes().checked_mul(channels) == Some(payload) {
            scan.note(msg!(
                "The header says grey, but the file holds {0} channels a pixel, so it is read as colour.",
                channels
            ));
            return Ok(channels);
        }
    }
    Ok(1)
}

fn range_of_values(header: &ArrayHeader, input: &mut Input, scan: &mut Scan) -> Result<ValueRange> {
    const STEP: usize = 1 << 20;
    let mut range = ValueRange::EMPTY;
    let mut offset = header.start;
    while !input.ends_by(offset) {
        range = range.including(header.element.values(input.bytes(offset, STEP)));
        offset += STEP as u64;
        input.release(offset);
        scan.checkpoint(input.stored_position())?;
    }
    Ok(range)
}
