//! One label or class name, as Python programs store it.

use super::cells::number;
use crate::model::Label;

#[derive(Clone, Debug, PartialEq)]
pub enum PlainValue {
    Missing,
    Whole(i64),
    Text(String),
}

impl PlainValue {
    /// pandas stores a missing value as "not a number", and whole numbers beside it as floats.
    pub fn from_float(number: f64) -> Self {
        if number.is_nan() {
            Self::Missing
        } else if number.fract() == 0.0 {
            Self::Whole(number as i64)
        } else {
            Self::Text(number.to_string())
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Missing => String::new(),
            Self::Whole(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    pub fn label(&self) -> Label {
        match self {
            Self::Missing => Label::Absent,
            Self::Whole(number) => Label::number(*number),
            Self::Text(text) => label_of_text(text),
        }
    }
}

/// `7`, `7.0` and `7e+00` are the class number 7. `007` and `7e1` are names.
pub fn label_of_text(text: &str) -> Label {
    if let Ok(number) = text.parse::<i64>()
        && number.to_string() == text
    {
        return Label::number(number);
    }
    match text.parse::<f64>() {
        Ok(number)
            if text.contains(['.', '+'])
                && text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                && number.fract() == 0.0 =>
        {
            Label::number(number as i64)
        }
        _ => Label::from_text(text),
    }
}

/// For a cell in a column of class numbers. There `NaN` and `#N/A` stand for no label, and `7E0` is 7.
pub fn label_among_numbers(cell: &str) -> Label {
    let is_missing = ["nan", "n/a", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    if is_missing || cell.starts_with('#') && cell.len() > 3 {
        return Label::Absent;
    }
    match number(cell) {
        Some(class) if class.fract() == 0.0 && cell.contains(['e', 'E', ',']) => Label::number(class as i64),
        _ => label_of_text(cell),
    }
}

/// NumPy's text: four bytes for each character, and zeros to fill the width.
pub fn from_utf_32(bytes: &[u8], is_big_endian: bool) -> Option<String> {
    let read = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let text: Option<String> = bytes.as_chunks().0.iter().map(|&code| char::from_u32(read(code))).collect();
    Some(text?.trim_end_matches('\0').to_owned())
}

/// Turns `\u4e00` and `\U00004e00` into 一, with one backslash or more. All else stays as it is.
pub fn without_escapes(text: &str) -> String {
    // JSON writes a rare character as two escapes, which are its two UTF-16 units.
    let mut units: Vec<u16> = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let escape = after.trim_start_matches('\\');
        let end = if escape.starts_with('U') { 9 } else { 5 };
        let digits = if escape.starts_with(['u', 'U']) { escape.get(1..end) } else { None };
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rest = escape;
        if let Some(character) = code.and_then(char::from_u32) {
            units.extend(character.encode_utf16(&mut [0; 2]).iter());
            rest = &escape[end..];
        } else if let Some(half @ ..=0xFFFF) = code {
            units.push(half as u16);
            rest = &escape[end..];
        } else {
            units.extend(std::iter::repeat_n(u16::from(b'\\'), 1 + after.len() - escape.len()));
        }
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).unwrap_or_else(|_| text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_escapes_of_characters_are_undone() {
        assert_eq!(without_escapes(r"\u4e00\\u4e01 \ud840\udc00\U00020000"), "一丁 𠀀𠀀");
        for text in [r"\uparrow", r"\", r"a\\b", r"\ud840", r"\u4e"] {
            assert_eq!(without_escapes(text), text);
        }
    }
}
