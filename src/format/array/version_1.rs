//! How arrays were read when review files had version 1.
//!
//! True was 1, rows of colour were always interleaved, 1 × 784 was a strip, and eight one-hot `i32`
//! columns were taken for QMNIST's, so that the label was the first of them.

use super::header::ArrayHeader;
use crate::format::layout::{ChannelOrder, NumberKind, PixelLayout, shape_of_three, square_of};
use crate::format::reader::Version1Reading;
use crate::model::{Image, Label, Shape};

/// `stored` and `labels` are the headers as the files have them.
pub fn reading(
    stored: &ArrayHeader,
    labels: Option<&ArrayHeader>,
    record: &[u8],
    layout: &PixelLayout,
) -> Version1Reading {
    let was_qmnist = labels.is_some_and(|labels| labels.is_one_hot && labels.has_qmnist_columns());
    let labels = if was_qmnist { vec![Label::number(0), Label::number(1)] } else { Vec::new() };
    Version1Reading { image: image(stored, record, *layout), labels }
}

fn image(stored: &ArrayHeader, record: &[u8], mut layout: PixelLayout) -> Option<Image> {
    let (shape, channel_order) = match stored.dimensions[1..] {
        [values] => (square_of(values).or(Shape::new(values, 1, 1))?, ChannelOrder::Interleaved),
        [height, width] => (Shape::new(width, height, 1)?, ChannelOrder::Interleaved),
        [first, middle, last] => shape_of_three([first, middle, last])?,
        _ => return None,
    };
    layout.channel_order = channel_order;
    // Marks are made on images as they are stored, and EMNIST's are stored transposed.
    layout.transposed = false;
    if layout.element.kind == NumberKind::Boolean {
        layout.element.kind = NumberKind::Unsigned;
    }
    layout.decode(record, shape).ok()
}
