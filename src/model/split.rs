//! Train, validation and test, and how names announce them.

use serde::{Deserialize, Serialize};

/// The share of a dataset that a file belongs to.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Named train or trn
    Train,
    /// Named val or validation
    Val,
    /// Named test, tst or t10k
    Test,
}

impl Split {
    /// `train`, `val` or `test`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Val => "val",
            Self::Test => "test",
        }
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        match word {
            "train" | "trn" => Some(Self::Train),
            "val" | "validation" => Some(Self::Val),
            "test" | "tst" | "t10k" => Some(Self::Test),
            _ => None,
        }
    }

    /// The split that one file or folder name announces. A name with two says nothing.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let mut splits = words(name).into_iter().filter_map(|word| Self::from_word(&word));
        let first = splits.next()?;
        splits.all(|other| other == first).then_some(first)
    }

    /// The split of the nearest name that announces one.
    pub(crate) fn from_names(nearest_first: &[String]) -> Option<Self> {
        nearest_first.iter().find_map(|name| Self::from_name(name))
    }
}

/// The lower-case words of a name, parted at punctuation, digits, changes of script and capitals.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        if run.eq_ignore_ascii_case("t10k") {
            words.push("t10k".to_owned());
            continue;
        }
        let letters: Vec<char> = run.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            if end == letters.len() || starts_word(letters[end - 1], letters[end], letters.get(end + 1)) {
                words.push(letters[start..end].iter().collect::<String>().to_lowercase());
                start = end;
            }
        }
    }
    words
}

/// A word starts at the `T` of `1Test`, `gntTest` and `HWDBTest`.
fn starts_word(before: char, letter: char, after: Option<&char>) -> bool {
    before.is_ascii_digit() != letter.is_ascii_digit()
        || before.is_ascii() != letter.is_ascii()
        || letter.is_uppercase() && (before.is_lowercase() || after.is_some_and(|c| c.is_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::Split::{self, *};

    #[test]
    fn only_whole_words_count() {
        for (name, split) in [
            ("HWDB1.1trn_gnt.zip", Some(Train)),
            ("Gnt1.1TestPart1", Some(Test)),
            ("HWDBTest", Some(Test)),
            ("1.0train-gb1.gnt", Some(Train)),
            ("T10K-images.idx3-ubyte", Some(Test)),
            ("validation-00000-of-00002", Some(Val)),
            ("手写TRAIN", Some(Train)),
            ("latest", None),
            ("interval", None),
            ("train_test", None),
        ] {
            assert_eq!(Split::from_name(name), split, "{name}");
        }
    }
}
