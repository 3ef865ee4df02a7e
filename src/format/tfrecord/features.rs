//! The many ways in which an `Example` holds an image.

use super::raw::{RawImage, RawShape, RawValues};
use super::tensor::Tensor;
use super::wire::{Example, Values};
use crate::format::encoded::{self, Payload};
use crate::format::given_shape::GivenShape;
use crate::format::layout::Element;
use crate::format::text::{is_text, preview};
use crate::model::{Message, words};

const IMAGE_KEYS: &[&str] =
    &["image/encoded", "image", "image_raw", "image/floats", "img_raw", "img", "pixels"];
/// A feature with fewer values than 8 × 8 is not taken for an image that went unread.
const FEWEST_PIXELS: usize = 64;

/// The image in an example.
pub enum StoredImage<'a> {
    File(&'a [u8], encoded::Header),
    Raw(RawImage<'a>),
}

/// `None` for an example that holds no image. `element` is the type of the file's [`untyped_bytes`].
pub fn image_in(
    example: &Example,
    given: Option<GivenShape>,
    element: Element,
) -> Result<Option<StoredImage<'_>>, Message> {
    let raw = |values, count| Some(RawImage { values, shape: RawShape::of(example, count, given)? });
    let Some(bytes) = example.bytes(IMAGE_KEYS).or_else(|| only_image_file(example)) else {
        let listed = example.find(IMAGE_KEYS).find_map(|values| match values {
            Values::Floats(list) => raw(RawValues::Floats(&list.items), list.items.len()),
            // One integer is an id.
            Values::Integers(list) if list.items.len() > 1 => {
                raw(RawValues::Integers(&list.items), list.items.len())
            }
            _ => None,
        });
        return Ok(listed.map(StoredImage::Raw));
    };
    if let Some(Tensor { element, dimensions, bytes }) = Tensor::parse(bytes) {
        let is_flat = dimensions.iter().filter(|&&size| size > 1).count() <= 1;
        let shape = if is_flat {
            RawShape::of(example, bytes.len() / element.size, given)
        } else {
            RawShape::from_dimensions(&dimensions)
        };
        let values = RawValues::Bytes(bytes.into(), element);
        return Ok(shape.map(|shape| StoredImage::Raw(RawImage { values, shape })));
    }
    let mut as_raw = None;
    if bytes.len().is_multiple_of(element.size) {
        as_raw = raw(RawValues::Bytes(bytes.into(), element), bytes.len() / element.size);
    }
    Ok(match encoded::file_or_raw(bytes, as_raw)? {
        Some(Payload::File(header)) => Some(StoredImage::File(bytes, header)),
        Some(Payload::Raw(image)) => Some(StoredImage::Raw(image)),
        None => None,
    })
}

/// The bytes of an image that is no image file and no tensor, so that nothing states their type.
pub fn untyped_bytes(example: &Example) -> Option<&[u8]> {
    example.bytes(IMAGE_KEYS).filter(|bytes| !encoded::has_signature(bytes) && Tensor::parse(bytes).is_none())
}

/// An image file under any key, if there is no other and no usual key.
fn only_image_file(example: &Example) -> Option<&[u8]> {
    if example.find(IMAGE_KEYS).next().is_some() {
        return None;
    }
    let strings = example.features().filter_map(|(_, values)| values.single_bytes());
    match strings.filter(|bytes| encoded::has_signature(bytes)).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// In an example that gave no image, the key of a feature that seems to be one all the same.
pub fn key_like_image(example: &Example) -> Option<&str> {
    let is_like_image = |(key, values): &(&str, &Values)| {
        let is_large = match values {
            Values::Bytes(list) if list.items.iter().any(|bytes| encoded::has_signature(bytes)) => {
                return true;
            }
            Values::Bytes(list) => {
                list.items.iter().any(|bytes| bytes.len() >= FEWEST_PIXELS && !is_text(bytes))
            }
            Values::Floats(list) => list.items.len() >= FEWEST_PIXELS,
            Values::Integers(list) => list.items.len() >= FEWEST_PIXELS,
        };
        let is_image_word = |word: &String| {
            ["image", "images", "img", "pixels", "picture", "raw", "data", "x"].contains(&word.as_str())
        };
        is_large && words(key).iter().any(is_image_word)
    };
    example.features().find(is_like_image).map(|(key, _)| key)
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
