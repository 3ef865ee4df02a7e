//! Sentences for the user, kept apart from their values so that the window can translate them.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// An English template with `{0}`, `{1}`, … and the values that fill it. A count may choose the
/// words after it: `{0 class|classes}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    template: Cow<'static, str>,
    values: Vec<Value>,
}

/// What fills one place in a [`Message`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Count(u64),
    Text(String),
    Nested(Message),
}

/// Builds a [`Message`]. Every template needs a line in `assets/zh-CN.tsv`.
macro_rules! msg {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::message::Message::new($template, vec![$($value.into()),*])
    };
}
pub(crate) use msg;

impl Message {
    pub(crate) fn new(template: &'static str, values: Vec<Value>) -> Self {
        Self { template: template.into(), values }
    }

    /// The sentence, with each template first passed through `translate`.
    pub(crate) fn render(&self, translate: fn(&str) -> &str) -> String {
        let mut text = String::new();
        let mut rest = translate(&self.template);
        while let Some((before, after)) = rest.split_once('{') {
            let (place, after) = after.split_once('}').unwrap_or((after, ""));
            let (place, words) = place.split_once(' ').unwrap_or((place, ""));
            text += before;
            match place.parse().ok().and_then(|place: usize| self.values.get(place)) {
                Some(Value::Count(count)) => {
                    text += &grouped(*count);
                    text.extend(
                        words
                            .split_once('|')
                            .into_iter()
                            .flat_map(|(one, many)| [" ", if *count == 1 { one } else { many }]),
                    );
                }
                Some(Value::Text(value)) => text += &printable(value),
                Some(Value::Nested(message)) => text += &message.render(translate),
                None => {}
            }
            rest = after;
        }
        text + rest
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(|english| english))
    }
}

macro_rules! value_from {
    ($($source:ty),+ => $convert:expr) => {
        $(impl From<$source> for Value {
            fn from(value: $source) -> Self {
                let convert: fn($source) -> Value = $convert;
                convert(value)
            }
        })+
    };
}
value_from!(u64 => Value::Count);
value_from!(u16, u32 => |count| Value::Count(count.into()));
value_from!(usize => |count| Value::Count(count as u64));
value_from!(&str, String, &String, std::io::Error => |text| Value::Text(text.to_string()));
value_from!(&std::path::Path, &std::path::PathBuf => |path| Value::Text(path.display().to_string()));
value_from!(Message => Value::Nested);

/// `1172907` as `1,172,907`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Spells out the characters that would break a line, steer a terminal or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// The first few names, and how many more there are.
pub fn some_of<T: ToString>(names: impl IntoIterator<Item = T>) -> Message {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(12).map(|name| name.to_string()).collect();
    match names.count() {
        0 => msg!("{0}", shown.join(", ")),
        more => msg!("{0} and {1} more", shown.join(", "), more),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_chooses_its_words() {
        assert_eq!(msg!("{0 class|classes}, {1 file|files}", 1u32, 2u32).to_string(), "1 class, 2 files");
    }

    #[test]
    fn values_stay_text() {
        let message = msg!("{1} in {0}", "a\u{1b}[2J{1}\n", 1_172_907u64);
        assert_eq!(message.to_string(), r"1,172,907 in a\u{1b}[2J{1}\n");
    }
}
