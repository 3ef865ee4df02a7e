//! Why an image file gives no pixels.

use crate::model::{Message, limits, msg};

pub fn undecodable(cause: impl ToString) -> Message {
    msg!("The image cannot be decoded: {0}", cause.to_string().trim())
}

pub fn too_large(width: u64, height: u64) -> Message {
    msg!(
        "An image of {0} × {1} is empty, or past the limits of {2} pixels a side and {3} bytes.",
        width,
        height,
        limits::IMAGE_SIDE,
        limits::IMAGE_BYTES
    )
}
