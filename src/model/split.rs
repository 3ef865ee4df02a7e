//! Train, validation and test, and how names announce them.

use serde::{Deserialize, Serialize};

use super::file_name;

/// Split words that also name projects, branches and people, as in `ocr-dev` and `DevChars`.
const EVERYDAY_WORDS: [&str; 2] = ["dev", "eval"];
const WORDS_FOR_SAMPLES: [&str; 12] =
    ["set", "split", "data", "images", "image", "imgs", "img", "labels", "gnt", "of", "x", "y"];

/// The share of a dataset that a file belongs to.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Named train, training or trn
    Train,
    /// Named val, valid, validation, dev or eval
    Val,
    /// Named test, testing, tst or t10k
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
            "train" | "training" | "trn" => Some(Self::Train),
            "val" | "valid" | "validation" | "dev" | "eval" => Some(Self::Val),
            "test" | "testing" | "tst" | "t10k" => Some(Self::Test),
            _ => None,
        }
    }

    /// The split that one file or folder name announces. A name with two says nothing.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let mut words = words(name);
        if !is_about_samples(name, &words) {
            words.retain(|word| !EVERYDAY_WORDS.contains(&word.as_str()));
        }
        let mut splits = words.iter().filter_map(|word| Self::from_word(word));
        let first = splits.next()?;
        splits.all(|other| other == first).then_some(first)
    }

    /// The split of the nearest name that announces one.
    pub(crate) fn from_names(nearest_first: &[String]) -> Option<Self> {
        nearest_first.iter().find_map(|name| Self::from_name(name))
    }
}

/// Whether `dev` or `eval` would mean a split in this name. They do in a data file's name
/// (`mnist_dev.csv`), alone (`dev`, `eval2.zip`), and beside a word for samples (`dev_images`).
fn is_about_samples(name: &str, words: &[String]) -> bool {
    let is_archive = |word: &str| matches!(word, "zip" | "tar" | "tgz" | "gz" | "xz");
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let has_suffix = file_name::stem(name) != file_name::without_compression(name);
    let is_data_file = has_suffix && !words.iter().any(|word| matches!(word.as_str(), "zip" | "tar" | "tgz"));
    let stands_alone = words.iter().filter(|word| !is_archive(word) && !is_number(word)).count() == 1;
    is_data_file || stands_alone || words.iter().any(|word| WORDS_FOR_SAMPLES.contains(&word.as_str()))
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
            ("mnist_png_training", Some(Train)),
            ("Testing", Some(Test)),
            ("x_valid.npy", Some(Val)),
            ("dev", Some(Val)),
            ("eval2.zip", Some(Val)),
            ("mnist_dev.csv", Some(Val)),
            ("eval-00000-of-00002", Some(Val)),
            ("test-dev2017", Some(Test)),
            ("ocr-dev.zip", None),
            ("DevChars", None),
            ("devanagari", None),
            ("invalid", None),
            ("latest", None),
            ("interval", None),
            ("train_test", None),
        ] {
            assert_eq!(Split::from_name(name), split, "{name}");
        }
    }
}
