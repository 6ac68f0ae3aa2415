//! Photos and the pages of PDFs, and the QR codes in them. Nothing here knows what a code means.
//!
//! Its libraries can panic, loop or exhaust memory on a bad file, so it is called only in a worker.

mod grey;
pub mod pdf;
pub mod photo;
pub mod qr;

pub use grey::Grey;
