//! The driver's receipt, as a PDF for an office printer or an 80 mm roll.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, PartialEq, Deserialize, TS, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Paper {
    A4,
    Roll,
}

pub struct Receipt {
    pub title: String,
    /// Shown in a black band, outside Produção.
    pub banner: Option<String>,
    pub placa: String,
    /// Where the binding stands, and what that means.
    pub status: [String; 2],
    pub rows: Vec<(String, String)>,
    pub footer: String,
}

/// Fonts that every PDF reader has, with a width in ems that no usual line of each exceeds on average.
#[derive(Clone, Copy)]
struct Font(&'static [u8], f32);

const PLAIN: Font = Font(b"Helvetica", 0.53);
const BOLD: Font = Font(b"Helvetica-Bold", 0.62);
const MONO: Font = Font(b"Courier-Bold", 0.6);

/// Writes downwards from y = 0.
struct Pen {
    content: Content,
    y: f32,
    width: f32,
}

impl Pen {
    fn lines(&self, text: &str, Font(_, em): Font, size: f32, indent: f32) -> Vec<String> {
        let room = ((self.width - indent) / (em * size)) as usize;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            for piece in word.chars().collect::<Vec<_>>().chunks(room).map(String::from_iter) {
                match lines.last_mut().filter(|line| line.chars().count() + 1 + piece.chars().count() <= room) {
                    Some(line) => line.extend([" ", &piece]),
                    None => lines.push(piece),
                }
            }
        }
        lines
    }

    fn write(&mut self, text: &str, font: Font, size: f32, indent: f32) {
        for line in self.lines(text, font, size, indent) {
            self.y -= size * 1.3;
            let bytes = encoding_rs::WINDOWS_1252.encode(&line).0;
            self.content
                .begin_text()
                .set_font(Name(font.0), size)
                .next_line(indent, self.y + size * 0.3)
                .show(Str(&bytes))
                .end_text();
        }
    }

    fn rule(&mut self, gap: f32) {
        self.content.set_line_width(0.5).move_to(0.0, self.y - gap).line_to(self.width, self.y - gap).stroke();
        self.y -= gap * 2.0;
    }
}

impl Receipt {
    pub fn pdf(&self, paper: Paper) -> Vec<u8> {
        let (page_width, margin, size) = if paper == Paper::A4 { (595.28, 62.0, 11.0) } else { (226.77, 12.0, 8.5) };
        let mut pen = Pen { content: Content::new(), y: 0.0, width: page_width - 2.0 * margin };
        if let Some(banner) = &self.banner {
            let height = pen.lines(banner, BOLD, size, size).len() as f32 * size * 1.3 + size;
            pen.content.rect(0.0, -height, pen.width, height).fill_nonzero().set_fill_gray(1.0);
            pen.y -= size / 2.0;
            pen.write(banner, BOLD, size, size);
            pen.content.set_fill_gray(0.0);
            pen.y -= size * 1.5;
        }
        pen.write(&self.title, BOLD, size * 1.3, 0.0);
        pen.rule(size * 0.7);
        pen.write(&self.placa, MONO, size * 4.0, 0.0);
        pen.write(&self.status[0], BOLD, size * 1.15, 0.0);
        pen.write(&self.status[1], PLAIN, size, 0.0);
        pen.rule(size * 0.9);
        for (label, value) in &self.rows {
            let top = pen.y;
            pen.write(label, PLAIN, size * 0.9, 0.0);
            // A sheet has room for the value beside its label; a roll does not.
            let indent = if paper == Paper::A4 { 150.0 } else { 0.0 };
            pen.y = if paper == Paper::A4 { top } else { pen.y };
            pen.write(value, MONO, size, indent);
            pen.y -= size * 0.45;
        }
        pen.rule(size * 0.6);
        pen.write(&self.footer, PLAIN, size * 0.85, 0.0);

        let height = if paper == Paper::A4 { 841.89 } else { 2.0 * margin - pen.y };
        let mut origin = Content::new();
        origin.transform([1.0, 0.0, 0.0, 1.0, margin, height - margin]);
        let (mut pdf, [catalog, tree, page_id, stream, info]) = (Pdf::new(), [1, 2, 3, 4, 5].map(Ref::new));
        pdf.catalog(catalog).pages(tree);
        pdf.pages(tree).kids([page_id]).count(1);
        pdf.document_info(info).title(TextStr(&format!("{} {}", self.title, self.placa)));
        pdf.stream(stream, &[&origin.finish()[..], b"\n", &pen.content.finish()].concat());
        let fonts: Vec<_> = [PLAIN, BOLD, MONO].into_iter().zip((6..).map(Ref::new)).collect();
        for (font, id) in &fonts {
            pdf.type1_font(*id).base_font(Name(font.0)).encoding_predefined(Name(b"WinAnsiEncoding"));
        }
        let mut page = pdf.page(page_id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, page_width, height)).contents(stream);
        page.resources().fonts().pairs(fonts.iter().map(|(font, id)| (Name(font.0), *id)));
        page.finish();
        pdf.finish()
    }
}
