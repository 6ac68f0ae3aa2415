//! The crate's modules import one way: file by file, and room by room.
#![allow(clippy::unwrap_used)]

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use syn::{UseTree, visit::Visit};

/// Each may import only itself and those after it. Any other file at the top comes last.
const ROOMS: [&str; 6] = ["command", "station", "usecases", "integrations", "devices", "runtime"];

/// Every path that a file names, in an import or in its code.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add(&mut self, mut start: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add(start.clone(), tree)),
            UseTree::Path(path) => return self.add([start, vec![path.ident.to_string()]].concat(), &path.tree),
            UseTree::Name(name) => start.push(name.ident.to_string()),
            UseTree::Rename(name) => start.push(name.ident.to_string()),
            UseTree::Glob(_) => {}
        }
        self.0.push(start);
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    /// Only tests are written inline, and `pub(super)` imports nothing.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn read_modules(folder: &Path, parent: &str, modules: &mut BTreeMap<String, Paths>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = format!("{parent}{}", path.file_stem().unwrap().to_str().unwrap());
        if path.is_dir() {
            read_modules(&path, &format!("{name}::"), modules);
        } else if name != "lib" {
            let mut paths = Paths::default();
            paths.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            modules.insert(name, paths);
        }
    }
}

/// The files that each file imports.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = BTreeMap::new();
    read_modules(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")), "", &mut modules);
    let file_of = |importer: &str, path: &Vec<String>| {
        assert_ne!(path[0], "super", "{importer} must name its imports from the crate's root");
        let prefixes = (2..=path.len()).map(|end| path[1..end].join("::"));
        let file = prefixes.into_iter().find(|prefix| modules.contains_key(prefix));
        (path[0] == "crate").then(|| file.unwrap_or_else(|| panic!("{importer} reaches {path:?} through a re-export")))
    };
    let of = |(name, paths): (&String, &Paths)| {
        (name.clone(), paths.0.iter().filter_map(|path| file_of(name, path)).collect())
    };
    modules.iter().map(of).collect()
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let mut left = imports();
    assert!(left["command"].contains("usecases::install::bind"));
    while let Some(leaf) = left.keys().find(|name| left[*name].iter().all(|other| !left.contains_key(other))).cloned() {
        left.remove(&leaf);
    }
    assert_eq!(left.keys().collect::<Vec<_>>(), [""; 0], "these are in a ring, or import one");
}

#[test]
fn a_room_imports_only_those_below_it() {
    let depth = |name: &str| ROOMS.iter().position(|room| name.split("::").next() == Some(room)).unwrap_or(ROOMS.len());
    for (name, imported) in imports() {
        for other in imported {
            assert!(depth(&other) >= depth(&name), "{name} imports {other}");
        }
    }
}
