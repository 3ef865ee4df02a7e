//! The many ways in which an `Example` holds an image and a label.

use super::wire::{Example, Values};
use crate::format::encoded::{self, Payload};
use crate::format::layout::square_of;
use crate::format::text::preview;
use crate::model::{Label, Message, Shape};

const IMAGE_KEYS: &[&str] = &["image/encoded", "image", "image_raw", "image/floats", "img_raw"];
const CLASS_KEYS: &[&str] = &["image/class/label", "image/class", "label"];
const WIDTH_KEYS: &[&str] = &["width", "image/width"];
const HEIGHT_KEYS: &[&str] = &["height", "image/height"];
const DEPTH_KEYS: &[&str] = &["depth", "image/depth", "image/channels", "channels"];
/// Holds a line's transcript, in our own exports.
pub const TRANSCRIPT_KEY: &str = "transcript";

/// The image in an example.
pub enum StoredImage<'a> {
    File(&'a [u8], encoded::Header),
    Bytes(&'a [u8], RawShape),
    Floats(&'a [f32], RawShape),
}

#[derive(Clone, Copy)]
pub struct RawShape {
    pub shape: Shape,
    /// Whether the example gives no size, so that a square was taken.
    pub is_assumed: bool,
}

/// `None` for an example that holds no image.
pub fn image_in(example: &Example) -> Result<Option<StoredImage<'_>>, Message> {
    if let Some(bytes) = example.bytes(IMAGE_KEYS) {
        return Ok(match encoded::file_or_raw(bytes, raw_shape(example, bytes.len()))? {
            Some(Payload::File(header)) => Some(StoredImage::File(bytes, header)),
            Some(Payload::Raw(shape)) => Some(StoredImage::Bytes(bytes, shape)),
            None => None,
        });
    }
    let Some(floats) = example.floats(IMAGE_KEYS) else { return Ok(None) };
    Ok(raw_shape(example, floats.len()).map(|shape| StoredImage::Floats(floats, shape)))
}

/// The shape of `count` raw values, if they fit whatever size and depth the example states.
fn raw_shape(example: &Example, count: usize) -> Option<RawShape> {
    let stated = |keys| example.integer(keys).map(|number| number as u64);
    let raw = match (stated(WIDTH_KEYS), stated(HEIGHT_KEYS)) {
        (Some(width), Some(height)) => {
            let channels = (count as u64).checked_div(width.checked_mul(height)?)?;
            RawShape { shape: Shape::new(width, height, channels)?, is_assumed: false }
        }
        (None, None) => RawShape { shape: square_of(count as u64)?, is_assumed: true },
        _ => return None,
    };
    let depth_fits = stated(DEPTH_KEYS).is_none_or(|depth| depth == raw.shape.channels() as u64);
    (raw.shape.values() == count && depth_fits).then_some(raw)
}

pub fn label_in(example: &Example) -> Label {
    let text = |keys| example.bytes(keys).map(String::from_utf8_lossy);
    if let Some(transcript) = text(&[TRANSCRIPT_KEY]) {
        return Label::line(&transcript);
    }
    let name = text(&["image/class/text"]).or_else(|| text(CLASS_KEYS)).unwrap_or_default();
    match (example.integer(CLASS_KEYS), example.bytes(&["label_raw"])) {
        (Some(number), _) => Label::named_number(number, &name),
        (None, Some(&[byte])) => Label::named_number(byte.into(), &name),
        _ => Label::from_text(&name),
    }
}

/// The first few values of a feature, as text.
pub fn summary(values: &Values) -> String {
    match values {
        Values::Bytes(list) => first_few(&list.items, |bytes| preview(bytes)),
        Values::Floats(list) => first_few(&list.items, f32::to_string),
        Values::Integers(list) => first_few(&list.items, i64::to_string),
    }
}

fn first_few<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    const SHOWN: usize = 8;
    let start = items.iter().take(SHOWN).map(show).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{start}, … ({})", items.len()) } else { start }
}
