//! Turns the text files that users bring into text, in the encoding that they have named if any.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::named::Source;
use crate::model::{Error, Message, OptionName, Result, msg};

/// An encoding by any of its usual names, such as `gbk`, `big5`, `shift_jis` or `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TextEncoding(pub(crate) &'static Encoding);

impl Source {
    /// All of a text file that has at most `limit` bytes. See [`decode_text`].
    pub fn read_text(self: &Arc<Self>, encoding: Option<TextEncoding>, limit: usize) -> Result<String> {
        let bytes = self.read_whole(limit).map_err(|fault| Error::input(&self.path, fault.message()))?;
        decode_text(&bytes, encoding).map_err(|why| Error::input(&self.path, why))
    }
}

/// Reads bytes in the encoding of their byte-order mark, or else in `encoding`, or else as UTF-8.
pub fn decode_text(bytes: &[u8], encoding: Option<TextEncoding>) -> Result<String, Message> {
    let (text, used, is_malformed) = encoding.map_or(UTF_8, |named| named.0).decode(bytes);
    // UTF-16 without its mark passes for UTF-8 that is full of zeros.
    if is_malformed || text.contains('\0') {
        return Err(msg!(
            "It is not {0} text. Save it as UTF-8, or name its encoding, such as gbk, with {1}.",
            used.name(),
            OptionName::Encoding
        ));
    }
    Ok(text.into_owned())
}

impl FromStr for TextEncoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match Encoding::for_label_no_replacement(name.as_bytes()) {
            Some(encoding) => Ok(Self(encoding)),
            None => Err("give an encoding such as utf-8, gbk, big5, shift_jis or latin1".to_owned()),
        }
    }
}

impl fmt::Display for TextEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name().to_lowercase())
    }
}

impl From<TextEncoding> for String {
    fn from(encoding: TextEncoding) -> Self {
        encoding.to_string()
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
