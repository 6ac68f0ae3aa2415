//! What the window costs while nothing happens.

use std::path::Path;

use sandbox::devices::{Bench, Dialect, M100, NfcReader, PivCard, Pty, Slot, Transmitter};

use crate::{Row, ivce, rig, sending::credential, window::watch};

/// With a real pcscd that has a contactless reader and a card.
pub fn idle(folder: &Path) -> Vec<Row> {
    let _pcscd = rig::pcscd(folder);
    let _reader = Slot::insert(rig::TAG_SLOT, NfcReader::new(Bench::shared(), Dialect::Acr122));
    ivce(folder, "--data data environment treinamento");
    let _card = rig::use_card(folder, PivCard::new(credential(), rig::PIN));
    let serial = Pty::serve(M100::new(Bench::shared(), Transmitter::default(), false)).unwrap();
    let row = |(name, programmer)| {
        ivce(folder, &format!("--data data programmer use {programmer}"));
        let share = watch(folder, "ivce-console", "data", 20)[2];
        Row::at_most(&format!("Idle on Instalar, with a card and {name}"), 100.0 * share, 1.0, "% of a core", 1.0)
    };
    [("a PC/SC reader", "pcsc".to_owned()), ("a UHF module", format!("m100:{}", serial.path.display()))].map(row).into()
}
