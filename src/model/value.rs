//! One cell of a column.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use super::label::Label;

/// What a [`Column`](crate::Column) holds for one sample. It borrows from the column where it can.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value<'a> {
    /// The column says nothing about this sample.
    Missing,
    /// Yes or no.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// A measure, such as a score.
    Number(f32),
    /// A name, or any other text.
    Text(Cow<'a, str>),
    /// A file.
    Path(Cow<'a, Path>),
    /// A class or a transcript.
    Label(Cow<'a, Label>),
}

impl Value<'_> {
    /// Whether this is [`Value::Missing`].
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// The number, whole or not.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Number(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The text of a [`Value::Text`].
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The path of a [`Value::Path`].
    pub fn as_path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    /// The label of a [`Value::Label`].
    pub fn as_label(&self) -> Option<&Label> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }

    /// The same value, without a copy of its text.
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Path(path) => Value::Path(Cow::Borrowed(path)),
            Self::Label(label) => Value::Label(Cow::Borrowed(label)),
            plain => plain.clone(),
        }
    }

    /// The same value, free of its column.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Missing => Value::Missing,
            Self::Flag(flag) => Value::Flag(flag),
            Self::Integer(number) => Value::Integer(number),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => text.into_owned().into(),
            Self::Path(path) => path.into_owned().into(),
            Self::Label(label) => label.into_owned().into(),
        }
    }

    /// Serializes as a bare `null`, boolean, number or string, as reports give it.
    pub(crate) fn bare(&self) -> impl Serialize {
        Bare(self)
    }

    /// Orders values of different types. Missing ones come last.
    fn type_rank(&self) -> u8 {
        match self {
            Self::Flag(_) => 0,
            Self::Integer(_) => 1,
            Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Path(_) => 4,
            Self::Label(_) => 5,
            Self::Missing => 6,
        }
    }
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Flag(a), Self::Flag(b)) => a.cmp(b),
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Path(a), Self::Path(b)) => a.cmp(b),
            (Self::Label(a), Self::Label(b)) => a.cmp(b),
            _ => self.type_rank().cmp(&other.type_rank()),
        }
    }
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value<'_> {}

/// A missing value displays as nothing.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Flag(flag) => flag.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Path(path) => path.display().fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}

struct Bare<'a>(&'a Value<'a>);

impl Serialize for Bare<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Missing => serializer.serialize_none(),
            Value::Flag(flag) => serializer.serialize_bool(*flag),
            Value::Integer(number) => serializer.serialize_i64(*number),
            Value::Number(number) => serializer.serialize_f32(*number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Path(path) => serializer.serialize_str(&path.to_string_lossy()),
            Value::Label(label) => serializer.collect_str(label),
        }
    }
}

macro_rules! value_from {
    ($($source:ty),+ => |$name:ident| $convert:expr) => {
        $(impl<'a> From<$source> for Value<'a> {
            fn from($name: $source) -> Self {
                $convert
            }
        })+
    };
}
value_from!(bool => |flag| Self::Flag(flag));
value_from!(i64 => |number| Self::Integer(number));
value_from!(i32, u16, u32 => |number| Self::Integer(number.into()));
value_from!(f32 => |number| Self::Number(number));
value_from!(&'a str, String => |text| Self::Text(text.into()));
value_from!(&'a Path, PathBuf => |path| Self::Path(path.into()));
value_from!(Label => |label| match label {
    Label::Absent => Self::Missing,
    label => Self::Label(Cow::Owned(label)),
});
value_from!(&'a Label => |label| match label {
    Label::Absent => Self::Missing,
    label => Self::Label(Cow::Borrowed(label)),
});

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
