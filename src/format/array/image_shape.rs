//! Works out how an array stores its images. The header alone does not always say.

use super::header::ArrayHeader;
use crate::format::encoded;
use crate::format::given_shape::GivenShape;
use crate::format::layout::{ChannelOrder, ValueRange, shape_of_three};
use crate::format::rows_of_pixels::{self, SAMPLED_ROWS};
use crate::format::scan::Scan;
use crate::model::{Error, Result, Shape, Topic, msg, refuse};
use crate::source::Input;

/// Sets the scan's layout, and returns the shape of each image.
pub fn learn(
    header: &ArrayHeader,
    given: Option<GivenShape>,
    input: &mut Input,
    scan: &mut Scan,
) -> Result<Shape> {
    scan.info.layout.element = header.element;
    if !header.element.is_byte() {
        let range = range_of_values(header, input, scan)?;
        if range.needs_scaling(header.element.kind) {
            scan.scale(range);
        }
    }
    let shape = match header.dimensions[1..] {
        [values] => {
            let first_rows = first_rows(header, input, scan);
            return rows_of_pixels::learn_shape(values, given, &first_rows, scan);
        }
        [height, width] => Shape::new(width, height, undeclared_channels(header, input, scan)?)
            .ok_or_else(|| Error::Refused(encoded::too_large(width, height)))?,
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
            shape
        }
        _ => return Err(Error::Refused(encoded::too_large(0, 0))),
    };
    if header.is_fortran {
        // The axes are stored in reverse: H,W,C lies in the file as C,W,H.
        let layout = &mut scan.info.layout;
        layout.transposed = true;
        layout.channel_order = match layout.channel_order {
            ChannelOrder::Interleaved => ChannelOrder::Planar,
            ChannelOrder::Planar => ChannelOrder::Interleaved,
        };
    }
    scan.decide(Topic::Shape, msg!("the header of the array"));
    Ok(shape)
}

/// The first few records as bytes, where they may be in colour.
fn first_rows(header: &ArrayHeader, input: &mut Input, scan: &Scan) -> Vec<Vec<u8>> {
    const MOST_VALUES: u64 = 1 << 18;
    let (values, size) = (header.values_per_record(), header.element.size as u64);
    if !values.is_multiple_of(3) || values > MOST_VALUES {
        return Vec::new();
    }
    let count = header.record_count().min(SAMPLED_ROWS as u64);
    let mut read = |first: u64, length: u64| -> Vec<u8> {
        let offset = header.start.saturating_add(first.saturating_mul(size));
        input.release(offset);
        let stored = input.bytes(offset, (length * size) as usize);
        header.element.values(stored).map(|value| scan.info.layout.byte(value)).collect()
    };
    if !header.is_interleaved() {
        return (0..count).map(|record| read(record * values, values)).collect();
    }
    let mut rows = vec![Vec::new(); count as usize];
    for position in 0..values {
        for (row, byte) in rows.iter_mut().zip(read(position.saturating_mul(header.record_count()), count)) {
            row.push(byte);
        }
    }
    rows
}

/// A common converter writes colour under a header for grey. Then the file is exactly three or four
/// times as long as the header says.
fn undeclared_channels(header: &ArrayHeader, input: &mut Input, scan: &mut Scan) -> Result<u64> {
    // Finding the true size of a stream means unpacking all of it.
    if header.element.is_byte() && header.agrees_with_size_of(input.source()) || header.is_interleaved() {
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
