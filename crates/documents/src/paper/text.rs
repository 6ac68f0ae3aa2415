//! The embedded font, which has every Latin letter, and how much room a text takes in it.

use domain::{Code, Context, Result};
use krilla::text::{Font, GlyphId, KrillaGlyph};
use skrifa::{
    FontRef, MetadataProvider,
    charmap::Charmap,
    instance::{LocationRef, Size},
    metrics::GlyphMetrics,
};
use textwrap::{core::Fragment, wrap_algorithms::wrap_first_fit};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy)]
pub(super) enum Weight {
    Regular,
    Bold,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub weight: Weight,
    pub size: f32,
    /// From 0 for black.
    pub grey: u8,
}

impl Style {
    pub fn line_height(self) -> f32 {
        1.35 * self.size
    }
}

pub(super) struct Face {
    pub font: Font,
    characters: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
}

pub(super) struct Fonts([Face; 2]);

impl Face {
    fn load(bytes: &'static [u8]) -> Result<Self> {
        let tables = FontRef::new(bytes).context(Code::Unexpected)?;
        Ok(Self {
            font: Font::new(bytes.into(), 0).ok_or(Code::Unexpected)?,
            characters: tables.charmap(),
            metrics: tables.glyph_metrics(Size::unscaled(), LocationRef::default()),
        })
    }

    /// Their advances are in ems.
    pub fn glyphs(&self, text: &str) -> impl Iterator<Item = KrillaGlyph> {
        text.char_indices().map(|(start, character)| {
            let id = self.characters.map(character).unwrap_or_default();
            let advance = self.metrics.advance_width(id).unwrap_or_default() / self.font.units_per_em();
            KrillaGlyph::new(
                GlyphId::new(id.to_u32()),
                advance,
                0.0,
                0.0,
                0.0,
                start..start + character.len_utf8(),
                None,
            )
        })
    }
}

/// A word, or one letter of a word that no line can hold.
#[derive(Debug)]
struct Piece<'a> {
    text: &'a str,
    width: f32,
    /// The room for the space after it, if there is one.
    space: f32,
}

impl Fragment for Piece<'_> {
    fn width(&self) -> f64 {
        self.width.into()
    }

    fn whitespace_width(&self) -> f64 {
        self.space.into()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

impl Fonts {
    pub fn load() -> Result<Self> {
        Ok(Self([Face::load(notosans::REGULAR_TTF)?, Face::load(notosans::BOLD_TTF)?]))
    }

    pub fn face(&self, weight: Weight) -> &Face {
        &self.0[weight as usize]
    }

    pub fn width(&self, text: &str, style: Style) -> f32 {
        style.size * self.face(style.weight).glyphs(text).map(|glyph| glyph.x_advance).sum::<f32>()
    }

    /// The lines that a text makes in this much room.
    pub fn wrap(&self, text: &str, style: Style, room: f32) -> Vec<String> {
        let text: String = text.nfc().collect();
        let piece = |text| Piece { text, width: self.width(text, style), space: 0.0 };
        let mut pieces = Vec::new();
        for word in text.split_whitespace() {
            match piece(word) {
                whole if whole.width <= room => pieces.push(whole),
                _ => pieces.extend(word.split_inclusive(|_| true).map(piece)),
            }
            if let Some(last) = pieces.last_mut() {
                last.space = self.width(" ", style);
            }
        }
        let join = |line: &[Piece]| {
            let parts = line.iter().flat_map(|piece| [piece.text, if piece.space > 0.0 { " " } else { "" }]);
            parts.collect::<String>().trim_end().to_owned()
        };
        wrap_first_fit(&pieces, &[room.into()]).into_iter().map(join).collect()
    }
}
