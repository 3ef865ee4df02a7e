//! What an array file's name says: which set and split it belongs to, and what it holds.

use crate::model::{Split, file_name, words};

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
        let mut parsed = Self { set: Vec::new(), split: Split::from_name(&name), role: None, copy_number };
        let mut words = words(file_name::without_compression(&name)).into_iter().peekable();
        while let Some(word) = words.next() {
            match word.as_str() {
                "images" | "image" | "imgs" | "img" | "x" => parsed.role = Some(Role::Images),
                "labels" | "label" | "lbls" | "targets" | "y" => parsed.role = Some(Role::Labels),
                "idx" => {
                    // The rank after it is a word of its own.
                    words.next_if(|rank| matches!(rank.as_str(), "1" | "2" | "3" | "4"));
                }
                "ubyte" | "byte" | "short" | "int" | "float" | "double" | "data" | "bin" | "npy" | "gz" => {}
                _ if parsed.split.is_some() && Split::from_word(&word).is_some() => {}
                _ => parsed.set.push(word),
            }
        }
        parsed
    }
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
        ] {
            assert_eq!(key(images), key(labels));
        }
        assert_ne!(key("emnist-digits-test-images-idx3-ubyte"), key("emnist-letters-test-labels-idx1-ubyte"));
        assert_ne!(key("set1-images-idx3-ubyte"), key("set2-labels-idx1-ubyte"));
    }
}
