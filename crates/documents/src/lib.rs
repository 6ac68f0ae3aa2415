//! The files that people bring and take away. Nothing here knows the store or the back office.

pub mod crlv;
pub mod delimited;
pub mod fleet;
pub mod intake;
pub mod paper;
mod sheet;

use std::path::Path;

use domain::{Code, Context, Result};
pub use sheet::{Appendix, sheet};

/// Refuses a file over the limit without reading it.
pub fn read_file(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    let unreadable = || Code::FileUnreadable.with("path", path.display());
    let metadata = std::fs::metadata(path).context(unreadable())?;
    if !metadata.is_file() {
        return Err(unreadable());
    }
    if metadata.len() > megabytes << 20 {
        return Err(Code::FileTooLarge.with("path", path.display()).with("megabytes", megabytes));
    }
    std::fs::read(path).context(unreadable())
}

/// Text as Windows, Excel or Linux saves it in Brazil.
pub fn decode(bytes: &[u8]) -> String {
    decode_with_name(bytes).0
}

fn decode_with_name(bytes: &[u8]) -> (String, &'static encoding_rs::Encoding) {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(Some(b"br"), chardetng::Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}
