//! Imports run one way: down the layers, and never in a circle of files.
//!
//! A name that is imported through a re-export counts as coming from the file that defines it.
//! Tests may import what they like.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each module imports only from those after it, and from `base`.
const LAYERS: &[&str] = &[
    "cli", "request", "format", "sequence", "tour", "count", "method", "problem", "board", "graph",
    "series", "arith",
];

/// The same inside `method::dense`.
const DENSE: &[&str] = &[
    "halves",
    "points",
    "sample",
    "passes",
    "checkpoint",
    "facts",
    "stage",
    "store",
    "gauge",
    "arrangement",
    "cost",
    "partition",
    "setup",
    "schedule",
    "tuning",
    "kernel",
    "state",
];

/// These check each other, so none imports from another. They share the files beside them.
const METHODS: &[&str] =
    &["backtrack", "bitmask", "dense", "matrix", "particles", "sparse", "worm"];

/// The names on the way from the crate's root to a module or an item.
type ItemPath = Vec<String>;

#[derive(Default)]
struct SourceFile {
    /// The paths that its code uses.
    used: Vec<ItemPath>,
    /// The path behind each name that it imports or re-exports.
    named: BTreeMap<String, ItemPath>,
}

/// The paths in a tree such as `a::{b, c::d as e}`, each with the name that it binds.
fn leaves(tree: &str) -> Vec<(ItemPath, String)> {
    // The path that leads to each brace that is still open.
    let mut prefixes = vec![ItemPath::new()];
    let mut found = Vec::new();
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_end_matches(['{', '}', ',']).trim();
        let (text, alias) = match text.split_once(" as ") {
            Some((text, alias)) => (text, Some(alias)),
            None => (text, None),
        };
        let mut path = prefixes.last().unwrap().clone();
        path.extend(text.split("::").filter(|name| !["", "self"].contains(name)).map(String::from));
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if let Some(last) = path.last().filter(|_| !text.is_empty()) {
            let name = alias.unwrap_or(last).to_owned();
            found.push((path, name));
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    found
}

fn parse(source: &str) -> SourceFile {
    let before_tests = source.lines().take_while(|line| !line.ends_with("mod tests {"));
    let mut lines = before_tests.map(str::trim).filter(|line| !line.starts_with("//"));
    let mut file = SourceFile::default();
    while let Some(line) = lines.next() {
        match line.split_once("use ") {
            Some((visibility @ ("" | "pub " | "pub(crate) " | "pub(super) "), tree))
                if tree.split(' ').next().unwrap().contains("::") =>
            {
                let mut tree = tree.to_owned();
                while !tree.ends_with(';') {
                    tree += lines.next().unwrap();
                }
                for (path, name) in leaves(tree.trim_end_matches(';')) {
                    if visibility.is_empty() {
                        file.used.push(path.clone());
                    }
                    file.named.insert(name, path);
                }
            }
            _ => {
                let words = line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
                let paths = words.filter(|word| word.contains("::"));
                file.used.extend(paths.map(|path| path.split("::").map(String::from).collect()));
            }
        }
    }
    file
}

fn read(folder: &Path, module: &ItemPath, files: &mut BTreeMap<ItemPath, SourceFile>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["tests", "arbitrary", "main"].contains(&name) {
            continue;
        }
        let mut inner = module.clone();
        if !["mod", "lib"].contains(&name) {
            inner.push(name.to_owned());
        }
        if path.is_dir() {
            read(&path, &inner, files);
        } else {
            files.insert(inner, parse(&std::fs::read_to_string(&path).unwrap()));
        }
    }
}

/// The file that defines what `path` names in the file `at`, unless another crate does. An unknown
/// name belongs to another crate if it is the `first` of its path, and else to the file reached.
fn resolve(
    files: &BTreeMap<ItemPath, SourceFile>,
    at: &[String],
    path: &[String],
    first: bool,
) -> Option<ItemPath> {
    let Some((name, rest)) = path.split_first() else { return Some(at.to_vec()) };
    let child = [at, std::slice::from_ref(name)].concat();
    match name.as_str() {
        "crate" => resolve(files, &[], rest, false),
        "super" => resolve(files, &at[..at.len() - 1], rest, false),
        _ if files.contains_key(&child) => resolve(files, &child, rest, false),
        _ => match files[at].named.get(name).filter(|target| target.len() > 1) {
            Some(target) => resolve(files, at, &[target, rest].concat(), true),
            None => (!first).then(|| at.to_vec()),
        },
    }
}

/// The files that each file imports from.
fn imports() -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
    let mut files = BTreeMap::new();
    read(Path::new("src"), &ItemPath::new(), &mut files);
    let mut imports = BTreeMap::new();
    for (at, file) in &files {
        let targets = file.used.iter().filter_map(|path| resolve(&files, at, path, true));
        imports.insert(at.clone(), targets.filter(|target| target != at).collect());
    }
    imports
}

#[track_caller]
fn assert_no_import(
    imports: &BTreeMap<ItemPath, BTreeSet<ItemPath>>,
    is_wrong: impl Fn(&ItemPath, &ItemPath) -> bool,
) {
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 500, "the imports were not found");
    let mut wrong = Vec::new();
    for (from, targets) in imports {
        for to in targets.iter().filter(|to| is_wrong(from, to)) {
            wrong.push(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn climbs(from: &ItemPath, to: &ItemPath) -> bool {
    let depth = |layers: &[&str], name: &str| {
        layers.iter().position(|&layer| layer == name).unwrap_or(layers.len())
    };
    let from = Vec::from_iter(from.iter().map(String::as_str));
    let to = Vec::from_iter(to.iter().map(String::as_str));
    match (&from[..], &to[..]) {
        ([x, ..], [y, ..]) if x != y => depth(LAYERS, x) >= depth(LAYERS, y),
        (["method", "dense", x, ..], ["method", "dense", y, ..]) => {
            depth(DENSE, x) > depth(DENSE, y)
        }
        // The table of what each method answers lies above them all.
        (["method", "abilities"], _) => false,
        (["method", x, ..], ["method", y, ..]) => x != y && METHODS.contains(y),
        _ => false,
    }
}

#[test]
fn imports_run_down_the_layers() {
    assert_no_import(&imports(), climbs);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let reachable = |start: &ItemPath| {
        let mut seen = BTreeSet::new();
        let mut stack = Vec::from_iter(&imports[start]);
        while let Some(file) = stack.pop() {
            if seen.insert(file) {
                stack.extend(&imports[file]);
            }
        }
        seen
    };
    let reached = BTreeMap::from_iter(imports.keys().map(|file| (file, reachable(file))));
    assert_no_import(&imports, |from, to| reached[to].contains(from));
}

#[test]
fn the_ends_of_lines_make_no_difference() {
    let source =
        "use a::{\n    b,\n    c::d as e,\n};\n#[cfg(test)]\nmod tests {\n    use f::g;\n}\n";
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let file = parse(&source);
        assert_eq!(file.used, [vec!["a", "b"], vec!["a", "c", "d"]]);
        assert!(file.named.keys().eq(["b", "e"]));
    }
}
