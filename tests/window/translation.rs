use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The template of each `msg!`, `t!` and `refuse!` in a source file, outside its tests.
fn templates(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut templates = Vec::new();
    for call in ["msg!(", "t!(", "refuse!("] {
        for (position, _) in code.match_indices(call) {
            // `format!(` ends in `t!(` too.
            let is_longer_name = code[..position].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if !is_longer_name
                && let Some(literal) = code[position + call.len()..].trim_start().strip_prefix('"')
                && let Some((template, _)) = literal.split_once('"')
            {
                templates.push(template.to_owned());
            }
        }
    }
    templates
}

fn places(template: &str) -> BTreeSet<char> {
    template.split('{').skip(1).filter_map(|rest| rest.chars().next()).collect()
}

#[test]
fn every_sentence_has_a_translation_with_the_same_places() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        walkdir::WalkDir::new(root.join("src")).into_iter().map(|entry| entry.unwrap().path().to_owned());
    let sources: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|suffix| suffix == "rs"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    assert!(sources.len() > 100, "only {} source files were found", sources.len());
    let has_words = |template: &String| template.contains(|c: char| c.is_ascii_alphabetic());
    let used: BTreeSet<_> = sources.iter().flat_map(|source| templates(source)).filter(has_words).collect();

    let table = std::fs::read_to_string(root.join("assets/zh-CN.tsv")).unwrap();
    let table: BTreeMap<_, _> = table.lines().map(|line| line.split_once('\t').unwrap()).collect();
    let missing: Vec<_> = used.iter().filter(|template| !table.contains_key(template.as_str())).collect();
    let unused: Vec<_> = table.keys().filter(|template| !used.contains(**template)).collect();
    assert!(missing.is_empty() && unused.is_empty(), "missing: {missing:#?}\nunused: {unused:#?}");
    for (english, chinese) in table {
        assert_eq!(places(english), places(chinese), "{english}");
    }
}
