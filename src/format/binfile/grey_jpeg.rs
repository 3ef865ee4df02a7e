//! SINGA's encoder always writes a colour JPEG. It puts a single channel into blue, and leaves red and
//! green at zero.

use crate::format::encoded;
use crate::format::reader::Decoded;

/// The share that blue has in a JPEG's brightness.
const WEIGHT_OF_BLUE: f32 = 0.114;

/// The JPEG keeps colours at half size, so its blue is blurred and thin strokes fade in it. Its
/// brightness is sharp, and has some thirty levels: pure blue of 255 has the brightness 29.
pub fn decode(file: &[u8]) -> Decoded {
    let mut image = encoded::decode_jpeg_brightness(file)?;
    let colours = encoded::decode(file)?.pixels;
    let total =
        |channel: usize| colours[channel..].iter().step_by(3).map(|&value| u64::from(value)).sum::<u64>();
    // Other programs write the same grey into all three channels.
    if total(2) > 2 * total(0) {
        for value in &mut image.pixels {
            *value = (f32::from(*value) / WEIGHT_OF_BLUE).round() as u8;
        }
    }
    Ok(image)
}
