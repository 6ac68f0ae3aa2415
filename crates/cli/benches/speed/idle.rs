//! What the window costs while nothing happens.

use std::{path::Path, process::Command, thread, time::Duration};

use sandbox::devices::{Bench, Dialect, M100, NfcReader, PivCard, Pty, Slot, Transmitter};

use crate::{Row, Running, ivce, output, sending::credential, window::watch};

/// Xvfb does not tell a first process that it is ready, so `timeout` takes that place.
pub const ISOLATED: &[&str] =
    &["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc", "timeout", "300"];

/// In namespaces of its own, with a real pcscd that has a contactless reader and a card.
pub fn idle(folder: &Path) -> Vec<Row> {
    let readers = "FRIENDLYNAME Virtual\nDEVICENAME /dev/null:40000\nLIBPATH /usr/lib/pcsc/drivers/serial/libifdvpcd.so\nCHANNELID 40000\n";
    std::fs::write(folder.join("readers"), readers).unwrap();
    output(folder, "/sbin/ip", "link set lo up");
    output(folder, "mount", "-t tmpfs none /run");
    output(folder, "mkdir", "/run/pcscd");
    let _pcscd = Running(
        Command::new("/usr/sbin/pcscd").args(["--foreground", "--config"]).arg(folder.join("readers")).spawn().unwrap(),
    );
    thread::sleep(Duration::from_secs(1));
    let _reader = Slot::insert(40_000, NfcReader::new(Bench::shared(), Dialect::Acr122));
    let _card = Slot::insert(40_001, PivCard::new(credential(), "123456"));
    thread::sleep(Duration::from_secs(2));
    let module = format!("/usr/lib/{}-linux-gnu/opensc-pkcs11.so", std::env::consts::ARCH);
    for line in ["environment treinamento", &format!("certificate use --module {module}")] {
        ivce(folder, &format!("--data data {line}"));
    }
    let serial = Pty::serve(M100::new(Bench::shared(), Transmitter::default(), false)).unwrap();
    let row = |(name, programmer)| {
        ivce(folder, &format!("--data data programmer use {programmer}"));
        let share = watch(folder, "ivce-console", "data", 20)[2];
        Row::at_most(&format!("Idle on Instalar, with a card and {name}"), 100.0 * share, 1.0, "% of a core", 1.0)
    };
    [("a PC/SC reader", "pcsc".to_owned()), ("a UHF module", format!("m100:{}", serial.path.display()))].map(row).into()
}
