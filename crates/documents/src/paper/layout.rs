//! Where each part of a document goes. Lengths are in points, from the top left of a page.

use domain::{Code, Context, Result};
use krilla::image::Image;

use super::{
    Block, Document, Letterhead, Paper, Photo,
    text::{Fonts, Style, Weight},
};

const A4: (f32, f32) = (595.28, 841.89);
const ROLL_WIDTH: f32 = 226.77;
const BLACK: u8 = 0;
const MUTED: u8 = 85;
const RULE: u8 = 190;
const SHADE: u8 = 240;
const WHITE: u8 = 255;
const CELL_PADDING: f32 = 4.0;
/// A table with many columns gets smaller type, down to this.
const LEAST_TABLE_SIZE: f32 = 5.5;

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

pub(super) enum Mark {
    Line { text: String, style: Style, left: f32, baseline: f32 },
    Fill { area: Area, grey: u8 },
    Picture { area: Area, image: Image },
}

pub(super) struct Page {
    pub width: f32,
    pub height: f32,
    pub marks: Vec<Mark>,
}

/// Writes down the page, and begins another where the next thing does not fit.
struct Pen<'a> {
    document: &'a Document,
    fonts: &'a Fonts,
    pages: Vec<Vec<Mark>>,
    /// Of the usual text.
    size: f32,
    margin: f32,
    width: f32,
    /// Nothing but the footer goes below this.
    bottom: f32,
    y: f32,
}

pub(super) fn pages(document: &Document, fonts: &Fonts) -> Result<Vec<Page>> {
    let ((width, height), margin, size) = match document.paper {
        Paper::A4 => (A4, 50.0, 10.0),
        Paper::Wide => ((A4.1, A4.0), 36.0, 9.0),
        Paper::Roll => ((ROLL_WIDTH, f32::INFINITY), 12.0, 8.5),
    };
    let bottom = height - margin - 3.0 * size;
    let mut pen = Pen { document, fonts, pages: Vec::new(), size, margin, width: width - 2.0 * margin, bottom, y: 0.0 };
    pen.begin_page();
    pen.letterhead(&document.letterhead)?;
    pen.paragraph(&document.title, pen.bold(1.5));
    for block in &document.blocks {
        pen.y += size;
        pen.block(block)?;
    }
    let end = pen.footers();
    let height = if height.is_finite() { height } else { end + margin };
    Ok(pen.pages.into_iter().map(|marks| Page { width, height, marks }).collect())
}

fn image(jpeg: &[u8]) -> Result<Image> {
    Image::from_jpeg(jpeg.to_vec().into(), true).context(Code::PictureDamaged)
}

/// As large as fits the room, at its top left.
fn fitted(image: &Image, room: Area) -> Area {
    let (width, height) = (image.size().0 as f32, image.size().1 as f32);
    let scale = (room.width / width).min(room.height / height);
    Area { width: width * scale, height: height * scale, ..room }
}

impl Pen<'_> {
    fn is_roll(&self) -> bool {
        self.document.paper == Paper::Roll
    }

    fn regular(&self, times: f32) -> Style {
        Style { weight: Weight::Regular, size: times * self.size, grey: BLACK }
    }

    fn bold(&self, times: f32) -> Style {
        Style { weight: Weight::Bold, ..self.regular(times) }
    }

    /// A thermal printer has no grey.
    fn muted(&self, times: f32) -> Style {
        Style { grey: if self.is_roll() { BLACK } else { MUTED }, ..self.regular(times) }
    }

    fn mark(&mut self, mark: Mark) {
        if let Some(page) = self.pages.last_mut() {
            page.push(mark);
        }
    }

    /// A band across the page, which the pen does not move past.
    fn band(&mut self, height: f32, grey: u8) {
        self.mark(Mark::Fill { area: Area { left: self.margin, top: self.y, width: self.width, height }, grey });
    }

    fn rule(&mut self) {
        self.band(0.5, if self.is_roll() { BLACK } else { RULE });
    }

    /// Gives the height that the lines take. `indent` is from the margin.
    fn lines(&mut self, lines: Vec<String>, style: Style, indent: f32, top: f32) -> f32 {
        let height = lines.len() as f32 * style.line_height();
        for (number, text) in lines.into_iter().enumerate() {
            let baseline = top + number as f32 * style.line_height() + 1.03 * style.size;
            self.mark(Mark::Line { text, style, left: self.margin + indent, baseline });
        }
        height
    }

    fn height_of(&self, text: &str, style: Style, room: f32) -> f32 {
        self.fonts.wrap(text, style, room).len() as f32 * style.line_height()
    }

    fn write(&mut self, text: &str, style: Style, indent: f32, room: f32) {
        self.y += self.lines(self.fonts.wrap(text, style, room), style, indent, self.y);
    }

    fn paragraph(&mut self, text: &str, style: Style) {
        self.make_room(self.height_of(text, style, self.width));
        self.write(text, style, 0.0, self.width);
    }

    fn begin_page(&mut self) {
        self.pages.push(Vec::new());
        self.y = self.margin;
        let Document { banner, title, subject, .. } = self.document;
        if let Some(banner) = banner {
            let (style, room) = (Style { grey: WHITE, ..self.bold(1.0) }, self.width - self.size);
            self.band(self.height_of(banner, style, room) + 0.6 * self.size, BLACK);
            self.y += 0.3 * self.size;
            self.write(banner, style, self.size / 2.0, room);
            self.y += 1.3 * self.size;
        }
        if self.pages.len() > 1 {
            self.write(&format!("{title} · {subject}"), self.muted(0.9), 0.0, self.width);
            self.y += 0.6 * self.size;
        }
    }

    /// Says whether that took another page.
    fn make_room(&mut self, height: f32) -> bool {
        let is_full = self.y + height > self.bottom;
        if is_full {
            self.begin_page();
        }
        is_full
    }

    fn letterhead(&mut self, Letterhead { company, lines, logo }: &Letterhead) -> Result<()> {
        let (top, mut indent, mut below_logo) = (self.y, 0.0, self.y);
        if let Some(logo) = logo {
            let image = image(logo)?;
            let area =
                fitted(&image, Area { left: self.margin, top, width: 12.0 * self.size, height: 4.5 * self.size });
            self.mark(Mark::Picture { area, image });
            below_logo += area.height;
            // A sheet has room for the words beside the logo; a roll does not.
            if self.is_roll() {
                self.y = below_logo + self.size / 2.0;
            } else {
                indent = area.width + 1.4 * self.size;
            }
        }
        if !company.is_empty() {
            self.write(company, self.bold(1.15), indent, self.width - indent);
        }
        for line in lines {
            self.write(line, self.muted(0.9), indent, self.width - indent);
        }
        self.y = self.y.max(below_logo);
        if self.y > top {
            self.y += 0.8 * self.size;
            self.rule();
            self.y += self.size;
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<()> {
        match block {
            Block::Heading(text) => {
                // It stays with the start of what it heads.
                self.make_room(8.0 * self.size);
                self.paragraph(text, self.bold(1.15));
                self.y -= 0.7 * self.size;
            }
            Block::Text(text) => self.paragraph(text, self.regular(1.0)),
            Block::Plate(placa) => {
                self.y -= self.size;
                self.paragraph(placa, self.bold(3.6));
                self.y -= self.size;
            }
            Block::Status([status, meaning]) => self.status(status, meaning),
            Block::Facts(facts) => {
                facts.iter().filter(|(_, value)| !value.is_empty()).for_each(|(label, value)| self.fact(label, value));
            }
            Block::Totals(totals) => self.totals(totals),
            Block::Table { header, rows } => self.table(header, rows),
            Block::Photos(photos) => return photos.chunks(2).try_for_each(|pair| self.photos(pair)),
            Block::Sheet(sheet) => return self.sheet(sheet),
            Block::Signatures(signers) => self.signatures(signers),
        }
        Ok(())
    }

    fn status(&mut self, status: &str, meaning: &str) {
        let padding = if self.is_roll() { 0.0 } else { 0.8 * self.size };
        let (room, styles) = (self.width - 2.0 * padding, [self.bold(1.15), self.regular(1.0)]);
        let height = self.height_of(status, styles[0], room) + self.height_of(meaning, styles[1], room) + 2.0 * padding;
        self.make_room(height);
        if !self.is_roll() {
            self.band(height, SHADE);
        }
        self.y += padding;
        self.write(status, styles[0], padding, room);
        self.write(meaning, styles[1], padding, room);
        self.y += padding;
    }

    fn fact(&mut self, label: &str, value: &str) {
        let (label_style, value_style) = (self.muted(0.9), self.regular(1.0));
        if self.is_roll() {
            self.paragraph(label, label_style);
            self.paragraph(value, self.bold(1.0));
            self.y += 0.3 * self.size;
            return;
        }
        let (indent, padding) = (15.0 * self.size, 0.25 * self.size);
        let labels = self.fonts.wrap(label, label_style, indent - self.size);
        let values = self.fonts.wrap(value, value_style, self.width - indent);
        let height = labels.len().max(values.len()) as f32 * value_style.line_height() + 2.0 * padding;
        self.make_room(height);
        self.lines(labels, label_style, 0.0, self.y + padding + 0.1 * self.size);
        self.lines(values, value_style, indent, self.y + padding);
        self.y += height;
        self.rule();
    }

    fn totals(&mut self, totals: &[(String, usize)]) {
        let (padding, each) = (0.8 * self.size, self.width / totals.len() as f32);
        let (number_style, label_style) = (self.bold(1.9), self.muted(1.0));
        let height = number_style.line_height() + label_style.line_height() + 1.6 * padding;
        self.make_room(height);
        self.band(height, SHADE);
        for (place, (label, number)) in totals.iter().enumerate() {
            let (indent, top) = (place as f32 * each + padding, self.y + 0.6 * padding);
            let taken = self.lines(vec![number.to_string()], number_style, indent, top);
            self.lines(vec![label.clone()], label_style, indent, top + taken);
        }
        self.y += height;
    }

    /// The type's size, and each column's width. Words are kept whole if any size allows it.
    fn columns(&self, header: &[String], rows: &[Vec<String>]) -> (f32, Vec<f32>) {
        let em = Style { size: 1.0, ..self.regular(1.0) };
        let longest_word =
            |text: &str, style| text.split(' ').map(|word| self.fonts.width(word, style)).fold(0.0, f32::max);
        let (mut least, mut most) = (Vec::new(), Vec::new());
        for (column, title) in header.iter().enumerate() {
            let title = longest_word(title, Style { weight: Weight::Bold, ..em });
            let cells = rows.iter().filter_map(|row| row.get(column));
            least.push(cells.clone().map(|cell| longest_word(cell, em)).fold(title, f32::max).min(16.0) + 0.01);
            most.push(cells.map(|cell| self.fonts.width(cell, em)).fold(title, f32::max).min(40.0) + 0.01);
        }
        let room = self.width - 2.0 * CELL_PADDING * header.len() as f32;
        let (all_least, all_most) = (least.iter().sum::<f32>(), most.iter().sum::<f32>());
        let size = (room / all_least).clamp(LEAST_TABLE_SIZE, 0.9 * self.size);
        // What is left over goes to the columns that would wrap, and then to all.
        let spare = ((room / size - all_least) / (all_most - all_least).max(0.01)).clamp(0.0, 1.0);
        let shares: Vec<_> = least.iter().zip(most).map(|(least, most)| least + spare * (most - least)).collect();
        let whole: f32 = shares.iter().sum();
        (size, shares.into_iter().map(|share| room * share / whole).collect())
    }

    fn table(&mut self, header: &[String], rows: &[Vec<String>]) {
        let (size, widths) = self.columns(header, rows);
        let (title_style, cell_style) = (Style { size, ..self.bold(1.0) }, Style { size, ..self.regular(1.0) });
        let wrap = |cells: &[String], style: Style| {
            let lines: Vec<_> =
                cells.iter().zip(&widths).map(|(cell, width)| self.fonts.wrap(cell, style, *width)).collect();
            let height = lines.iter().map(Vec::len).max().unwrap_or_default() as f32 * style.line_height();
            (lines, height + 1.4 * CELL_PADDING)
        };
        let titles = wrap(header, title_style);
        let rows: Vec<_> = rows.iter().map(|row| wrap(row, cell_style)).collect();
        for (number, row) in rows.into_iter().enumerate() {
            let is_first = number == 0;
            if self.make_room(row.1 + if is_first { titles.1 } else { 0.0 }) || is_first {
                self.band(titles.1, SHADE);
                self.row(titles.clone(), title_style, &widths);
            }
            self.row(row, cell_style, &widths);
        }
    }

    fn row(&mut self, (cells, height): (Vec<Vec<String>>, f32), style: Style, widths: &[f32]) {
        let mut indent = CELL_PADDING;
        for (lines, width) in cells.into_iter().zip(widths) {
            self.lines(lines, style, indent, self.y + 0.7 * CELL_PADDING);
            indent += width + 2.0 * CELL_PADDING;
        }
        self.y += height;
        self.rule();
    }

    fn photos(&mut self, pair: &[Photo]) -> Result<()> {
        let (width, style) = ((self.width - self.size) / 2.0, self.muted(0.85));
        let height = 0.75 * width;
        self.make_room(height + 2.0 * style.line_height());
        let mut tallest = 0.0_f32;
        for (Photo { jpeg, caption }, indent) in pair.iter().zip([0.0, width + self.size]) {
            let image = image(jpeg)?;
            let area = fitted(&image, Area { left: self.margin + indent, top: self.y, width, height });
            self.mark(Mark::Picture { area, image });
            let words = self.lines(self.fonts.wrap(caption, style, width), style, indent, self.y + area.height + 2.0);
            tallest = tallest.max(area.height + words);
        }
        self.y += tallest + self.size;
        Ok(())
    }

    fn sheet(&mut self, Photo { jpeg, caption }: &Photo) -> Result<()> {
        self.begin_page();
        self.paragraph(caption, self.bold(1.15));
        self.y += self.size / 2.0;
        let image = image(jpeg)?;
        let area =
            fitted(&image, Area { left: self.margin, top: self.y, width: self.width, height: self.bottom - self.y });
        self.mark(Mark::Picture { area, image });
        self.y += area.height;
        Ok(())
    }

    fn signatures(&mut self, signers: &[String]) {
        let (gap, style) = (3.0 * self.size, self.muted(0.9));
        for row in signers.chunks(if self.is_roll() { 1 } else { 2 }) {
            let width = if self.is_roll() { self.width } else { (self.width - gap) / 2.0 };
            self.make_room(7.0 * self.size);
            self.y += 4.0 * self.size;
            let mut tallest = 0.0_f32;
            for (signer, indent) in row.iter().zip([0.0, width + gap]) {
                let area = Area { left: self.margin + indent, top: self.y, width, height: 0.7 };
                self.mark(Mark::Fill { area, grey: BLACK });
                tallest = tallest.max(self.lines(self.fonts.wrap(signer, style, width), style, indent, self.y + 3.0));
            }
            self.y += tallest;
        }
    }

    /// Gives where the last one ends.
    fn footers(&mut self) -> f32 {
        let (bodies, style) = (std::mem::take(&mut self.pages), self.muted(0.8));
        let (count, top) = (bodies.len(), if self.is_roll() { self.y } else { self.bottom } + self.size);
        for (body, number) in bodies.into_iter().zip(1..) {
            self.pages.push(body);
            self.y = top;
            self.rule();
            self.y += 0.4 * self.size;
            let mut room = self.width;
            if count > 1 {
                let place = format!("{number} / {count}");
                let indent = self.width - self.fonts.width(&place, style);
                self.lines(vec![place], style, indent, self.y);
                room -= 6.0 * self.size;
            }
            self.write(&self.document.footer, style, 0.0, room);
        }
        self.y
    }
}
