//! Shows bytes that are no image.

const TEXT_PREVIEW_BYTES: usize = 120;
const HEX_PREVIEW_BYTES: usize = 16;

/// Whether these bytes, possibly cut inside a character, are UTF-8 text.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_utf8 = match str::from_utf8(bytes) {
        Ok(_) => true,
        Err(error) => error.error_len().is_none(),
    };
    is_utf8 && !bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

/// The start of a value, as text if it is text and else as hex.
pub fn preview(bytes: &[u8]) -> String {
    let start = &bytes[..bytes.len().min(TEXT_PREVIEW_BYTES)];
    let (preview, shown) = if is_text(start) {
        (String::from_utf8_lossy(start).into_owned(), TEXT_PREVIEW_BYTES)
    } else {
        let pairs: Vec<_> = bytes.iter().take(HEX_PREVIEW_BYTES).map(|byte| format!("{byte:02x}")).collect();
        (pairs.join(" "), HEX_PREVIEW_BYTES)
    };
    if bytes.len() > shown { preview + " …" } else { preview }
}
