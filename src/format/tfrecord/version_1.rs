//! How an example was read when review files had version 1: every string of raw pixels as bytes in
//! the order RGBRGB…, and every string under a label's key as text.

use super::features::{self, StoredImage};
use super::raw::{RawImage, RawShape, RawValues};
use super::wire::Example;
use crate::format::encoded;
use crate::format::layout::{Element, PixelLayout};
use crate::format::reader::Version1Reading;
use crate::model::{Image, Label};

pub fn reading(example: &Example, layout: &PixelLayout) -> Version1Reading {
    let text = example.bytes(&["image/class/text", "image/class/label", "image/class", "label"]);
    let labels = text.map(|text| Label::from_text(&String::from_utf8_lossy(text)));
    Version1Reading { image: image(example, layout), labels: labels.into_iter().collect() }
}

fn image(example: &Example, layout: &PixelLayout) -> Option<Image> {
    let raw = match features::untyped_bytes(example) {
        Some(bytes) => RawImage {
            values: RawValues::Bytes(bytes.into(), Element::default()),
            shape: RawShape::of(example, bytes.len(), None)?,
        },
        None => match features::image_in(example, None, Element::default()).ok()?? {
            StoredImage::File(file, _) => return encoded::version_1_image(file),
            StoredImage::Raw(raw) => raw,
        },
    };
    Some(Image::new(raw.shape.shape, raw.bytes(layout).into_owned()))
}
