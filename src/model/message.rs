//! Sentences for the user, kept apart from their values so that the window can translate them.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::option_name::OptionName;

/// An English template with `{0}`, `{1}`, … and the arguments that fill it. A count may choose the
/// words after it: `{0 class|classes}` gives "1 class" or "2 classes".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    template: Cow<'static, str>,
    arguments: Vec<Argument>,
}

/// What fills one placeholder of a [`Message`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Count(u64),
    Text(String),
    Option(OptionName),
    Nested(Message),
}

/// How a front end words a [`Message`].
#[derive(Clone, Copy)]
pub struct Wording {
    /// Gives the template to use in place of the English one.
    pub translate: fn(&str) -> &str,
    /// Gives the name under which the user knows an option.
    pub option: fn(OptionName) -> String,
}

impl Wording {
    /// English, with options named as fields. Messages display in this way.
    pub const LIBRARY: Self = Self { translate: |english| english, option: OptionName::as_field };
}

/// Builds a [`Message`]. Every template needs a line in `assets/zh-CN.tsv`.
macro_rules! msg {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::model::Message::new($template, vec![$($argument.into()),*])
    };
}
pub(crate) use msg;

impl Message {
    pub(crate) fn new(template: &'static str, arguments: Vec<Argument>) -> Self {
        Self { template: template.into(), arguments }
    }

    /// The finished sentence.
    pub fn render(&self, wording: Wording) -> String {
        let mut text = String::new();
        let mut rest = (wording.translate)(&self.template);
        while let Some((before, after_brace)) = rest.split_once('{') {
            let (placeholder, after) = after_brace.split_once('}').unwrap_or((after_brace, ""));
            text += before;
            text += &self.fill(placeholder, wording);
            rest = after;
        }
        text + rest
    }

    /// The text for a placeholder such as `1` or `0 class|classes`.
    fn fill(&self, placeholder: &str, wording: Wording) -> String {
        let (position, nouns) = placeholder.split_once(' ').unwrap_or((placeholder, ""));
        let argument = position.parse().ok().and_then(|position: usize| self.arguments.get(position));
        match argument {
            Some(Argument::Count(count)) => match nouns.split_once('|') {
                Some((singular, _)) if *count == 1 => format!("1 {singular}"),
                Some((_, plural)) => format!("{} {plural}", grouped(*count)),
                None => grouped(*count),
            },
            Some(Argument::Text(text)) => printable(text).into_owned(),
            Some(Argument::Option(option)) => (wording.option)(*option),
            Some(Argument::Nested(message)) => message.render(wording),
            None => String::new(),
        }
    }

    /// The options that the sentence names, in order.
    pub fn options(&self) -> Vec<OptionName> {
        let mut options = Vec::new();
        for argument in &self.arguments {
            match argument {
                Argument::Option(option) => options.push(*option),
                Argument::Nested(message) => options.extend(message.options()),
                Argument::Count(_) | Argument::Text(_) => {}
            }
        }
        options
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Wording::LIBRARY))
    }
}

macro_rules! argument_from {
    ($($source:ty),+ => $convert:expr) => {
        $(impl From<$source> for Argument {
            fn from(value: $source) -> Self {
                let convert: fn($source) -> Argument = $convert;
                convert(value)
            }
        })+
    };
}
argument_from!(u64 => Argument::Count);
argument_from!(u16, u32 => |count| Argument::Count(count.into()));
argument_from!(usize => |count| Argument::Count(count as u64));
argument_from!(&str, String, &String, std::io::Error => |text| Argument::Text(text.to_string()));
argument_from!(&Path, &PathBuf => |path| Argument::Text(path.display().to_string()));
argument_from!(OptionName => Argument::Option);
argument_from!(Message => Argument::Nested);

/// `1172907` as `1,172,907`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Spells out the characters that would break a line, steer a terminal or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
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
    use super::*;

    #[test]
    fn a_count_chooses_its_words() {
        assert_eq!(msg!("{0 class|classes}, {1 file|files}", 1u32, 2u32).to_string(), "1 class, 2 files");
    }

    #[test]
    fn values_stay_text() {
        let message = msg!("{1} in {0}", "a\u{1b}[2J{1}\n", 1_172_907u64);
        assert_eq!(message.to_string(), r"1,172,907 in a\u{1b}[2J{1}\n");
    }

    #[test]
    fn each_front_end_words_an_option_in_its_own_way() {
        let message = msg!("Use {0}.", msg!("{0}", OptionName::ByWriter));
        let as_control = Wording { option: |_| "“By writer”".into(), ..Wording::LIBRARY };
        assert_eq!(message.to_string(), "Use `by: writer`.");
        assert_eq!(message.render(as_control), "Use “By writer”.");
        assert_eq!(message.options(), [OptionName::ByWriter]);
    }
}
