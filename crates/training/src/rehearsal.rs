//! The virtual programmer and the made-up truck of a rehearsal in Homologação.

use std::{path::Path, sync::Arc};

use domain::{Code, Context, Result, Tid, VehicleForm, tag::Family};
use parking_lot::Mutex;
use programmer::{Gen2, Mercury};
use sandbox::devices::{Bench, Chip, Gen2Tag, Ntag, Shelf};
use station::{
    OpenProgrammer,
    usecases::rehearsal::{Props, Rehearsal},
};

use crate::{
    Console, PRESENT,
    port::{VirtualPort, VirtualReader},
    truck,
};

impl Console {
    /// `tid` is for a back office that takes only tags that it sold. `chosen` has fields of the truck.
    pub fn rehearse(&self, tid: Option<Tid>, chosen: VehicleForm) -> Result<Rehearsal> {
        let programmer = Box::new(|family| match family {
            Family::Gen2 => uhf(tid),
            Family::Ntag => nfc(tid),
        });
        self.station.rehearse(Props { programmer, truck: truck(fastrand::u64(..)), chosen })
    }
}

fn uhf(tid: Option<Tid>) -> Result<(OpenProgrammer, Tid)> {
    let blank = Gen2Tag::blank(fastrand::u64(..));
    let tag = match tid {
        Some(tid) => blank.with_tid(tid.to_bytes()),
        None => blank,
    };
    let shelf = Shelf::open(Path::new(":memory:")).context(Code::SandboxFailed)?;
    shelf.put(&tag).and_then(|()| shelf.set_scene(PRESENT, &tag.tid())).context(Code::SandboxFailed)?;
    let shelf = Arc::new(Mutex::new(shelf));
    Ok((Box::new(move || Ok(Box::new(Gen2(Mercury::open(VirtualPort::new(shelf.clone()))?)))), tag.tid().parse()?))
}

/// An NTAG's id is its maker's byte, then a serial number of six.
fn nfc(tid: Option<Tid>) -> Result<(OpenProgrammer, Tid)> {
    let serial = |tid: &Tid| tid.to_bytes().into_iter().fold(0, |number: u64, byte| number << 8 | u64::from(byte));
    let tag = Ntag::blank(tid.as_ref().map_or_else(|| fastrand::u64(..), serial));
    let (tid, bench) = (tid.map_or_else(|| tag.tid().parse(), Ok)?, Bench::shared());
    bench.lock().replace(vec![tag]);
    Ok((Box::new(move || Ok(Box::new(programmer::Ntag::new(VirtualReader::new(bench.clone()))))), tid))
}
