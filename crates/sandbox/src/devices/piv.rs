//! The least of a PIV card that OpenSC accepts: one key, one PIN and its retry counter.

use std::{sync::Arc, time::Duration};

use openssl::rsa::Padding;
use parking_lot::Mutex;

use super::CardDevice;
use crate::certificates::Credential;

const AID: &[u8] = b"\xA0\x00\x00\x03\x08\x00\x00\x10\x00\x01\x00";
const TRIES: u8 = 3;

/// What the card itself has counted. It outlives removals.
#[derive(Debug, Default)]
pub struct PivCounters {
    /// Wrong PINs since the last right one.
    pub failures: u8,
    pub pins_offered: u32,
    pub signatures: u32,
    /// Those of them with PSS padding, which only a TLS handshake asks for.
    pub handshakes: u32,
}

#[derive(Clone)]
pub struct PivCard {
    credential: Credential,
    pin: String,
    /// Keeps the key in slot 9C, which wants the PIN before each signature, and not in 9A.
    pub pin_each_time: bool,
    /// How long a signature takes.
    pub delay: Duration,
    pub counters: Arc<Mutex<PivCounters>>,
    verified: bool,
    chained: Vec<u8>,
    unsent: Vec<u8>,
}

fn tlv(tag: &[u8], value: &[u8]) -> Vec<u8> {
    let [high, low] = (value.len() as u16).to_be_bytes();
    let length: &[u8] = match value.len() {
        0..0x80 => &[low],
        0x80..0x100 => &[0x81, low],
        _ => &[0x82, high, low],
    };
    [tag, length, value].concat()
}

impl PivCard {
    pub fn new(credential: Credential, pin: &str) -> Self {
        Self {
            credential,
            pin: pin.to_owned(),
            pin_each_time: false,
            delay: Duration::ZERO,
            counters: Arc::default(),
            verified: false,
            chained: Vec::new(),
            unsent: Vec::new(),
        }
    }

    fn execute(&mut self, instruction: u8, p2: u8, data: &[u8]) -> Result<Vec<u8>, u16> {
        let (key, object) = if self.pin_each_time { (0x9C, 0x0A) } else { (0x9A, 0x05) };
        match (instruction, data) {
            (0xA4, [_, ..]) if AID.starts_with(data) => {
                Ok(tlv(&[0x61], &[tlv(&[0x4F], &AID[5..]), tlv(&[0x79], &tlv(&[0x4F], &AID[..5]))].concat()))
            }
            (0xCB, [0x5C, 0x01, 0x7E]) => {
                Ok(tlv(&[0x7E], &[tlv(&[0x4F], AID), tlv(&[0x5F, 0x2F], &[0x40, 0x00])].concat()))
            }
            (0xCB, [0x5C, 0x03, 0x5F, 0xC1, wanted]) if *wanted == object => {
                let certificate = self.credential.certificate.to_der().map_err(|_| 0x6F00_u16)?;
                Ok(tlv(&[0x53], &[&tlv(&[0x70], &certificate)[..], &[0x71, 0x01, 0x00, 0xFE, 0x00]].concat()))
            }
            (0xA4 | 0xCB, _) => Err(0x6A82),
            (0x20, _) => self.verify(data),
            (0x87, _) if !self.verified => Err(0x6982),
            (0x87, _) if p2 == key => self.sign(data.last_chunk::<256>().ok_or(0x6A80_u16)?),
            _ => Err(0x6D00),
        }
    }

    /// With no PIN it reports its state, and spends nothing.
    fn verify(&mut self, padded: &[u8]) -> Result<Vec<u8>, u16> {
        let mut counters = self.counters.lock();
        if counters.failures >= TRIES {
            return Err(0x6983);
        }
        if !padded.is_empty() {
            self.verified = padded.iter().copied().take_while(|byte| *byte != 0xFF).eq(self.pin.bytes());
            counters.pins_offered += 1;
            counters.failures = if self.verified { 0 } else { counters.failures + 1 };
        }
        if self.verified { Ok(Vec::new()) } else { Err(0x63C0 | u16::from(TRIES - counters.failures)) }
    }

    fn sign(&mut self, block: &[u8]) -> Result<Vec<u8>, u16> {
        std::thread::sleep(self.delay);
        let mut signature = [0; 256];
        let rsa = self.credential.key.rsa();
        rsa.and_then(|rsa| rsa.private_encrypt(block, &mut signature, Padding::NONE)).map_err(|_| 0x6A80_u16)?;
        let mut counters = self.counters.lock();
        counters.signatures += 1;
        counters.handshakes += u32::from(!block.starts_with(&[0x00, 0x01, 0xFF, 0xFF]));
        self.verified = !self.pin_each_time;
        Ok(tlv(&[0x7C], &tlv(&[0x82], &signature)))
    }
}

impl CardDevice for PivCard {
    fn arrival(&self) -> Option<u32> {
        Some(0)
    }

    fn atr(&self) -> Vec<u8> {
        vec![0x3B, 0x80, 0x80, 0x01, 0x01]
    }

    fn reset(&mut self) {
        self.verified = false;
    }

    fn transmit(&mut self, apdu: &[u8]) -> Vec<u8> {
        let [class, instruction, _, p2, body @ ..] = apdu else { return vec![0x67, 0x00] };
        let (data, expected) = match body {
            [length, rest @ ..] if !rest.is_empty() => rest.split_at(rest.len().min(usize::from(*length))),
            _ => (&[][..], body),
        };
        if *instruction != 0xC0 {
            self.chained.extend(data);
            if class & 0x10 != 0 {
                return vec![0x90, 0x00];
            }
            let data = std::mem::take(&mut self.chained);
            match self.execute(*instruction, *p2, &data) {
                Ok(answer) => self.unsent = answer,
                Err(status) => return status.to_be_bytes().to_vec(),
            }
        }
        let limit = expected.first().filter(|length| **length > 0).map_or(256, |length| usize::from(*length));
        let mut reply: Vec<_> = self.unsent.drain(..limit.min(self.unsent.len())).collect();
        reply.extend(if self.unsent.is_empty() { [0x90, 0x00] } else { [0x61, self.unsent.len().min(256) as u8] });
        reply
    }
}
