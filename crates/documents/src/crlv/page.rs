//! A page's characters, with where each stands.

use std::ops::Range;

use pdf_extract::{MediaBox, OutputDev, OutputError, Transform};

/// Positions run along the text's own baseline, so a page that was turned reads like an upright one.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub x: f64,
    pub y: f64,
    pub size: f64,
}

struct Glyph {
    spot: Spot,
    end: f64,
    character: char,
}

#[derive(Default)]
pub(super) struct Page(Vec<Glyph>);

impl Page {
    /// Text that was drawn in one sweep. A gap of an em ends it, since some labels are drawn together.
    pub fn runs(&self) -> Vec<(Spot, String)> {
        let inked: Vec<_> = self.0.iter().filter(|glyph| !glyph.character.is_whitespace()).collect();
        let joined = |a: &&Glyph, b: &&Glyph| {
            (b.spot.y - a.spot.y).abs() < a.spot.size / 4.0 && (b.spot.x - a.end).abs() < a.spot.size
        };
        inked.chunk_by(joined).map(|run| (run[0].spot, run.iter().map(|glyph| glyph.character).collect())).collect()
    }

    /// The text whose characters start inside a box, top line first.
    pub fn text_in(&self, xs: Range<f64>, ys: Range<f64>) -> String {
        let mut inside: Vec<_> =
            self.0.iter().filter(|glyph| xs.contains(&glyph.spot.x) && ys.contains(&glyph.spot.y)).collect();
        inside.sort_by(|a, b| b.spot.y.total_cmp(&a.spot.y));
        let mut text = String::new();
        for line in inside.chunk_by_mut(|a, b| a.spot.y - b.spot.y < a.spot.size / 2.0) {
            line.sort_by(|a, b| a.spot.x.total_cmp(&b.spot.x));
            let mut end = f64::MIN;
            // Some programs make bold by drawing each character again, nearly in its place.
            let is_redrawn =
                |a: &&Glyph, b: &&Glyph| a.character == b.character && b.spot.x - a.spot.x < a.spot.size / 10.0;
            for glyph in line.chunk_by(is_redrawn).map(|same| same[0]) {
                // Some programs draw no space, and only leave room for one.
                text.extend(
                    (glyph.spot.x - end > glyph.spot.size / 4.0).then_some(' ').into_iter().chain([glyph.character]),
                );
                end = glyph.end;
            }
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl OutputDev for Page {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        _: f64,
        font_size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let scale = matrix.m11.hypot(matrix.m12);
        let (cos, sin, size) = (matrix.m11 / scale, matrix.m12 / scale, font_size.abs() * scale);
        let spot = Spot { x: matrix.m31 * cos + matrix.m32 * sin, y: matrix.m32 * cos - matrix.m31 * sin, size };
        self.0.extend(text.chars().map(|character| Glyph { spot, end: spot.x + width * size, character }));
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
