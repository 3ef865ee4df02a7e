//! Decides once for a file what its examples do not say: the type of raw values, the order of their
//! channels, and the form of the labels. One blank image would not tell, so several are looked at.

use super::features::{self, StoredImage};
use super::labels::LabelStyle;
use super::raw::{RawShape, ShapeOrigin};
use super::wire::{self, Example, HEADER};
use crate::format::given_shape::GivenShape;
use crate::format::layout::{
    ChannelOrder, Element, NumberKind, PixelLayout, ValueRange, likely_channel_order,
};
use crate::format::scan::Scan;
use crate::model::Result;
use crate::source::Input;

const SURVEYED_RECORDS: usize = 32;
const SURVEYED_BYTES: u64 = 1 << 20;

/// Sets the scan's layout and completes `labels`.
pub fn survey(
    input: &mut Input,
    given: Option<GivenShape>,
    labels: &mut LabelStyle,
    scan: &mut Scan,
) -> Result<()> {
    let mut examples = Vec::new();
    let mut offset = 0;
    let mut are_labels_unclear = false;
    for record in 0.. {
        let is_surveyed = record < SURVEYED_RECORDS && offset < SURVEYED_BYTES;
        // A file that is sorted by class may show only near its end that its labels are no text.
        if !is_surveyed && !are_labels_unclear {
            break;
        }
        let Some(length) = input.array::<HEADER>(offset).and_then(|header| wire::record_length(&header))
        else {
            break;
        };
        if let Some(example) =
            wire::checked_data(input.bytes(offset, length as usize)).and_then(Example::parse)
        {
            are_labels_unclear = labels.learn_from(&example);
            if is_surveyed {
                examples.push(example);
            }
        }
        offset += length;
        if !is_surveyed {
            input.release(offset);
            scan.checkpoint(0)?;
        }
    }
    input.release(0);
    let element = likely_element(&examples, given);
    scan.info.layout.element = element;
    scan.info.layout.channel_order = channel_order(&examples, given, element);
    Ok(())
}

/// False if the first records are sound and none of them has anything like an image.
pub fn may_hold_images(input: &mut Input, given: Option<GivenShape>) -> bool {
    let mut offset = 0;
    for _ in 0..SURVEYED_RECORDS {
        if offset >= SURVEYED_BYTES || input.ends_by(offset) {
            break;
        }
        let length = input.array::<HEADER>(offset).and_then(|header| wire::record_length(&header));
        let Some(length) = length else { return true };
        let Some(data) = wire::checked_data(input.bytes(offset, length as usize)) else { return true };
        if let Some(example) = Example::parse(data) {
            let has_none = matches!(features::image_in(&example, given, Element::default()), Ok(None));
            if !has_none || features::key_like_image(&example).is_some() {
                return true;
            }
        }
        offset += length;
    }
    false
}

/// 3,136 bytes are 56 × 56 bytes, or 28 × 28 floats of four bytes. The values tell which.
fn likely_element(examples: &[Example], given: Option<GivenShape>) -> Element {
    use NumberKind::{Float, Signed, Unsigned};
    let untyped: Vec<_> =
        examples.iter().filter_map(|example| Some((example, features::untyped_bytes(example)?))).collect();
    // The bytes of the images that have a shape with values of this size, if most of them do.
    let fitting = |size: usize| -> Option<Vec<u8>> {
        let fits = |(example, bytes): &&(&Example, &[u8])| {
            let shape = RawShape::of(example, bytes.len() / size, given);
            // Twice a square is too weak a sign: 32 × 64 bytes are as many.
            bytes.len().is_multiple_of(size)
                && shape.is_some_and(|raw| size != 2 || raw.origin != ShapeOrigin::Square)
        };
        let images: Vec<&[u8]> = untyped.iter().filter(fits).map(|(_, bytes)| *bytes).collect();
        (images.len() * 2 > untyped.len()).then(|| images.concat())
    };
    let may_be_bytes = fitting(1).is_some();
    for (kind, size) in [(Float, 8), (Signed, 8), (Float, 4), (Signed, 4), (Float, 2), (Unsigned, 2)] {
        let Some(bytes) = fitting(size) else { continue };
        let element = Element::little_endian(kind, size);
        let is_likely = match kind {
            _ if bytes.iter().all(|&byte| byte == 0) => !may_be_bytes,
            // Evenly grey bytes look like floats too, but they still do when they are shifted by one.
            Float => {
                are_like_pixels(element, &bytes) && !(may_be_bytes && are_like_pixels(element, &bytes[1..]))
            }
            Signed => element.values(&bytes).all(|value| (0.0..=255.0).contains(&value)),
            _ => !may_be_bytes,
        };
        if is_likely {
            return element;
        }
    }
    Element::default()
}

/// Whether nine in ten of the floats that are not zero are neither tiny nor huge, as chance ones are.
fn are_like_pixels(element: Element, bytes: &[u8]) -> bool {
    let usual = if element.size == 2 { 1e-4..256.0 } else { 1e-8..65536.0 };
    let sizes: Vec<f64> = element.values(bytes).filter(|&value| value != 0.0).map(f64::abs).collect();
    sizes.iter().filter(|size| usual.contains(*size)).count() * 10 > sizes.len() * 9
}

fn channel_order(examples: &[Example], given: Option<GivenShape>, element: Element) -> ChannelOrder {
    let mut images = Vec::new();
    for example in examples {
        if let Ok(Some(StoredImage::Raw(image))) = features::image_in(example, given, element)
            && image.shape.shape.channels() > 1
            && image.shape.channel_order.is_none()
        {
            images.push(image);
        }
    }
    let Some(shape) = images.first().map(|image| image.shape.shape) else { return ChannelOrder::default() };
    let range = images.iter().fold(ValueRange::EMPTY, |range, image| image.widen(range).unwrap_or(range));
    let layout = PixelLayout { scaled: Some(range), ..PixelLayout::default() };
    let of_that_shape = images.iter().filter(|image| image.shape.shape == shape);
    let bytes: Vec<_> = of_that_shape.map(|image| image.bytes(&layout)).collect();
    likely_channel_order(bytes.iter().map(|bytes| &bytes[..]), shape)
}
