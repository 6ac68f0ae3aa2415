//! An NTAG213 and the contactless PC/SC reader that it lies on.

use super::{CardDevice, Chip, SharedBench};

const ATR: &[u8] = b"\x3B\x8F\x80\x01\x80\x4F\x0C\xA0\x00\x00\x03\x06\x03\x00\x03\x00\x00\x00\x00\x68";
const OK: [u8; 2] = [0x90, 0x00];
const FAILED: [u8; 2] = [0x63, 0x00];
const CFG0: usize = 0x29;
const PWD: usize = 0x2B;

#[derive(Clone, Debug, PartialEq)]
pub struct Ntag {
    pub pages: [[u8; 4]; 0x2D],
}

impl Chip for Ntag {
    fn blank(serial: u64) -> Self {
        let [.., a, b, c, d, e, f] = serial.to_be_bytes();
        let mut pages = [[0; 4]; 0x2D];
        pages[..6].copy_from_slice(&[
            [0x04, a, b, 0x88 ^ 0x04 ^ a ^ b],
            [c, d, e, f],
            [c ^ d ^ e ^ f, 0x48, 0, 0],
            [0xE1, 0x10, 0x12, 0x00],
            [0x01, 0x03, 0xA0, 0x0C],
            [0x34, 0x03, 0x00, 0xFE],
        ]);
        pages[0x28..=PWD].copy_from_slice(&[[0, 0, 0, 0xBD], [0x04, 0, 0, 0xFF], [0, 0x05, 0, 0], [0xFF; 4]]);
        Self { pages }
    }

    fn tid(&self) -> String {
        hex::encode_upper(self.uid())
    }

    fn identifier(&self) -> Vec<u8> {
        match self.pages[4..].as_flattened() {
            [0xFD, length, rest @ ..] => rest[..usize::from(*length)].to_vec(),
            _ => Vec::new(),
        }
    }

    fn guarded_by(&self) -> Option<[u8; 4]> {
        (self.pages[CFG0][3] <= 4).then_some(self.pages[PWD])
    }

    fn personalised(mut self, identifier: &[u8; 12], password: Option<[u8; 4]>) -> Self {
        self.pages[4..8].as_flattened_mut().copy_from_slice(&[&[0xFD, 12], &identifier[..], &[0xFE, 0]].concat());
        if let Some(password) = password {
            (self.pages[PWD], self.pages[CFG0][3]) = (password, 4);
        }
        self
    }
}

impl Ntag {
    fn uid(&self) -> Vec<u8> {
        [&self.pages[0][..3], &self.pages[1]].concat()
    }
}

/// How a reader passes a tag's own commands.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Acr122,
    TransparentSession,
}

/// Talks to the first tag on its bench, as anticollision leaves one tag selected.
pub struct NfcReader {
    bench: SharedBench<Ntag>,
    dialect: Dialect,
    /// The arrival that was selected at the last reset. A refusal or a removal ends that.
    selected: Option<u32>,
    authenticated: bool,
}

impl NfcReader {
    pub fn new(bench: SharedBench<Ntag>, dialect: Dialect) -> Self {
        Self { bench, dialect, selected: None, authenticated: false }
    }

    /// One of the tag's own commands. None for a refusal or silence.
    fn command(&mut self, command: &[u8]) -> Option<Vec<u8>> {
        let mut bench = self.bench.lock();
        let selected = self.selected.take().filter(|selected| bench.arrival() == Some(*selected))?;
        let pages = bench.present()[0].pages;
        let answer = match *command {
            [0x60] => vec![0x00, 0x04, 0x04, 0x02, 0x01, 0x00, 0x0F, 0x03],
            [0x1B, a, b, c, d] if [a, b, c, d] == pages[PWD] => {
                self.authenticated = true;
                pages[PWD + 1][..2].to_vec()
            }
            [0x30, first] if usize::from(first) < pages.len() => {
                let numbers = (0..4).map(|n| (usize::from(first) + n) % pages.len());
                numbers.flat_map(|page| if page >= PWD { [0; 4] } else { pages[page] }).collect()
            }
            [0xA2, page @ 4..0x2D, a, b, c, d] if self.authenticated || page < pages[CFG0][3] => {
                bench.write(0, |tag| tag.pages[usize::from(page)] = [a, b, c, d]).then(Vec::new)?
            }
            _ => return None,
        };
        self.selected = Some(selected);
        Some(answer)
    }
}

impl CardDevice for NfcReader {
    fn arrival(&self) -> Option<u32> {
        self.bench.lock().arrival()
    }

    fn atr(&self) -> Vec<u8> {
        ATR.to_vec()
    }

    fn reset(&mut self) {
        (self.selected, self.authenticated) = (self.arrival(), false);
    }

    fn transmit(&mut self, apdu: &[u8]) -> Vec<u8> {
        let data = match (self.dialect, apdu) {
            (_, [0xFF, 0xCA, 0, 0, _]) => {
                self.bench.lock().present().first().map(Ntag::uid).filter(|_| self.selected.is_some())
            }
            (_, [0xFF, 0xB0, 0, page, count @ 1..=16]) => {
                self.command(&[0x30, *page]).map(|data| data[..usize::from(*count)].to_vec())
            }
            (_, [0xFF, 0xD6, 0, page, 4, data @ ..]) => self.command(&[&[0xA2, *page], data].concat()),
            (Dialect::Acr122, [0xFF, 0, 0x48, 0, 0]) => return b"ACR122U201".to_vec(),
            (Dialect::Acr122, [0xFF, 0, 0, 0, _, 0xD4, 0x42, command @ ..]) => Some(
                self.command(command)
                    .map_or(vec![0xD5, 0x43, 0x01], |answer| [vec![0xD5, 0x43, 0x00], answer].concat()),
            ),
            (Dialect::TransparentSession, [0xFF, 0xC2, 0, 0 | 2, ..]) => Some(vec![0xC0, 3, 0, 0x90, 0]),
            (Dialect::TransparentSession, [0xFF, 0xC2, 0, 1, _, 0x95, length, rest @ ..]) => {
                Some(match rest.get(..usize::from(*length)).and_then(|command| self.command(command)) {
                    Some(answer) => {
                        [vec![0xC0, 3, 0, 0x90, 0, 0x92, 1, 0, 0x96, 2, 0, 0, 0x97, answer.len() as u8], answer]
                            .concat()
                    }
                    None => vec![0xC0, 3, 1, 0x64, 0x01],
                })
            }
            _ => return vec![0x6A, 0x81],
        };
        data.map_or(FAILED.to_vec(), |data| [&data[..], &OK].concat())
    }
}
