//! Receipts, dossiers and closing lists, as PDFs for an office printer or an 80 mm roll.

mod layout;
mod pades;
mod render;
mod text;

use domain::{Result, SigningKey};
use jiff::Timestamp;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, PartialEq, Deserialize, TS, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Paper {
    A4,
    Roll,
    /// A4 on its side.
    #[serde(skip)]
    #[strum(disabled)]
    Wide,
}

/// Whose paper it is.
#[derive(Default)]
pub struct Letterhead {
    pub company: String,
    pub lines: Vec<String>,
    /// A JPEG.
    pub logo: Option<Vec<u8>>,
}

pub struct Photo {
    pub jpeg: Vec<u8>,
    pub caption: String,
}

/// One part of a document. A part with nothing in it takes no room.
pub enum Block {
    Heading(String),
    Text(String),
    Plate(String),
    /// Where something stands, and what that means.
    Status([String; 2]),
    /// Labels and values, one under another. Those with no value are left out.
    Facts(Vec<(String, String)>),
    /// Labels and numbers, side by side.
    Totals(Vec<(String, usize)>),
    /// Its header is repeated on each page.
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// Two to a row.
    Photos(Vec<Photo>),
    /// As large as a page allows.
    Sheet(Photo),
    /// A line to sign on above each of these.
    Signatures(Vec<String>),
}

/// An XML message that travels inside the PDF.
pub struct Enclosure {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Document {
    pub paper: Paper,
    pub title: String,
    /// What it is about, which follows the title.
    pub subject: String,
    pub letterhead: Letterhead,
    /// Shown in a black band on each page, outside Produção.
    pub banner: Option<String>,
    pub blocks: Vec<Block>,
    pub footer: String,
    pub enclosures: Vec<Enclosure>,
}

impl Document {
    pub fn pdf(self) -> Result<Vec<u8>> {
        let fonts = text::Fonts::load()?;
        let pages = layout::pages(&self, &fonts)?;
        render::pdf(self, pages, &fonts)
    }

    /// With a PAdES signature of level B-B over all of it.
    pub fn signed_pdf(self, key: &dyn SigningKey, now: Timestamp) -> Result<Vec<u8>> {
        pades::sign(&self.pdf()?, key, now)
    }
}
