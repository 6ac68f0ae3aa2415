//! The UI's types are generated from Rust. `IVCE_WRITE_TYPES=1 cargo test --workspace --test types` rewrites them.

use std::collections::BTreeMap;

use station::usecases::backups;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let (name, declaration) = (T::ident(&self.0), T::decl(&self.0));
        match self.1.insert(name.clone(), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types are named {name}"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_windows_types_match_the_rust_ones() {
    let mut found = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    found.visit::<station::command::Command>();
    found.visit::<station::command::Answers>();
    found.visit::<training::Control>();
    found.visit::<training::Scene>();
    found.visit::<backups::restoring::Authority>();
    found.visit::<backups::restoring::Restored>();
    found.visit::<backups::shelf::Shelf>();
    found.visit::<station::usecases::rehearsal::Rehearsal>();
    found.visit::<domain::Field>();
    found.visit::<progress::Progress>();
    let declarations: String = found.1.values().map(|declaration| format!("export {declaration}\n")).collect();
    let expected = format!("// Generated from Rust by crates/training/tests/types.rs. Do not edit.\n{declarations}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/types.ts");
    if std::env::var_os("IVCE_WRITE_TYPES").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == expected, "ui/src/types.ts is stale; see the top of this file");
}
