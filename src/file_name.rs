//! Text from files, made safe to use as a file name on every system.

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
pub struct UniqueNames(rustc_hash::FxHashMap<String, usize>);

impl UniqueNames {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name.to_lowercase()) {
            let uses = self.0.entry(wanted.to_lowercase()).or_default();
            *uses += 1;
            name = format!("{wanted}-{uses}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
