//! What an array file's name says: which set and split it belongs to, and what it holds.

use crate::split::{self, Split};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Images,
    Labels,
}

#[derive(Debug, PartialEq)]
pub struct Name {
    /// The words that are left when the role, the split and the file type are taken out.
    pub set: Vec<String>,
    pub split: Option<Split>,
    pub role: Option<Role>,
    /// The 1 of ` (1)`, which browsers add to a second download.
    pub copy: u32,
}

impl Name {
    pub fn parse(name: &str) -> Self {
        let (name, copy) = without_copy_mark(name);
        let mut parsed = Self { set: Vec::new(), split: Split::from_name(&name), role: None, copy };
        let mut words = split::words(&name).into_iter().peekable();
        while let Some(word) = words.next() {
            match word.as_str() {
                "images" | "image" | "imgs" | "img" | "x" => parsed.role = Some(Role::Images),
                "labels" | "label" | "lbls" | "targets" | "y" => parsed.role = Some(Role::Labels),
                "idx" => _ = words.next_if(|rank| matches!(rank.as_str(), "1" | "2" | "3" | "4")),
                "ubyte" | "byte" | "short" | "int" | "float" | "double" | "data" | "bin" | "npy" | "gz"
                | "xz" => {}
                _ if parsed.split.is_some() && Split::from_word(&word).is_some() => {}
                _ => parsed.set.push(word),
            }
        }
        parsed
    }
}

/// `a (1).gz` as `a.gz` and 1.
pub fn without_copy_mark(name: &str) -> (String, u32) {
    let marked = || {
        let (before, rest) = name.rsplit_once('(')?;
        let (number, after) = rest.split_once(')')?;
        Some((format!("{}{after}", before.trim_end()), number.parse().ok()?))
    };
    marked().unwrap_or_else(|| (name.to_owned(), 0))
}

/// What the other file of an IDX pair may be called, the likeliest first.
pub fn partner_names(name: &str) -> Vec<String> {
    let swapped = |swaps: &[(&str, &str)]| {
        let swap = |name: String, (from, to): &(&str, &str)| match name.strip_prefix(from) {
            Some(rest) => format!("{to}{rest}"),
            None if from.len() > 2 => name.replace(from, to),
            None => name,
        };
        swaps.iter().fold(name.to_owned(), swap)
    };
    let mut names =
        match Name::parse(name).role.filter(|_| (super::super::idx::IDX.is_named)(&name.to_lowercase())) {
            Some(Role::Images) => {
                let swaps =
                    [("images", "labels"), ("X_", "y_"), ("x_", "y_"), ("idx3", "idx1"), ("idx4", "idx1")];
                vec![swapped(&swaps), swapped(&[("images", "labels"), ("idx3-ubyte", "idx2-int")])]
            }
            Some(Role::Labels) => {
                let swaps = |x| {
                    [
                        ("labels", "images"),
                        ("y_", x),
                        ("idx1-int", "idx3-ubyte"),
                        ("idx2-int", "idx3-ubyte"),
                        ("idx1", "idx3"),
                    ]
                };
                vec![swapped(&swaps("X_")), swapped(&swaps("x_"))]
            }
            None => Vec::new(),
        };
    names.dedup();
    names.retain(|partner| partner != name);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_pair_has_one_key() {
        let key = |name| (Name::parse(name).set, Name::parse(name).split);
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

    #[test]
    fn partners_are_guessed_both_ways() {
        assert_eq!(partner_names("t10k-images-idx3-ubyte.gz")[0], "t10k-labels-idx1-ubyte.gz");
        assert_eq!(partner_names("y_my_test-idx1-ubyte")[0], "X_my_test-idx3-ubyte");
        assert!(partner_names("images.zip").is_empty());
    }
}
