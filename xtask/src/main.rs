//! The project's chores. It needs no system library itself, so that it can install them.

mod package;
mod soak;
mod system;
mod wine;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use system::{BUILD, TESTS, WINDOW, install, run};

/// Other choices of packages give the libraries other features, and so build them again.
const PRODUCT: &str = "--locked --workspace --exclude xtask";
/// Clippy compiles our own crates as it lints them. `cargo clippy` would go through every library a second time.
const LINTED: [(&str, &str); 2] = [("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CARGO_BUILD_WARNINGS", "deny")];
/// The starts of the names of long tests that no real clock can fail.
const IN_VIRTUAL_TIME: [&str; 3] = ["no_damage_sends", "no_sequence_of_decisions", "no_fate_of_a_pouch"];

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Open the window in Treinamento or, with no display, run `ivce demo`
    Run,
    /// Run every linter and test
    Test {
        /// In their place, run the Windows release and its installer under Wine, in a Debian 13 root
        #[arg(long)]
        windows: bool,
    },
    /// Run the simulations at length, then kill the real program again and again
    Soak(soak::Options),
    /// Time release builds beside their peers. Exits with 1 if a target is missed
    Bench {
        /// --json, and the names of the groups to run [default: all]
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Make the .deb and the .rpm or, on Windows, the installer
    Package(package::Options),
}

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    match Task::parse() {
        Task::Run => try_out(),
        Task::Test { windows: false } => test(),
        Task::Test { windows: true } => wine::test(),
        Task::Bench { arguments } => bench(&arguments),
        Task::Package(options) => package::make(&options),
        Task::Soak(options) => soak::run(&options),
    }
}

fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| "target".into(), PathBuf::from)
}

/// Installs Python libraries that Debian lacks, once, into this part of the build folder. Gives its whole path.
fn install_from_pypi(folder: &str, libraries: &str) -> Result<String> {
    let folder = std::path::absolute(target_folder().join(folder))?;
    let (path, done) = (folder.display().to_string(), folder.join("installed"));
    if std::fs::read_to_string(&done).ok().as_deref() != Some(libraries) {
        run(&format!("/usr/bin/python3 -m pip install --quiet --upgrade {libraries}"), &[("PIP_TARGET", &path)])?;
        std::fs::write(done, libraries)?;
    }
    Ok(path)
}

fn try_out() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        install(&[BUILD])?;
        return run("cargo run --locked --package ivce -- demo", &[]);
    }
    install(&[BUILD, WINDOW])?;
    // A folder of its own keeps the trial apart from any real station on this machine.
    let data = std::path::absolute(target_folder().join("treinamento"))?;
    run("cargo run --locked --package ivce-console", &[("IVCE_DATA", &data.to_string_lossy())])
}

fn bench(arguments: &[String]) -> Result<()> {
    install(&[BUILD, WINDOW, TESTS, "file libxerial-sqlite-jdbc-java"])?;
    let peers = install_from_pypi("bench-peers", "cryptography numpy openpyxl pillow pypdfium2 reportlab zxing-cpp")?;
    run(&format!("cargo build --release {PRODUCT} --bins --example empty --bench speed"), &[])?;
    run(&format!("cargo bench {PRODUCT} --bench speed -- {}", arguments.join(" ")), &[("PYTHONPATH", &peers)])
}

fn side_by_side(first: impl FnOnce() -> Result<()> + Send, second: impl FnOnce() -> Result<()>) -> Result<()> {
    std::thread::scope(|threads| {
        let first = threads.spawn(first);
        let second = second();
        first.join().map_err(|_| anyhow!("a step could not be run"))?.and(second)
    })
}

fn test() -> Result<()> {
    install(&[BUILD, WINDOW])?;
    side_by_side(install_peers, build_and_lint)?;
    // Many tests wait for simulated devices, so more of them run at once than there are cores.
    let tests = format!("cargo test {PRODUCT} --no-fail-fast -- --test-threads 8");
    if !cfg!(target_os = "linux") {
        return lint_scripts().and_then(|()| run(&tests, &LINTED));
    }
    run("/usr/bin/flake8 --max-line-length 120 tests", &[])?;
    side_by_side(lint_scripts, || run(&format!("{tests} --skip {}", IN_VIRTUAL_TIME.join(" --skip ")), &LINTED))?;
    // The window's tests leave the cores idle half of the time, which these take.
    side_by_side(|| run(&format!("nice -n 19 {tests} {}", IN_VIRTUAL_TIME.join(" ")), &LINTED), test_window)
}

fn install_peers() -> Result<()> {
    install(&[TESTS])?;
    if cfg!(target_os = "linux") {
        install_from_pypi("tmp/pyhanko", "pyhanko")?;
    }
    Ok(())
}

/// Building the window also installs the npm packages.
fn build_and_lint() -> Result<()> {
    if run("cargo clippy --version", &[]).and(run("cargo fmt --version", &[])).is_err() {
        run("rustup component add clippy rustfmt", &[])?;
    }
    run("cargo fmt --all --check", &[])?;
    // Some systems cannot replace a program that is running.
    run("cargo clippy --quiet --locked --package xtask", &LINTED[1..])?;
    run(&format!("cargo build {PRODUCT} --all-targets"), &LINTED)
}

fn lint_scripts() -> Result<()> {
    run("npm run lint", &[])?;
    run("node --test tests/texts.test.js tests/errors.test.js", &[])
}

fn test_window() -> Result<()> {
    let files = std::fs::read_dir("tests/window")?.flatten().map(|file| file.path());
    let files = files.filter(|file| file.to_string_lossy().ends_with(".test.js"));
    let mut screen = system::command("xvfb-run --auto-servernum");
    // The shops' usual display, so that the screenshots show what they see.
    screen.arg("--server-args=-screen 0 1366x768x24");
    let node = ["node", "--test", "--test-concurrency=1", "--test-reporter=spec"];
    ensure!(screen.args(node).args(files).status()?.success(), "the window's tests failed");
    Ok(())
}
