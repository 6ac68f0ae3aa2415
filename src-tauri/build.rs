//! Builds the pages that the window embeds, so that a plain `cargo build` gives a working program.

use std::{fs, process::Command};

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).status().expect("building the window needs Node.js and npm");
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}

fn main() {
    for input in ["ui/src", "ui/index.html", "locales", "package-lock.json", "vite.config.ts", "src-tauri/capabilities"]
    {
        println!("cargo:rerun-if-changed={input}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("./src-tauri/capabilities/**/*");
    tauri_build::try_build(attributes).expect("tauri-build failed");
}
