//! A MagicRF M100 module. It starts, as many are sold, in the US band at full power.

use super::{
    Fields, Gen2Tag, SerialDevice, SharedBench, Transmitter,
    gen2::{Access, AirError, Select},
};

pub struct M100 {
    bench: SharedBench<Gen2Tag>,
    transmitter: Transmitter,
    /// Its start and end bytes.
    marks: [u8; 2],
    input: Vec<u8>,
    region: u8,
    centi_dbm: usize,
    select: Option<Select>,
}

impl M100 {
    /// With `r200`, it frames with AA and DD instead of BB and 7E.
    pub fn new(bench: SharedBench<Gen2Tag>, transmitter: Transmitter, r200: bool) -> Self {
        let marks = if r200 { [0xAA, 0xDD] } else { [0xBB, 0x7E] };
        Self { bench, transmitter, marks, input: Vec::new(), region: 2, centi_dbm: 2600, select: None }
    }

    fn frame(&self, kind: u8, command: u8, parameters: &[u8]) -> Vec<u8> {
        let mut frame = vec![self.marks[0], kind, command, 0, parameters.len() as u8];
        frame.extend(parameters);
        frame.extend([frame[1..].iter().map(|byte| u32::from(*byte)).sum::<u32>() as u8, self.marks[1]]);
        frame
    }

    fn transmit(&self) {
        let (first, step, count) = match self.region {
            1 => (920_125, 250, 20),
            2 => (902_250, 500, 52),
            _ => (865_100, 200, 15),
        };
        self.transmitter.transmit((0..count).map(|n| first + n * step), self.centi_dbm);
    }

    fn execute(&mut self, command: u8, mut fields: Fields) -> Option<Vec<u8>> {
        let parameters = match command {
            0x03 => b"\0M100 V1.00".to_vec(),
            0x08 => vec![self.region],
            0xB7 => (self.centi_dbm as u16).to_be_bytes().to_vec(),
            0x07 | 0xB6 | 0x0C | 0x28 | 0xA9 | 0xAD => self.set(command, &mut fields).map(|()| vec![0])?,
            0x22 => {
                self.transmit();
                let notify = |tag: &Gen2Tag| self.frame(2, 0x22, &[&[0xCF], &tag.backscatter()[..]].concat());
                let frames: Vec<u8> = self.bench.lock().present().iter().flat_map(notify).collect();
                return Some(if frames.is_empty() { self.frame(1, 0xFF, &[0x15]) } else { frames });
            }
            0x39 | 0x49 | 0x82 => return self.access(command, fields),
            _ => return None,
        };
        Some(self.frame(1, command, &parameters))
    }

    fn set(&mut self, command: u8, fields: &mut Fields) -> Option<()> {
        match command {
            0x07 => self.region = fields.number(1)? as u8,
            0xB6 => self.centi_dbm = fields.number(2)?,
            0x0C => {
                let (selector, bit, bits, _truncate) =
                    (fields.number(1)?, fields.number(4)?, fields.number(1)?, fields.number(1)?);
                let mask = fields.bytes(bits / 8)?.to_vec();
                self.select = Some(Select { bank: selector & 3, bit, mask, inverted: selector >> 2 & 7 == 4 });
            }
            _ => {}
        }
        Some(())
    }

    fn access(&mut self, command: u8, mut fields: Fields) -> Option<Vec<u8>> {
        self.transmit();
        let (silence, tag_error) = match command {
            0x39 => (0x09, 0xA0),
            0x49 => (0x10, 0xB0),
            _ => (0x13, 0xC0),
        };
        let mut bench = self.bench.lock();
        let mut id = Vec::new();
        let outcome = match Access::open(&mut bench, self.select.as_ref(), fields.bytes(4)?) {
            Err(error) => Err(error),
            Ok(mut access) => {
                id = [&[access.tag().pc_and_epc().len() as u8], access.tag().pc_and_epc()].concat();
                if command == 0x82 {
                    let payload = fields.number(3)?;
                    access.lock((payload >> 10) as u16, payload as u16 & 0x3FF).map(|()| vec![0])
                } else {
                    let (bank, word, words) = (fields.number(1)?, fields.number(2)?, fields.number(2)?);
                    match command {
                        0x39 => access.read(bank, word, words),
                        _ => access.write(bank, word, fields.bytes(words * 2)?).map(|()| vec![0]),
                    }
                }
            }
        };
        Some(match outcome {
            Ok(data) => self.frame(1, command, &[id, data].concat()),
            Err(AirError::Silence) => self.frame(1, 0xFF, &[silence]),
            Err(AirError::WrongPassword) => self.frame(1, 0xFF, &[0x16]),
            Err(AirError::Overrun) => self.frame(1, 0xFF, &[vec![tag_error | 3], id].concat()),
            Err(AirError::Locked) => self.frame(1, 0xFF, &[vec![tag_error | 4], id].concat()),
        })
    }
}

impl SerialDevice for M100 {
    fn receive(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut output = Vec::new();
        for byte in bytes {
            if !self.input.is_empty() || *byte == self.marks[0] {
                self.input.push(*byte);
            }
            if self.input.len() >= 7 && self.input.len() == 7 + usize::from(self.input[4]) {
                let request = std::mem::take(&mut self.input);
                let parameters = &request[5..request.len() - 2];
                if request == self.frame(0, request[2], parameters) {
                    output.extend(
                        self.execute(request[2], Fields(parameters)).unwrap_or_else(|| self.frame(1, 0xFF, &[0x17])),
                    );
                }
            }
        }
        output
    }

    fn reboot(&mut self) -> Vec<u8> {
        *self = Self::new(self.bench.clone(), self.transmitter.clone(), self.marks[0] == 0xAA);
        Vec::new()
    }
}
