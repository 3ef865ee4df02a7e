//! What an array file's name says: which set and split it belongs to, and what it holds.

use crate::model::{Split, file_name, words};

const STATISTICS: [&str; 6] = ["mean", "std", "avg", "average", "pred", "preds"];
const OTHER_ARRAYS: [&str; 20] = [
    "weight",
    "weights",
    "bias",
    "biases",
    "model",
    "params",
    "embedding",
    "embeddings",
    "logits",
    "predictions",
    "confusion",
    "loss",
    "history",
    "writer",
    "writers",
    "ids",
    "index",
    "indices",
    "filenames",
    "paths",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Images,
    Labels,
}

/// `emnist-letters-test-images-idx3-ubyte (1).gz` is of the set `emnist letters` and the test split.
/// It holds images, and has the copy number 1.
#[derive(Debug, PartialEq)]
pub struct ArrayName {
    /// The words that are left when the role, the split and the file type are taken out.
    pub set: Vec<String>,
    pub split: Option<Split>,
    pub role: Option<Role>,
    pub copy_number: u32,
}

impl ArrayName {
    pub fn parse(name: &str) -> Self {
        let (name, copy_number) = file_name::without_copy_number(name);
        let words = separate_words(file_name::without_compression(&name));
        let split = Split::from_name(&name).or_else(|| Split::from_name(&words.join("_")));
        let mut parsed = Self { set: Vec::new(), split, role: None, copy_number };
        let mut words = words.into_iter().peekable();
        while let Some(word) = words.next() {
            match word.as_str() {
                "images" | "image" | "imgs" | "img" | "x" => parsed.role = Some(Role::Images),
                "labels" | "label" | "lbls" | "lbl" | "targets" | "target" | "y" => {
                    parsed.role = Some(Role::Labels);
                }
                "idx" => {
                    // The rank after it is a word of its own.
                    words.next_if(|rank| matches!(rank.as_str(), "1" | "2" | "3" | "4"));
                }
                "ubyte" | "byte" | "short" | "int" | "float" | "double" | "data" | "bin" | "gz" | "xz" => {}
                "npy" | "npz" | "csv" | "tsv" | "txt" => {}
                _ if parsed.split.is_some() && Split::from_word(&word).is_some() => {}
                _ => parsed.set.push(word),
            }
        }
        parsed
    }

    /// Whether it names something that people keep beside samples and labels, such as `x_mean`.
    pub fn is_about_something_else(&self) -> bool {
        let has_any = |words: &[&str]| self.set.iter().any(|word| words.contains(&word.as_str()));
        has_any(&STATISTICS) || self.role.is_none() && has_any(&OTHER_ARRAYS)
    }
}

/// The words of a name, with `xtrain` and `testlabels` as two, and without a size such as `60000x784`.
fn separate_words(name: &str) -> Vec<String> {
    let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = words(name);
    if let Some(size) =
        words.windows(3).position(|run| is_number(&run[0]) && run[1] == "x" && is_number(&run[2]))
    {
        words.drain(size..size + 3);
    }
    let mut separate = Vec::new();
    for word in words {
        let glued = ["x", "y", "images", "labels", "label", "data"].into_iter().find_map(|role| {
            let rest = word.strip_prefix(role).or(word.strip_suffix(role))?;
            Split::from_word(rest).map(|_| [role.to_owned(), rest.to_owned()])
        });
        match glued {
            Some(two) => separate.extend(two),
            None => separate.push(word),
        }
    }
    separate
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_pair_has_one_key() {
        let key = |name| (ArrayName::parse(name).set, ArrayName::parse(name).split);
        for (images, labels) in [
            ("t10k-images.idx3-ubyte", "t10k-labels-idx1-ubyte (1).gz"),
            ("X_kannada_MNIST_test-idx3-ubyte.gz", "y_kannada_MNIST_test-idx1-ubyte"),
            ("qmnist-test-images-idx3-ubyte.xz", "qmnist-test-labels-idx2-int.gz"),
            ("x_train.npy", "y_train.npy"),
            ("xtrain.npy", "trainY.npy"),
            ("csvTrainImages 13440x1024.csv", "csvTrainLabel 13440x1.csv"),
        ] {
            assert_eq!(key(images), key(labels));
        }
        assert_ne!(key("emnist-digits-test-images-idx3-ubyte"), key("emnist-letters-test-labels-idx1-ubyte"));
        assert_ne!(key("set1-images-idx3-ubyte"), key("set2-labels-idx1-ubyte"));
    }
}
