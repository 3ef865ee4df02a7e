//! English and Simplified Chinese. The English text is the key into `assets/zh-CN.tsv`.

use std::cell::Cell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::model::{Message, OptionName, Wording};

/// Like `msg!`, and at once in the window's language.
macro_rules! t {
    ($($message:tt)+) => {
        $crate::gui::language::say(&$crate::model::msg!($($message)+))
    };
}
pub(crate) use t;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    System,
    English,
    Chinese,
}

static CHINESE: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("../../assets/zh-CN.tsv").lines().filter_map(|line| line.split_once('\t')).collect()
});

static SYSTEM_IS_CHINESE: LazyLock<bool> =
    LazyLock::new(|| sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")));

thread_local! {
    static IS_CHINESE: Cell<bool> = const { Cell::new(false) };
}

impl Language {
    /// Makes this the language of the calling thread, which is the one that draws.
    pub fn apply(self) {
        IS_CHINESE.set(match self {
            Self::System => *SYSTEM_IS_CHINESE,
            Self::English => false,
            Self::Chinese => true,
        });
    }
}

/// A message in the window's language, which calls an option by the name of its control.
pub fn say(message: &Message) -> String {
    message.render(Wording { translate, option: |option| format!("“{}”", control_name(option)) })
}

fn translate(english: &str) -> &str {
    if IS_CHINESE.get() { CHINESE.get(english).copied().unwrap_or(english) } else { english }
}

/// The name of the control that sets an option.
pub fn control_name(option: OptionName) -> String {
    match option {
        OptionName::ClassNames => t!("Class names"),
        OptionName::LabelFile => t!("Label list"),
        OptionName::LabelColumn => t!("Label column"),
        OptionName::LabelPattern => t!("Label pattern"),
        OptionName::Classes => t!("Labels are classes"),
        OptionName::Transcripts => t!("Labels are transcripts"),
        OptionName::Encoding => t!("Text encoding"),
        OptionName::Shape => t!("Image shape"),
        OptionName::LabelKind => t!("Kind of label"),
        OptionName::Orientation => t!("Orientation"),
        OptionName::NoSplits => t!("Ignore splits"),
        OptionName::NoWriters => t!("Ignore writers"),
        OptionName::NumberedClasses => t!("Numbered classes"),
        OptionName::Class => t!("Filter"),
        OptionName::ToPng => t!("PNG folders"),
        OptionName::ToTfrecord => "TFRecord".to_owned(),
        OptionName::ToIdx => "IDX".to_owned(),
        OptionName::Size => t!("Resize"),
        OptionName::Grey => t!("Colour to grey"),
        OptionName::Rescale => t!("Rescale what is not bytes"),
        OptionName::KeepDoubtful => t!("Keep doubtful samples"),
        OptionName::IgnoreUnusedLabels => t!("Ignore unused labels"),
        OptionName::Labels => t!("Label map"),
        OptionName::SkipUnlisted => t!("Leave out labels that it lacks"),
        OptionName::SkipLostMarks => t!("Export without these marks"),
        OptionName::Holdout => t!("Share held out"),
        OptionName::ByWriter => t!("By writer"),
        OptionName::ByClass => t!("By class"),
        OptionName::Schema => t!("Schema"),
        OptionName::ShardSize => t!("Shard size"),
        OptionName::Gzip => "gzip".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_called_by_the_translated_name_of_its_control() {
        Language::English.apply();
        assert_eq!(t!("{0}", OptionName::ByWriter), "“By writer”");
        Language::Chinese.apply();
        assert_eq!(t!("{0}", OptionName::ByWriter), format!("“{}”", CHINESE["By writer"]));
    }
}
