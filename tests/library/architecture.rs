//! Imports run one way between the layers, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A layer may import only those before it.
const LAYERS: [&str; 11] =
    ["model", "system", "source", "format", "dataset", "demo", "check", "similar", "export", "cli", "gui"];

/// A path such as `crate::format::gnt`, without `crate`.
type ModulePath = Vec<String>;

/// What one source file imports.
#[derive(Default)]
struct Imports {
    /// Every path that it names.
    used: Vec<ModulePath>,
    /// The paths that it only passes on with `pub use`.
    exported: Vec<ModulePath>,
}

struct SourceTree(BTreeMap<ModulePath, Imports>);

impl SourceTree {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&root).min_depth(2) {
            let path = entry.unwrap().into_path();
            if path.is_dir() || path.ends_with("tests.rs") {
                continue;
            }
            let names = path.strip_prefix(&root).unwrap().with_extension("");
            let module: ModulePath = names
                .iter()
                .map(|name| name.to_str().unwrap().to_owned())
                .filter(|name| name != "mod")
                .collect();
            let imports = imports_in(&std::fs::read_to_string(&path).unwrap(), &module);
            files.insert(module, imports);
        }
        assert!(files.len() > 200, "only {} source files were found", files.len());
        Self(files)
    }

    /// The file that defines what `path` names, through any re-exports.
    fn defining_file(&self, path: &[String]) -> Option<&ModulePath> {
        let (module, imports) =
            (1..=path.len()).rev().find_map(|length| self.0.get_key_value(&path[..length]))?;
        let item = path.get(module.len());
        match imports.exported.iter().find(|exported| exported.last() == item) {
            // A macro is exported by its own file, under the very same path.
            Some(exported) if exported != path => self.defining_file(exported),
            _ => Some(module),
        }
    }

    fn files_imported_by<'a>(&'a self, file: &'a ModulePath) -> BTreeSet<&'a ModulePath> {
        let used = self.0[file].used.iter().filter_map(|path| self.defining_file(path));
        used.filter(|other| *other != file).collect()
    }
}

fn imports_in(source: &str, module: &[String]) -> Imports {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines: Vec<&str> = code.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let mut imports = Imports::default();
    let mut lines = lines.into_iter();
    while let Some(line) = lines.next() {
        let (before, tree) = line.split_once("use ").unwrap_or(("no import", ""));
        if !matches!(before, "" | "pub " | "pub(crate) " | "pub(super) ") {
            imports.used.extend(paths_in_code(line).iter().map(|path| absolute(path, module)));
            continue;
        }
        let mut tree = tree.to_owned();
        while !tree.ends_with(';') {
            tree += lines.next().unwrap();
        }
        let list = if before.is_empty() { &mut imports.used } else { &mut imports.exported };
        list.extend(expand(tree.trim_end_matches(';')).iter().map(|path| absolute(path, module)));
    }
    imports
}

/// Paths that are spelled out in the code, such as `crate::demo::prepare`.
fn paths_in_code(line: &str) -> Vec<&str> {
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    words.filter(|word| word.starts_with("crate::") || word.starts_with("super::")).collect()
}

/// `a::{b, c::{self, d}}` as `a::b`, `a::c::self` and `a::c::d`.
fn expand(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = vec![String::new()];
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).split(" as ").next().unwrap().trim();
        let path = format!("{}{name}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !name.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// A path into another crate ends up under `module`, where it names no file.
fn absolute(path: &str, module: &[String]) -> ModulePath {
    let mut absolute = module.to_vec();
    for name in path.split("::") {
        match name {
            "crate" => absolute.clear(),
            "super" => _ = absolute.pop(),
            "self" => {}
            _ => absolute.push(name.to_owned()),
        }
    }
    absolute
}

#[test]
fn imports_run_one_way() {
    let tree = SourceTree::read();
    let layer = |path: &ModulePath| LAYERS.iter().position(|layer| *layer == path[0]);
    for (file, imports) in &tree.0 {
        assert!(layer(file).is_some(), "{file:?} is in no layer");
        for path in &imports.used {
            let is_below = layer(path).is_some() && layer(path) <= layer(file);
            let is_window_on_cli = file[0] == "gui" && path[0] == "cli";
            assert!(is_below && !is_window_on_cli, "{} imports {}", file.join("::"), path.join("::"));
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let tree = SourceTree::read();
    let mut imports: BTreeMap<_, _> =
        tree.0.keys().map(|file| (file, tree.files_imported_by(file))).collect();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 1000, "the imports were not found");
    // A file that imports none of those left, or that none of them imports, is in no circle.
    loop {
        let left: BTreeSet<_> = imports.keys().copied().collect();
        let imported: BTreeSet<_> = imports.values().flatten().copied().collect();
        imports.retain(|file, others| imported.contains(file) && !others.is_disjoint(&left));
        if imports.len() == left.len() {
            break;
        }
    }
    let in_circles: Vec<_> = imports.keys().map(|file| file.join("::")).collect();
    assert!(in_circles.is_empty(), "{in_circles:#?}");
}
