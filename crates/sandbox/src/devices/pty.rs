//! Puts a simulated module behind a real serial port: a pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::fd::OwnedFd,
    path::PathBuf,
    sync::Arc,
    thread,
};

use anyhow::Result;
use nix::{
    fcntl::{FcntlArg, FdFlag, fcntl},
    sys::termios::{self, SetArg},
};
use parking_lot::Mutex;

use super::SerialDevice;

pub struct Pty {
    /// The port to open.
    pub path: PathBuf,
    device: Arc<Mutex<dyn SerialDevice>>,
    master: File,
    /// Keeps the line up between a driver's visits. The serving thread ends once every such handle is closed.
    _slave: OwnedFd,
}

impl Pty {
    pub fn serve(device: impl SerialDevice + 'static) -> Result<Self> {
        let pair = nix::pty::openpty(None, None)?;
        let mut settings = termios::tcgetattr(&pair.slave)?;
        termios::cfmakeraw(&mut settings);
        termios::tcsetattr(&pair.slave, SetArg::TCSANOW, &settings)?;
        for end in [&pair.master, &pair.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        }
        let (device, master) = (Arc::new(Mutex::new(device)), File::from(pair.master));
        let (served, mut line) = (device.clone(), master.try_clone()?);
        thread::spawn(move || {
            let mut bytes = [0; 512];
            while let Ok(count @ 1..) = line.read(&mut bytes) {
                let _ = line.write_all(&served.lock().receive(&bytes[..count]));
            }
        });
        Ok(Self { path: nix::unistd::ttyname(&pair.slave)?, device, master, _slave: pair.slave })
    }

    pub fn reboot(&self) -> Result<()> {
        Ok((&self.master).write_all(&self.device.lock().reboot())?)
    }
}
