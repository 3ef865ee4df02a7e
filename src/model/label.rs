//! What a sample is said to show.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::message::printable;

/// What a sample is said to show. Displays as the text that the window shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Label {
    /// A class stored as a number.
    Number {
        /// The stored number.
        number: i64,
        /// Its name, where one is known.
        name: Option<Arc<str>>,
    },
    /// A class stored as a character.
    Character(char),
    /// A class stored as a word.
    Name(Arc<str>),
    /// The transcript of a line of text.
    Line(Arc<str>),
    /// A tag that stands for no character.
    Invalid(u32),
    /// No label.
    Absent,
}

impl Label {
    pub(crate) fn number(number: i64) -> Self {
        Self::Number { number, name: None }
    }

    /// A name that only repeats the number is no name.
    pub(crate) fn named_number(number: i64, name: &str) -> Self {
        let adds_something = !name.is_empty() && name != number.to_string();
        Self::Number { number, name: adds_something.then(|| printable(name).into()) }
    }

    /// A character, a name or no label, by the length of `text`.
    pub fn from_text(text: &str) -> Self {
        let text = printable(text);
        match only_character(&text) {
            Some(character) => Self::Character(character),
            None if text.is_empty() => Self::Absent,
            None => Self::Name(text.into()),
        }
    }

    pub(crate) fn line(text: &str) -> Self {
        if text.is_empty() { Self::Absent } else { Self::Line(printable(text).into()) }
    }

    /// Whether this names one class to train on. Negative numbers conventionally mean "unknown".
    pub fn is_class(&self) -> bool {
        matches!(self, Self::Number { number: 0.., .. } | Self::Character(_) | Self::Name(_))
    }

    /// The number, for a class stored as one.
    pub fn as_number(&self) -> Option<i64> {
        match self {
            Self::Number { number, .. } => Some(*number),
            _ => None,
        }
    }

    /// The character, for a class that is one or is named by one.
    pub fn as_character(&self) -> Option<char> {
        match self {
            Self::Character(character) => Some(*character),
            Self::Number { name: Some(name), .. } => only_character(name),
            _ => None,
        }
    }

    /// The displayed text, or `None` for no label.
    pub fn text(&self) -> Option<String> {
        (*self != Self::Absent).then(|| self.to_string())
    }

    /// The classes that this label counts towards: a line's characters, or else itself.
    pub(crate) fn classes(&self) -> impl Iterator<Item = Self> + '_ {
        let (line, itself) = match self {
            Self::Line(text) => (&**text, None),
            Self::Absent => ("", None),
            _ => ("", Some(self.clone())),
        };
        line.chars().map(Self::Character).chain(itself)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { name: Some(text), .. } | Self::Name(text) | Self::Line(text) => f.write_str(text),
            Self::Number { number, .. } => write!(f, "{number}"),
            Self::Character(character) => write!(f, "{character}"),
            Self::Invalid(tag) => write!(f, "0x{tag:04X}"),
            Self::Absent => Ok(()),
        }
    }
}

/// The character, if `text` is exactly one.
pub fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

/// The character that `U+5B89` stands for.
pub fn parse_code_point(text: &str) -> Option<char> {
    let digits = text.strip_prefix(['U', 'u'])?.strip_prefix('+')?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
