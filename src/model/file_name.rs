//! File names: taking them apart, and making safe ones from text that came from a file.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

/// Serializes a path as text. A path need not be UTF-8, and JSON must be.
pub fn lossy_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

/// `a.gnt.gz` as `a.gnt`.
pub fn without_compression(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, suffix)) if ["gz", "xz", "zz"].iter().any(|known| known.eq_ignore_ascii_case(suffix)) => {
            rest
        }
        _ => name,
    }
}

/// `a.gnt.gz` as `a`.
pub fn stem(name: &str) -> &str {
    without_suffix(without_compression(name))
}

/// `a.gnt` as `a`. A suffix is a few letters, so `HWDB1.1` and `images.idx3-ubyte` have none.
pub fn without_suffix(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, suffix))
            if suffix.len() <= 8 && suffix.bytes().all(|byte| byte.is_ascii_alphabetic()) =>
        {
            stem
        }
        _ => name,
    }
}

/// Takes out the number that browsers give a second download: `a (1).gz` is `a.gz` and 1.
/// A name without one has the number 0.
pub fn without_copy_number(name: &str) -> (String, u32) {
    if let Some((before, rest)) = name.rsplit_once('(')
        && let Some((digits, after)) = rest.split_once(')')
        && let Ok(number) = digits.parse()
    {
        return (format!("{}{after}", before.trim_end()), number);
    }
    (name.to_owned(), 0)
}

/// Keeps letters of any script, and replaces whatever a path, a shell or Windows would act on.
pub fn portable(name: &str) -> String {
    let keep = |c: char| c.is_alphanumeric() || "-_.() ".contains(c);
    let mut safe = String::new();
    for character in name.chars() {
        if safe.len() < 200 {
            safe.push(if keep(character) { character } else { '_' });
        }
    }
    let safe = safe.trim_matches(['.', ' ']);
    let stem = safe.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let device = stem.trim_end_matches(char::is_numeric);
    let reserved =
        ["", "con", "prn", "aux", "nul"].contains(&stem.as_str()) || ["com", "lpt"].contains(&device);
    if reserved { format!("_{safe}") } else { safe.to_owned() }
}

/// ASCII letters, digits and `-`, with `_` for each run of anything else. May be empty.
pub fn ascii_slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("_");
    slug.truncate(60);
    slug.trim_start_matches('-').to_owned()
}

/// Hands out names that differ from each other even where letter case does not count.
#[derive(Default)]
pub struct UniqueNames {
    /// The last number that was tried for each lower-case name.
    taken: rustc_hash::FxHashMap<String, usize>,
}

impl UniqueNames {
    /// `wanted` if it is free, and else `wanted-2`, `wanted-3` and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name.to_lowercase()) {
            let uses = self.taken.entry(wanted.to_lowercase()).or_default();
            *uses += 1;
            name = format!("{wanted}-{uses}");
        }
        self.taken.insert(name.to_lowercase(), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_and_copy_numbers_come_off() {
        assert_eq!(without_compression("a.gnt.GZ"), "a.gnt");
        assert_eq!(
            ["a.gnt.xz", "HWDB1.1", "t10k.idx3-ubyte.gz"].map(stem),
            ["a", "HWDB1.1", "t10k.idx3-ubyte"]
        );
        assert_eq!(without_copy_number("a (12).gz"), ("a.gz".to_owned(), 12));
        assert_eq!(without_copy_number("a (b).gz"), ("a (b).gz".to_owned(), 0));
    }

    #[test]
    fn names_cannot_leave_their_folder_or_name_a_device() {
        assert_eq!(portable("../a/b:c"), "_a_b_c");
        assert_eq!(portable("CON.gnt"), "_CON.gnt");
        assert_eq!(portable("com¹"), "_com¹");
        assert_eq!(portable(".."), "_");
        assert_eq!(portable("张三 1.gnt"), "张三 1.gnt");
        assert_eq!(ascii_slug("T-shirt/top"), "T-shirt_top");
    }

    #[test]
    fn names_that_differ_only_in_case_are_told_apart() {
        let mut names = UniqueNames::default();
        assert_eq!(["a", "a-2", "A", "a"].map(|name| names.claim(name)), ["a", "a-2", "A-3", "a-4"]);
    }
}
