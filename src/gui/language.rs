//! English and Simplified Chinese. The English text is the key into `assets/zh-CN.tsv`.

use std::cell::Cell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::message::Message;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    System,
    English,
    Chinese,
}

pub static CHINESE: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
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
        IS_CHINESE.set(self == Self::Chinese || self == Self::System && *SYSTEM_IS_CHINESE);
    }
}

/// A message in the window's language.
pub fn say(message: &Message) -> String {
    message.render(
        |english| if IS_CHINESE.get() { CHINESE.get(english).copied().unwrap_or(english) } else { english },
    )
}

/// Like `msg!`, and at once in the window's language.
macro_rules! t {
    ($($message:tt)+) => {
        $crate::gui::language::say(&$crate::message::msg!($($message)+))
    };
}
pub(crate) use t;
