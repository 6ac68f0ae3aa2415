//! MagicRF M100 modules (R200, YRM100, JRD-100), in both of their framings.

use std::time::Duration;

use domain::{Code, Problem, Result};

use super::{
    BENCH_POWER_CENTI_DBM, Fault, Filter, LAWFUL_POWER_CENTI_DBM, Place, Radio, checked_epc,
    line::{Line, Parsed, QUIET},
};
use crate::{BytePort, Password};

/// Start and end bytes. R200 boards use the second pair, and differ in nothing else.
pub(super) const FRAMINGS: [(u8, u8); 2] = [(0xBB, 0x7E), (0xAA, 0xDD)];
const MAX_PARAMETERS: usize = 256;
const PROBE_LIMIT: Duration = Duration::from_millis(250);
const COMMAND_LIMIT: Duration = Duration::from_secs(2);
const INVENTORY_ROUNDS: usize = 2;
/// Far more tags than a bench can hold: past this the module is streaming.
const MAX_NOTIFICATIONS: usize = 64;

/// There is no code for Brazil. This one, 920.125 to 924.875 MHz, lies inside its upper band, and unlike a custom
/// channel list it can be read back.
const REGION: u8 = 0x01;

const INFORMATION: u8 = 0x03;
const SET_REGION: u8 = 0x07;
const GET_REGION: u8 = 0x08;
const SELECT: u8 = 0x0C;
const INVENTORY: u8 = 0x22;
const STOP_INVENTORY: u8 = 0x28;
const READ: u8 = 0x39;
const WRITE: u8 = 0x49;
const LOCK: u8 = 0x82;
const HOPPING: u8 = 0xAD;
const SET_POWER: u8 = 0xB6;
const GET_POWER: u8 = 0xB7;
const ERROR: u8 = 0xFF;
const NOTIFICATION: u8 = 0x02;
const NO_TAG: u8 = 0x15;

#[derive(Debug, PartialEq)]
pub(super) struct Frame {
    pub kind: u8,
    pub command: u8,
    pub parameters: Vec<u8>,
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

pub(super) fn encode((start, end): (u8, u8), command: u8, parameters: &[u8]) -> Vec<u8> {
    let covered = [&[0x00, command], &(parameters.len() as u16).to_be_bytes(), parameters].concat();
    [&[start], &covered[..], &[checksum(&covered), end]].concat()
}

pub(super) fn parse(bytes: &[u8]) -> Parsed<Frame> {
    let Some((_, end)) = FRAMINGS.iter().find(|(start, _)| bytes.first() == Some(start)) else { return Parsed::Noise };
    let [_, kind, command, high, low, rest @ ..] = bytes else { return Parsed::Partial };
    let length = usize::from(u16::from_be_bytes([*high, *low]));
    match rest.get(length..length + 2) {
        _ if *kind > NOTIFICATION || length > MAX_PARAMETERS => Parsed::Noise,
        None => Parsed::Partial,
        Some(tail) if tail == [checksum(&bytes[1..5 + length]), *end] => {
            Parsed::Frame(Frame { kind: *kind, command: *command, parameters: rest[..length].to_vec() }, length + 7)
        }
        Some(_) => Parsed::Noise,
    }
}

pub struct M100<P> {
    line: Line<P, Frame>,
    framing: (u8, u8),
    /// The power that it reported once it was set.
    power: Vec<u8>,
}

impl<P: BytePort> M100<P> {
    /// Finds the module's framing with a question that changes nothing.
    pub fn open(port: P) -> Result<Self> {
        let mut module = Self::speaking(port, FRAMINGS[0]);
        // Twice, because a sleeping module loses the byte that wakes it.
        for framing in FRAMINGS.repeat(2) {
            module.framing = framing;
            if module.exchange(INFORMATION, &[0x00], PROBE_LIMIT)?.is_some_and(|reply| reply.command == INFORMATION) {
                // An earlier program may have left it reading.
                module.exchange(STOP_INVENTORY, &[], PROBE_LIMIT)?;
                return Ok(module);
            }
        }
        Err(Code::ProgrammerSilent.into())
    }

    pub(super) fn speaking(port: P, framing: (u8, u8)) -> Self {
        Self { line: Line::new(port, parse), framing, power: Vec::new() }
    }

    fn send(&mut self, command: u8, parameters: &[u8]) -> Result<()> {
        self.line.drain()?;
        self.line.port.send(&encode(self.framing, command, parameters))
    }

    fn exchange(&mut self, command: u8, parameters: &[u8], limit: Duration) -> Result<Option<Frame>> {
        self.send(command, parameters)?;
        self.line.wait_for(limit, |frame| {
            let failed = frame.command == ERROR && frame.parameters.first() != Some(&NO_TAG);
            frame.kind == 0x01 && (frame.command == command || failed)
        })
    }

    pub(super) fn command(&mut self, command: u8, parameters: &[u8]) -> Result<Vec<u8>, Fault> {
        let reply = self.exchange(command, parameters, COMMAND_LIMIT)?.ok_or(Problem::from(Code::ProgrammerSilent))?;
        if reply.command == command {
            return Ok(reply.parameters);
        }
        Err(match reply.parameters.first().copied().unwrap_or_default() {
            // The low half of these is the tag's own error code.
            code @ 0xA0..=0xCF if code & 0x0F == 0x03 => Fault::Overrun,
            code @ 0xA0..=0xCF if code & 0x0F == 0x04 => Fault::Locked,
            0x09 | 0x10 | 0x13 | 0x16 | 0x20 | 0xA0..=0xCF => Fault::Silent,
            code => Code::CommandRefused.because(format!("command {command:02X}: error {code:02X}")).into(),
        })
    }

    /// It announces no reboot, and may come back in another country's band, so it is asked before every transmission.
    fn tune(&mut self) -> Result<()> {
        // The first question may only wake it.
        let region = self.exchange(GET_REGION, &[], PROBE_LIMIT)?.map(|reply| reply.parameters);
        if region.is_some_and(|region| region == [REGION]) && self.command(GET_POWER, &[])? == self.power {
            return Ok(());
        }
        self.command(SET_REGION, &[REGION])?;
        self.command(HOPPING, &[0xFF])?;
        self.command(SET_POWER, &BENCH_POWER_CENTI_DBM.to_be_bytes())?;
        let (region, power) = (self.command(GET_REGION, &[])?, self.command(GET_POWER, &[])?);
        match power[..] {
            [high, low] if region == [REGION] && u16::from_be_bytes([high, low]) <= LAWFUL_POWER_CENTI_DBM => {
                self.power = power
            }
            _ => return Err(Code::BandRefused.because(format!("region {region:02X?}, power {power:02X?}"))),
        }
        Ok(())
    }

    /// Sent before each command, because sleep erases it.
    pub(super) fn select(&mut self, filter: Filter) -> Result<(), Fault> {
        // Bits 4 to 2 are Gen2's select action: 0 singles out the tags that match, and 4 those that do not.
        let (selector, bit, mask) = match filter {
            Filter::Epc(epc) => (0x01, 32_u32, &epc[..epc.len().min(31)]),
            Filter::Tid(tid) => (0x02, 0, tid),
            Filter::NotTid(tid) => (0x02 | 4 << 2, 0, tid),
        };
        self.command(SELECT, &[&[selector], &bit.to_be_bytes()[..], &[mask.len() as u8 * 8, 0x00], mask].concat())
            .map(drop)
    }

    pub(super) fn round(&mut self) -> Result<Vec<Vec<u8>>> {
        self.send(INVENTORY, &[])?;
        let mut frame = Some(self.line.next(COMMAND_LIMIT)?.ok_or(Code::ProgrammerSilent)?);
        let mut epcs = Vec::new();
        // No frame ends a round that found tags.
        for _ in 0..MAX_NOTIFICATIONS {
            let Some(Frame { kind: NOTIFICATION, parameters, .. }) = frame else { break };
            epcs.extend(parameters.get(1..).and_then(checked_epc));
            frame = self.line.next(QUIET)?;
        }
        Ok(epcs)
    }

    pub(super) fn read_selected(&mut self, place: Place, words: u8) -> Result<Vec<u8>, Fault> {
        let reply = self.command(READ, &address(place, words))?;
        // The tag's PC and EPC come first, with their length.
        let data = reply.first().and_then(|length| reply.get(1 + usize::from(*length)..));
        data.filter(|data| data.len() == usize::from(words) * 2).map(<[u8]>::to_vec).ok_or(Fault::Silent)
    }

    pub(super) fn write_selected(&mut self, place: Place, data: &[u8]) -> Result<(), Fault> {
        self.command(WRITE, &[&address(place, (data.len() / 2) as u8), data].concat()).map(drop)
    }

    pub(super) fn lock_selected(&mut self, password: Password, bits: u16) -> Result<(), Fault> {
        let payload = (u32::from(bits) << 10 | u32::from(bits)).to_be_bytes();
        self.command(LOCK, &[&password, &payload[1..]].concat()).map(drop)
    }

    fn aim(&mut self, filter: Filter) -> Result<&mut Self, Fault> {
        self.tune()?;
        self.select(filter)?;
        Ok(self)
    }
}

fn address(place: Place, words: u8) -> Vec<u8> {
    [&place.password[..], &[place.bank as u8], &place.word.to_be_bytes(), &[0x00, words]].concat()
}

impl<P: BytePort> Radio for M100<P> {
    fn inventory(&mut self) -> Result<Vec<Vec<u8>>> {
        let mut epcs = Vec::new();
        for _ in 0..INVENTORY_ROUNDS {
            self.tune()?;
            epcs.extend(self.round()?);
        }
        Ok(epcs)
    }

    fn read(&mut self, place: Place, words: u8) -> Result<Vec<u8>, Fault> {
        self.aim(place.filter)?.read_selected(place, words)
    }

    fn write(&mut self, place: Place, data: &[u8]) -> Result<(), Fault> {
        self.aim(place.filter)?.write_selected(place, data)
    }

    fn lock(&mut self, filter: Filter, password: Password, bits: u16) -> Result<(), Fault> {
        self.aim(filter)?.lock_selected(password, bits)
    }
}
