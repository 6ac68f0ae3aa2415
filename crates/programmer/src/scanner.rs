//! A 2D barcode scanner on a serial port. It is only listened to, so any make will do.

use std::time::Duration;

use domain::{Code, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BytePort, choice, serial_port::Serial};

/// Scanners mark the end of a code in different ways, or not at all, and a code can hold any byte. Silence ends it.
const SILENCE: Duration = Duration::from_millis(150);
/// No QR code holds more than 2,953 bytes.
const MAX_BYTES: usize = 8 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ScannerChoice {
    pub port: String,
    pub baud: u32,
    /// The port's USB identity, by which it is found again under another name.
    pub usb: Option<String>,
}

pub struct Scanner(Serial);

impl ScannerChoice {
    /// Notes the USB identity of the port that it names now.
    #[must_use]
    pub fn remembered(self) -> Self {
        Self { usb: choice::usb_identity(&self.port), ..self }
    }

    /// What it sent while nobody listened is thrown away.
    pub fn open(&self) -> Result<Scanner> {
        let serial = Serial::open(&choice::present_name(&self.port, self.usb.as_deref())?, self.baud);
        let serial = serial.map_err(|problem| match problem.code {
            Code::PortAbsent => Code::ScannerAbsent.because(problem),
            _ => problem,
        })?;
        serial.discard_input().map(|()| Scanner(serial)).map_err(|problem| Code::ScannerAbsent.because(problem))
    }
}

impl Scanner {
    /// The bytes of the next scan, if one begins within `patience`.
    pub fn listen(&mut self, patience: Duration) -> Result<Option<Vec<u8>>> {
        let mut sent = Vec::new();
        let mut wait = patience;
        while self.0.receive(&mut sent, wait).map_err(|problem| Code::ScannerAbsent.because(problem))? {
            if sent.len() > MAX_BYTES {
                return Err(Code::ScanGarbled.into());
            }
            wait = SILENCE;
        }
        Ok((!sent.is_empty()).then_some(sent))
    }
}
