//! The .deb, the .rpm and the Windows installer, made from the files in `packaging/`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use crate::system::{BUILD, WINDOW, install, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const WINDOWS_FROM_LINUX: &str = "x86_64-pc-windows-gnu";

#[derive(clap::Args)]
pub struct Options {
    /// On Linux, make the Windows installer. It needs Rust's x86_64-pc-windows-gnu target
    #[arg(long)]
    windows: bool,
    /// Pack a debug build, to try the packaging quickly
    #[arg(long)]
    debug: bool,
}

pub fn make(options: &Options) -> Result<()> {
    let target = std::path::absolute(crate::target_folder())?;
    let (out, cross) = (target.join("packages"), options.windows && !cfg!(windows));
    let (flag, profile) = if options.debug { ("", "debug") } else { ("--release", "release") };
    let build = format!("cargo build --locked --package ivce --package ivce-console {flag}");
    fs::create_dir_all(&out)?;
    if cross {
        install(&[BUILD, "gcc-mingw-w64-x86-64-win32 nasm nsis"])?;
        run(&format!("{build} --target {WINDOWS_FROM_LINUX}"), &[])?;
        installer(&target.join(WINDOWS_FROM_LINUX).join(profile), &out)?;
    } else {
        install(&[BUILD, WINDOW, "dpkg-dev rpm"])?;
        run(&build, &[])?;
        if cfg!(windows) { installer(&target.join(profile), &out) } else { linux(&target.join(profile), &out) }?;
    }
    println!("Packages are in {}", out.display());
    Ok(())
}

/// Runs a command whose arguments may hold spaces, and gives what it printed.
fn printed(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn installer(programs: &Path, out: &Path) -> Result<()> {
    let file = out.join(format!("ivce-console-{VERSION}-setup.exe"));
    let defines = [("PROGRAMS", programs), ("OUTPUT", &file), ("VERSION", Path::new(VERSION))];
    let defines = defines.map(|(name, value)| format!("-D{name}={}", value.display()));
    printed(Command::new("makensis").args(["-INPUTCHARSET", "UTF8"]).args(defines).arg("packaging/installer.nsi"))
        .map(drop)
}

fn linux(programs: &Path, out: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let tree = scratch.path().join("tree");
    let place = |path: &str| -> Result<PathBuf> {
        let path = tree.join(path);
        fs::create_dir_all(path.parent().context("no folder")?)?;
        Ok(path)
    };
    let copies = [
        (programs.join("ivce"), "usr/bin/ivce"),
        (programs.join("ivce-console"), "usr/bin/ivce-console"),
        ("packaging/ivce-console.desktop".into(), "usr/share/applications/ivce-console.desktop"),
        ("packaging/ivce-sender.service".into(), "usr/lib/systemd/user/ivce-sender.service"),
        ("packaging/70-ivce-console.rules".into(), "usr/lib/udev/rules.d/70-ivce-console.rules"),
        ("icons/icon.svg".into(), "usr/share/icons/hicolor/scalable/apps/ivce-console.svg"),
        ("icons/128x128.png".into(), "usr/share/icons/hicolor/128x128/apps/ivce-console.png"),
        ("LICENSE".into(), "usr/share/doc/ivce-console/copyright"),
    ];
    for (from, to) in copies {
        fs::copy(from, place(to)?)?;
    }
    let generated = [
        ("completions bash", "usr/share/bash-completion/completions/ivce"),
        ("completions zsh", "usr/share/zsh/vendor-completions/_ivce"),
        ("completions fish", "usr/share/fish/vendor_completions.d/ivce.fish"),
        ("manpage", "usr/share/man/man1/ivce.1"),
    ];
    for (arguments, to) in generated {
        fs::write(place(to)?, printed(Command::new(programs.join("ivce")).args(arguments.split(' ')))?)?;
    }

    let defines =
        [("tree", &*tree), ("_topdir", scratch.path()), ("_rpmdir", out), ("app_version", Path::new(VERSION))];
    let defines = defines.map(|(name, value)| format!("--define={name} {}", value.display()));
    printed(
        Command::new("rpmbuild")
            .args(["-bb", "--define=_build_id_links none"])
            .args(defines)
            .arg("packaging/ivce-console.spec"),
    )?;

    // dpkg-shlibdeps insists on this file, and reads nothing from it here.
    fs::create_dir(scratch.path().join("debian"))?;
    fs::write(scratch.path().join("debian/control"), "")?;
    let arguments = ["-O", "tree/usr/bin/ivce", "tree/usr/bin/ivce-console"];
    let libraries = printed(Command::new("dpkg-shlibdeps").args(arguments).current_dir(scratch.path()))?;
    let control = fs::read_to_string("packaging/control")?
        .replace("@VERSION@", VERSION)
        .replace("@ARCHITECTURE@", printed(Command::new("dpkg").arg("--print-architecture"))?.trim())
        .replace("@LIBRARIES@", libraries.trim().trim_start_matches("shlibs:Depends="));
    fs::write(place("DEBIAN/control")?, control)?;
    printed(Command::new("dpkg-deb").args(["--root-owner-group", "--build"]).args([&tree, out])).map(drop)
}
