//! ThingMagic Mercury modules: M6e, Micro, Nano and M7e.

use std::time::Duration;

use domain::{Code, Problem, Result};

use super::{
    BENCH_POWER_CENTI_DBM, Fault, Filter, LAWFUL_POWER_CENTI_DBM, Place, Radio, checked_epc,
    line::{Line, Parsed},
};
use crate::{BytePort, Password};

const START: u8 = 0xFF;
const MAX_DATA: u8 = 0xF8;
const PROBE_LIMIT: Duration = Duration::from_millis(300);
const COMMAND_LIMIT: Duration = Duration::from_secs(3);
const INVENTORY_MS: u16 = 50;
/// How long the module looks for the tag. Each look for a second tag lasts this long, so it is short.
const TAG_MS: u16 = 100;
const MODEL_M7E: u8 = 0x38;

/// Presets that lie inside Brazil's bands (NA2, Argentina, NA3), then the open region, which needs a channel list.
const REGIONS: [u8; 4] = [0x0D, 0x1B, 0x0E, OPEN_REGION];
const OPEN_REGION: u8 = 0xFF;
const BANDS_KHZ: [std::ops::RangeInclusive<u32>; 2] = [902_250..=907_250, 915_250..=927_750];

const VERSION: u8 = 0x03;
const BOOT: u8 = 0x04;
const SEARCH: u8 = 0x22;
const WRITE: u8 = 0x24;
const LOCK: u8 = 0x25;
const READ: u8 = 0x28;
const FETCH: u8 = 0x29;
const CLEAR: u8 = 0x2A;
const STREAM: u8 = 0x2F;
const GET_READ_POWER: u8 = 0x62;
const GET_WRITE_POWER: u8 = 0x64;
const GET_CHANNELS: u8 = 0x65;
const GET_REGION: u8 = 0x67;
const SET_ANTENNA: u8 = 0x91;
const SET_READ_POWER: u8 = 0x92;
const SET_PROTOCOL: u8 = 0x93;
const SET_WRITE_POWER: u8 = 0x94;
const SET_CHANNELS: u8 = 0x95;
const SET_REGION: u8 = 0x97;
const AUTONOMOUS: u8 = 0x9D;
/// Read count, RSSI, antenna, time and protocol: eight bytes before each tag's reply.
const METADATA: [u8; 2] = [0x00, 0x57];
const METADATA_BYTES: usize = 8;

#[derive(Debug, PartialEq)]
pub(super) struct Frame {
    pub opcode: u8,
    pub status: u16,
    pub data: Vec<u8>,
}

/// Not CRC-16/CCITT: the message enters at the register's low end, and no zeros follow it.
pub(super) fn crc(bytes: &[u8]) -> [u8; 2] {
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| u16::from(byte >> bit & 1)));
    bits.fold(0xFFFF_u16, |crc, bit| (crc << 1 | bit) ^ if crc & 0x8000 == 0 { 0 } else { 0x1021 }).to_be_bytes()
}

pub(super) fn encode(opcode: u8, data: &[u8]) -> Vec<u8> {
    let covered = [&[data.len() as u8, opcode], data].concat();
    [&[START], &covered[..], &crc(&covered)].concat()
}

pub(super) fn parse(bytes: &[u8]) -> Parsed<Frame> {
    let length = match bytes {
        [START] => return Parsed::Partial,
        [START, length @ ..=MAX_DATA, ..] => usize::from(*length) + 7,
        _ => return Parsed::Noise,
    };
    match bytes.get(..length) {
        None => Parsed::Partial,
        Some([_, _, opcode, high, low, data @ .., a, b]) if crc(&bytes[1..length - 2]) == [*a, *b] => Parsed::Frame(
            Frame { opcode: *opcode, status: u16::from_be_bytes([*high, *low]), data: data.to_vec() },
            length,
        ),
        Some(_) => Parsed::Noise,
    }
}

pub struct Mercury<P> {
    line: Line<P, Frame>,
    /// The M7e takes the prefix form of tag commands and one-byte antenna numbers; earlier models the plain form.
    pub(super) m7e: bool,
    /// The region that was set and verified, until the module shows that it has rebooted.
    region: Option<u8>,
}

impl<P: BytePort> Mercury<P> {
    pub fn open(port: P) -> Result<Self> {
        let mut module = Self::over(port);
        module.start()?;
        Ok(module)
    }

    pub(super) fn over(port: P) -> Self {
        Self { line: Line::new(port, parse), m7e: false, region: None }
    }

    /// Reaches the application firmware, from a module that may be asleep, streaming or in its bootloader.
    fn start(&mut self) -> Result<()> {
        let mut version = self.exchange(VERSION, &[], PROBE_LIMIT)?;
        if version.is_none() {
            // These wake it, and complete any command that it had half received.
            self.line.port.send(&[START; 240])?;
            self.exchange(STREAM, &[0x00, 0x00, 0x02], PROBE_LIMIT)?;
            version = self.exchange(VERSION, &[], PROBE_LIMIT)?;
        }
        let mut version = version.ok_or(Code::ProgrammerSilent)?.data;
        self.exchange(STREAM, &[0x00, 0x00, 0x02], PROBE_LIMIT)?;
        // The bootloader lists no protocols.
        if version.get(16..20) == Some(&[0; 4]) {
            version = self.command(BOOT, &[])?;
        }
        self.m7e = version.get(4) == Some(&MODEL_M7E);
        match version.get(19) {
            Some(protocols) if protocols & 0x10 != 0 => Ok(()),
            _ => Err(Code::ReaderUnsupported.because("the module has no Gen2")),
        }
    }

    fn exchange(&mut self, opcode: u8, data: &[u8], limit: Duration) -> Result<Option<Frame>> {
        let tells_of_reboot = |frame: &Frame| frame.opcode != opcode && matches!(frame.opcode, BOOT | AUTONOMOUS);
        let mut rebooted = self.line.drain()?.iter().any(tells_of_reboot);
        self.line.port.send(&encode(opcode, data))?;
        let reply = self.line.wait_for(limit, |frame| {
            rebooted |= tells_of_reboot(frame);
            frame.opcode == opcode
        });
        self.region = self.region.filter(|_| !rebooted);
        reply
    }

    pub(super) fn command(&mut self, opcode: u8, data: &[u8]) -> Result<Vec<u8>, Fault> {
        let reply = self.exchange(opcode, data, COMMAND_LIMIT)?.ok_or(Problem::from(Code::ProgrammerSilent))?;
        let failure = |code: Code| code.because(format!("opcode {opcode:02X}: status {:04X}", reply.status)).into();
        match reply.status {
            0x0000 => Ok(reply.data),
            0x0409 | 0x0423 => Err(Fault::Overrun),
            0x0424 => Err(Fault::Locked),
            0x0400 | 0x0403 | 0x0404 | 0x0406 | 0x040A | 0x0420..=0x0430 | 0x0501 => Err(Fault::Silent),
            0x0503 | 0x0505 | 0x0507 => Err(failure(Code::AntennaFault)),
            _ => Err(failure(Code::CommandRefused)),
        }
    }

    /// Asked before every transmission: a reboot can bring back a saved North American band at full power.
    fn tune(&mut self) -> Result<()> {
        if self.region.is_some() && self.is_tuned(false) {
            return Ok(());
        }
        self.start()?;
        self.command(SET_PROTOCOL, &[0x00, 0x05])?;
        for region in REGIONS {
            if self.set_up(region).is_ok() && self.is_tuned(true) {
                return Ok(());
            }
        }
        self.region = None;
        Err(Code::BandRefused.into())
    }

    fn set_up(&mut self, region: u8) -> Result<(), Fault> {
        self.command(SET_REGION, &[region])?;
        if region == OPEN_REGION {
            // Fifty channels of the upper band. Stepping by 19 visits each once, out of order.
            let channels = (0..50_u32).flat_map(|n| (915_250 + n * 19 % 50 * 250).to_be_bytes());
            self.command(SET_CHANNELS, &channels.collect::<Vec<_>>())?;
        }
        let antennas: [&[u8]; 2] =
            if self.m7e { [&[0x01], &[0x82, 0x01]] } else { [&[0x01, 0x01], &[0x02, 0x01, 0x01]] };
        for data in antennas {
            self.command(SET_ANTENNA, data)?;
        }
        for opcode in [SET_READ_POWER, SET_WRITE_POWER] {
            self.command(opcode, &BENCH_POWER_CENTI_DBM.to_be_bytes())?;
        }
        self.region = Some(region);
        Ok(())
    }

    /// A preset's channels are fixed, so their long list is read only when `thoroughly`.
    fn is_tuned(&mut self, thoroughly: bool) -> bool {
        let region = self.command(GET_REGION, &[]).ok().and_then(|data| data.first().copied());
        let lawful_channels = |table: Vec<u8>| {
            let (channels, _) = table.as_chunks();
            let inside = |khz: &[u8; 4]| BANDS_KHZ.iter().any(|band| band.contains(&u32::from_be_bytes(*khz)));
            !channels.is_empty() && channels.iter().all(inside)
        };
        let low = |data: Vec<u8>| matches!(data[..], [_, high, low, ..] if u16::from_be_bytes([high, low]) <= LAWFUL_POWER_CENTI_DBM);
        region.is_some()
            && [GET_READ_POWER, GET_WRITE_POWER].into_iter().all(|opcode| self.command(opcode, &[0x00]).is_ok_and(low))
            && (!(thoroughly || region == Some(OPEN_REGION))
                || self.command(GET_CHANNELS, &[]).is_ok_and(lawful_channels))
            && region == self.region
    }

    /// What comes before a tag command's own fields, and the filter that comes after them.
    fn aim(&self, filter: Filter, option_bits: u8, milliseconds: u16) -> (Vec<u8>, Vec<u8>) {
        let bits = |mask: &[u8]| [&[mask.len() as u8 * 8], mask].concat();
        let (option, block, prefixed) = match filter {
            Filter::Epc(epc @ [_, ..]) if epc.len() < 32 => (0x01, bits(epc), false),
            // A tag with no EPC to match, or one too long, is reached as the first to answer.
            Filter::Epc(_) => (0x05, Vec::new(), self.m7e),
            Filter::Tid(tid) => (0x02, [&[0; 4], &bits(tid)[..]].concat(), self.m7e),
            Filter::NotTid(tid) => (0x02 | 0x08, [&[0; 4], &bits(tid)[..]].concat(), self.m7e),
        };
        let (prefix, suffix): (&[u8], &[u8]) = if prefixed { (&[0x88], &[0x04, 0x00, 0x00]) } else { (&[], &[]) };
        let suffix = if block.is_empty() { &[] } else { suffix };
        ([&milliseconds.to_be_bytes(), prefix, &[option | option_bits]].concat(), [&block, suffix].concat())
    }

    pub(super) fn search(&mut self, milliseconds: u16) -> Result<Vec<Vec<u8>>, Fault> {
        self.command(CLEAR, &[])?;
        let time = milliseconds.to_be_bytes();
        let request = match self.m7e {
            true => [&[0x88, 0x10, 0x00, 0x13][..], &time, &METADATA].concat(),
            false => [&[0x00, 0x00, 0x13][..], &time].concat(),
        };
        match self.command(SEARCH, &request) {
            // The count is last, in one byte or four.
            Ok(reply) if reply.last().is_some_and(|count| *count > 0) => self.fetch(),
            Ok(_) | Err(Fault::Silent) => Ok(Vec::new()),
            Err(fault) => Err(fault),
        }
    }

    /// One frame of records, which is enough to tell one tag from several.
    pub(super) fn fetch(&mut self) -> Result<Vec<Vec<u8>>, Fault> {
        let reply = self.command(FETCH, &[METADATA[0], METADATA[1], 0x00])?;
        let (mut records, mut epcs) = (reply.get(4..).unwrap_or_default(), Vec::new());
        while let Some((bits, rest)) = records.get(METADATA_BYTES..).and_then(<[u8]>::split_first_chunk) {
            let Some((tag, next)) = rest.split_at_checked(usize::from(u16::from_be_bytes(*bits) / 8)) else { break };
            epcs.extend(checked_epc(tag));
            records = next;
        }
        Ok(epcs)
    }

    pub(super) fn read_within(&mut self, milliseconds: u16, place: Place, words: u8) -> Result<Vec<u8>, Fault> {
        // Asking for an empty set of metadata is the one form that every model takes.
        let (head, filter) = self.aim(place.filter, 0x10, milliseconds);
        let address = u32::from(place.word).to_be_bytes();
        let request =
            [&head[..], &[0x00, 0x00, place.bank as u8], &address, &[words], &place.password, &filter].concat();
        let reply = self.command(READ, &request)?;
        let data = reply.strip_prefix(&[0x88]).unwrap_or(&reply).get(3..);
        data.filter(|data| words == 0 || data.len() == usize::from(words) * 2).map(<[u8]>::to_vec).ok_or(Fault::Silent)
    }

    pub(super) fn write_within(&mut self, milliseconds: u16, place: Place, data: &[u8]) -> Result<(), Fault> {
        let (head, filter) = self.aim(place.filter, 0, milliseconds);
        let address = u32::from(place.word).to_be_bytes();
        self.command(WRITE, &[&head[..], &address, &[place.bank as u8], &place.password, &filter, data].concat())
            .map(drop)
    }

    pub(super) fn lock_within(
        &mut self,
        milliseconds: u16,
        filter: Filter,
        password: Password,
        bits: u16,
    ) -> Result<(), Fault> {
        let (head, filter) = self.aim(filter, 0, milliseconds);
        self.command(LOCK, &[&head[..], &password, &bits.to_be_bytes(), &bits.to_be_bytes(), &filter].concat())
            .map(drop)
    }
}

impl<P: BytePort> Radio for Mercury<P> {
    fn inventory(&mut self) -> Result<Vec<Vec<u8>>> {
        self.tune()?;
        Ok(self.search(INVENTORY_MS)?)
    }

    fn read(&mut self, place: Place, words: u8) -> Result<Vec<u8>, Fault> {
        self.tune()?;
        self.read_within(TAG_MS, place, words)
    }

    fn write(&mut self, place: Place, data: &[u8]) -> Result<(), Fault> {
        self.tune()?;
        // Each word takes the tag up to 20 ms.
        self.write_within(TAG_MS + data.len() as u16 * 10, place, data)
    }

    fn lock(&mut self, filter: Filter, password: Password, bits: u16) -> Result<(), Fault> {
        self.tune()?;
        self.lock_within(TAG_MS, filter, password, bits)
    }
}
