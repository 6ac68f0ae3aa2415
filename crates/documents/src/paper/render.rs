//! Writes pages that were laid out as a PDF.

use domain::{Code, Context, Result};
use krilla::{
    color::luma,
    embed::{AssociationKind, EmbeddedFile, MimeType},
    geom::{PathBuilder, Point, Rect, Size, Transform},
    metadata::Metadata,
    page::PageSettings,
    paint::Fill,
    surface::Surface,
};

use super::{
    Document, Enclosure,
    layout::{Area, Mark, Page},
    text::Fonts,
};

pub(super) fn pdf(document: Document, pages: Vec<Page>, fonts: &Fonts) -> Result<Vec<u8>> {
    let mut pdf = krilla::Document::new();
    pdf.set_metadata(Metadata::new().title(format!("{} · {}", document.title, document.subject)));
    for Page { width, height, marks } in pages {
        let mut page = pdf.start_page_with(PageSettings::from_wh(width, height).ok_or(Code::Unexpected)?);
        let mut surface = page.surface();
        marks.into_iter().try_for_each(|mark| draw(&mut surface, mark, fonts)).ok_or(Code::Unexpected)?;
    }
    for Enclosure { name, bytes } in document.enclosures {
        let file = EmbeddedFile {
            path: name,
            mime_type: MimeType::new("text/xml"),
            description: None,
            association_kind: AssociationKind::Supplement,
            data: bytes.into(),
            modification_date: None,
            compress: Some(true),
            location: None,
        };
        pdf.embed_file(file).ok_or(Code::Unexpected)?;
    }
    pdf.finish().context(Code::Unexpected)
}

fn draw(surface: &mut Surface, mark: Mark, fonts: &Fonts) -> Option<()> {
    let ink = |grey| Some(Fill { paint: luma::Color::new(grey).into(), ..Fill::default() });
    match mark {
        Mark::Line { text, style, left, baseline } => {
            let face = fonts.face(style.weight);
            let glyphs: Vec<_> = face.glyphs(&text).collect();
            surface.set_fill(ink(style.grey));
            surface.draw_glyphs(Point::from_xy(left, baseline), &glyphs, face.font.clone(), &text, style.size, false);
        }
        Mark::Fill { area: Area { left, top, width, height }, grey } => {
            let mut path = PathBuilder::new();
            path.push_rect(Rect::from_xywh(left, top, width, height)?);
            surface.set_fill(ink(grey));
            surface.draw_path(&path.finish()?);
        }
        Mark::Picture { area: Area { left, top, width, height }, image } => {
            let size = Size::from_wh(width, height)?;
            surface.push_transform(&Transform::from_translate(left, top));
            surface.draw_image(image, size);
            surface.pop();
        }
    }
    Some(())
}
