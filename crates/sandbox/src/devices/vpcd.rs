//! Puts a simulated card or tag into a virtual reader of a real pcscd, through vsmartcard's vpcd.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{Ipv4Addr, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use super::CardDevice;

/// pcscd looks at a virtual reader every 400 ms. A card that is back sooner can stay listed as absent for good.
const ABSENCE: Duration = Duration::from_millis(550);
const GLANCE: Duration = Duration::from_millis(10);

/// Keeps a device in a reader, coming and going as the device says, until it is dropped.
pub struct Slot {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Slot {
    /// `port` is the reader's, on loopback.
    pub fn insert(port: u16, mut device: impl CardDevice + 'static) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let thread = thread::spawn(move || {
            while !stopped.load(Ordering::Relaxed) {
                if let Some(arrival) = device.arrival() {
                    // Failing to connect, or being cut off, is pcscd starting or stopping.
                    let _ = visit(port, &mut device, |device| {
                        device.arrival() == Some(arrival) && !stopped.load(Ordering::Relaxed)
                    });
                    thread::sleep(ABSENCE);
                }
                thread::sleep(GLANCE);
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

/// Connecting inserts the card, and closing removes it.
fn visit<D: CardDevice>(port: u16, device: &mut D, stays: impl Fn(&D) -> bool) -> io::Result<()> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_nodelay(true)?;
    device.reset();
    while stays(device) {
        let mut length = [0; 2];
        stream.set_read_timeout(Some(GLANCE))?;
        match stream.peek(&mut length) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => continue,
            other => other?,
        };
        stream.set_read_timeout(Some(Duration::from_secs(5)))?;
        // vpcd sends length and payload apart, and a delayed acknowledgement would cost 40 ms each time.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream).set_tcp_quickack(true)?;
        stream.read_exact(&mut length)?;
        let mut message = vec![0; u16::from_be_bytes(length).into()];
        stream.read_exact(&mut message)?;
        let reply = match message[..] {
            [0x04] => device.atr(),
            [_] => {
                device.reset();
                continue;
            }
            _ => device.transmit(&message),
        };
        stream.write_all(&[&(reply.len() as u16).to_be_bytes()[..], &reply].concat())?;
    }
    Ok(())
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
