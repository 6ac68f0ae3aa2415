//! A made-up CRLV-e, drawn with the positions, font encodings and drawing order measured on real ones.
//!
//! Its fonts are not embedded, and it says across the page that it is a sample.

use std::{collections::BTreeMap, io::Write};

use anyhow::Result;
use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, Str,
    types::{CidFontType, SystemInfo, UnicodeCmap},
};
use qrcode::{Color, EcLevel, QrCode};

use crate::vio::{self, Issuer};

const LABEL_SIZE: f32 = 5.85;
/// In thousandths of an em.
const LABEL_WIDTH: f32 = 560.0;
const PAGE: (f32, f32) = (595.276, 841.89);
/// A code's image has this many pixels to a side, margins included, and so not a whole number to a module.
const CODE_PIXELS: usize = 591;
const CODE_MARGIN: usize = 24;
/// The left, bottom and width of the CRLV's own code, and then of the two in the advertisement at its foot.
const CODE_PLACES: [[f32; 3]; 3] = [[163.0, 645.0, 111.0], [340.0, 60.0, 62.0], [450.0, 60.0, 62.0]];
const ADVERTISEMENTS: [&str; 2] = [
    "https://loja.example/aplicativos/carteira-digital/para-android",
    "https://loja.example/aplicativos/carteira-digital/para-iphone",
];

/// Labels in the order drawn. Those in one row of this table share one `TJ`.
const LABELS: &[(f32, &[(f32, &str)])] = &[
    (816.85, &[(53.12, "REPÚBLICA FEDERATIVA DO BRASIL")]),
    (746.69, &[(31.02, "CÓDIGO RENAVAM")]),
    (694.19, &[(31.02, "ANO FABRICAÇÃO")]),
    (561.18, &[(383.19, "AMOSTRA FICTÍCIA, SEM VALOR LEGAL")]),
    (772.69, &[(316.67, "CATEGORIA")]),
    (772.69, &[(510.56, "CAPACIDADE")]),
    (734.43, &[(316.67, "POTÊNCIA/CILINDRADA")]),
    (734.43, &[(510.34, "PESO BRUTO TOTAL")]),
    (708.18, &[(453.07, "CMT"), (503.90, "EIXOS"), (538.37, "LOTAÇÃO")]),
    (694.19, &[(102.66, "ANO MODELO")]),
    (720.44, &[(31.02, "PLACA"), (102.66, "EXERCÍCIO")]),
    (708.18, &[(316.67, "MOTOR")]),
    (681.93, &[(316.67, "CARROCERIA")]),
    (409.93, &[(27.65, "OBSERVAÇÕES DO VEÍCULO")]),
    (655.68, &[(316.67, "NOME")]),
    (599.43, &[(316.67, "LOCAL")]),
    (599.48, &[(509.84, "DATA")]),
    (625.93, &[(463.00, "CPF / CNPJ")]),
    (530.58, &[(316.67, "CAT. TARIF"), (388.71, "DATA DE QUITAÇÃO"), (467.05, "PAGAMENTO")]),
    (668.01, &[(31.02, "NÚMERO DO CRV")]),
    (564.18, &[(31.02, "MARCA / MODELO / VERSÃO")]),
    (493.68, &[(31.02, "PLACA ANTERIOR / UF"), (130.42, "CHASSI")]),
    (458.43, &[(31.02, "COR PREDOMINANTE")]),
    (528.93, &[(31.02, "ESPÉCIE / TIPO")]),
    (458.43, &[(102.43, "COMBUSTÍVEL")]),
    (599.43, &[(31.02, "CÓDIGO DE SEGURANÇA DO CLA")]),
    (599.43, &[(161.90, "CAT")]),
    (698.65, &[(202.93, "QRCode")]),
];

/// Each value's field, its position, and what is printed when the vehicle has no such field.
const VALUES: &[(&str, f32, f32, &str)] = &[
    ("renavam", 31.05, 733.00, ""),
    ("placa", 31.05, 706.75, ""),
    ("exercicio", 102.63, 706.75, ""),
    ("ano_fabricacao", 31.05, 680.50, ""),
    ("ano_modelo", 102.63, 680.50, ""),
    ("", 31.05, 654.25, vio::CRV_NUMBER),
    ("", 31.05, 576.67, vio::CLA_SECURITY_CODE),
    ("", 162.26, 576.67, "***"),
    ("marca_modelo", 31.05, 541.42, ""),
    ("especie", 31.05, 506.17, ""),
    ("", 31.05, 470.92, "XYZ9876/SP"),
    ("chassi", 130.62, 470.92, ""),
    ("cor", 31.05, 435.67, ""),
    ("combustivel", 102.63, 435.67, ""),
    ("categoria", 316.17, 761.67, ""),
    ("capacidade_kg", 509.73, 746.92, "*.*"),
    ("", 316.17, 720.67, "256CV/7200"),
    ("pbt_kg", 509.73, 720.67, "*.*"),
    ("motor", 316.17, 694.42, ""),
    ("cmt_kg", 453.52, 694.42, "*.*"),
    ("eixos", 504.35, 694.42, "*"),
    ("", 538.43, 694.42, "02P"),
    ("carroceria", 316.17, 668.17, "NãO APLICAVEL"),
    ("proprietario_nome", 316.17, 643.58, ""),
    ("proprietario_documento", 462.86, 611.92, ""),
    ("", 316.17, 576.67, "CIDADE EXEMPLO RS"),
    ("", 509.73, 576.67, "04/01/2027"),
    ("", 28.05, 391.61, "AMOSTRA SEM VALOR - ALIENACAO 00.000.000/0001-91"),
    ("", 316.17, 512.68, "*"),
    ("", 316.17, 474.96, "*"),
    ("", 316.17, 434.28, "*"),
];

#[derive(Clone)]
pub struct Page {
    /// By the console's field names, as printed: weights in tonnes.
    pub fields: BTreeMap<String, String>,
    pub title: &'static str,
    /// The newer template, which has a footer.
    pub senatran: bool,
    /// Applied to the whole page, as by a program that saves it again.
    pub matrix: [f32; 6],
    /// The images of its codes, in the order of [`CODE_PLACES`].
    pub codes: Vec<Vec<u8>>,
}

/// One bit to a pixel, deflated.
fn code_image(content: &[u8]) -> Result<Vec<u8>> {
    let code = QrCode::with_error_correction_level(content, EcLevel::L).map_err(anyhow::Error::msg)?;
    let inside = CODE_PIXELS - 2 * CODE_MARGIN;
    let module = |pixel: usize| Some(pixel.checked_sub(CODE_MARGIN).filter(|at| *at < inside)? * code.width() / inside);
    let mut image = ZlibEncoder::new(Vec::new(), Compression::fast());
    for y in 0..CODE_PIXELS {
        let is_white = |x: usize| module(x).zip(module(y)).is_none_or(|at| code[at] == Color::Light);
        let byte = |first: usize| (first..first + 8).fold(0, |byte, x| byte << 1 | u8::from(is_white(x)));
        image.write_all(&(0..CODE_PIXELS).step_by(8).map(byte).collect::<Vec<_>>())?;
    }
    Ok(image.finish()?)
}

impl Page {
    /// With no code.
    pub fn new(fields: BTreeMap<String, String>) -> Self {
        let title = "CERTIFICADO DE REGISTRO E LICENCIAMENTO DE VEÍCULO - DIGITAL";
        Self { fields, title, senatran: true, matrix: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0], codes: Vec::new() }
    }

    /// With a code that was issued now, under Treinamento's key.
    pub fn signed(fields: BTreeMap<String, String>) -> Result<Self> {
        let code = Issuer::training()?.code(&fields, vio::CRLV, jiff::Timestamp::now().as_second().try_into()?)?;
        Self::new(fields).with_code(&code)
    }

    pub fn with_code(self, code: &[u8]) -> Result<Self> {
        let codes = [code].into_iter().chain(ADVERTISEMENTS.map(str::as_bytes)).map(code_image);
        Ok(Self { codes: codes.collect::<Result<_>>()?, ..self })
    }

    /// The fixed artwork: a single-byte font of size 1, scaled by its matrix, on a flipped page.
    fn labels(&self, content: &mut Content) {
        content.save_state().transform([1.0, 0.0, 0.0, -1.0, 0.0, PAGE.1]).begin_text().set_font(Name(b"L"), 1.0);
        let agency = if self.senatran {
            "SECRETARIA NACIONAL DE TRÂNSITO - SENATRAN"
        } else {
            "DEPARTAMENTO NACIONAL DE TRÂNSITO - DENATRAN"
        };
        let own = [(805.85, [(53.12, agency)]), (784.31, [(31.02, "DETRAN-")]), (772.65, [(31.02, self.title)])];
        for (y, row) in LABELS.iter().copied().chain(own.iter().map(|(y, row)| (*y, &row[..]))) {
            let size = if row[0].1 == "DETRAN-" { 4.44 } else { LABEL_SIZE };
            content.set_text_matrix([size, 0.0, 0.0, -size, row[0].0, PAGE.1 - y]);
            let (mut show, mut pen) = (content.show_positioned(), row[0].0);
            let mut items = show.items();
            for (x, text) in row {
                items.adjust((pen - x) / size * 1000.0).show(Str(&encoding_rs::WINDOWS_1252.encode(text).0));
                pen = x + text.chars().count() as f32 * LABEL_WIDTH / 1000.0 * size;
            }
        }
        content.end_text().restore_state();
    }

    /// The values: two-byte glyph numbers that only the font's ToUnicode table explains.
    fn values(&self, content: &mut Content, glyphs: &mut Vec<char>) {
        let field = |name: &str| self.fields.get(name).filter(|text| !text.is_empty());
        let values = VALUES.iter().map(|(name, x, y, empty)| {
            let text = match (*name, field(name)) {
                ("especie", Some(especie)) => format!("{especie} {}", field("tipo").map_or("", |tipo| tipo)),
                (name, Some(weight)) if name.ends_with("_kg") => weight.replace(',', "."),
                (_, text) => text.map_or(*empty, |text| text).to_owned(),
            };
            (text, *x, *y, 10.0)
        });
        let footer = "Documento emitido por DETRAN RS (A1B2C3D4) em 04/01/2027 às 10:00:00.";
        let small = [
            field("uf").map(|uf| (uf.clone(), 51.02, 784.31, 4.44)),
            self.senatran.then(|| (footer.to_owned(), 31.05, 425.42, 4.44)),
        ];
        for (text, x, y, size) in values.chain(small.into_iter().flatten()).filter(|(text, ..)| !text.is_empty()) {
            let mut number = |character| {
                glyphs.extend((!glyphs.contains(&character)).then_some(character));
                (glyphs.iter().position(|known| *known == character).unwrap_or_default() as u16 + 3).to_be_bytes()
            };
            let bytes: Vec<u8> = text.chars().flat_map(&mut number).collect();
            content.begin_text().set_font(Name(b"V"), size).next_line(x, y).show(Str(&bytes)).end_text();
        }
    }
}

/// As in files that were joined, each page has its own value font under the same name.
pub fn pdf(pages: &[Page]) -> Vec<u8> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, label_font] = [(); 3].map(|()| next.bump());
    let info = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
    let mut font = pdf.indirect(label_font).dict();
    font.pair(Name(b"Type"), Name(b"Font"))
        .pair(Name(b"Subtype"), Name(b"TrueType"))
        .pair(Name(b"BaseFont"), Name(b"AAALFE+OpenSans-Regular"));
    font.pair(Name(b"Encoding"), Name(b"WinAnsiEncoding")).pair(Name(b"FirstChar"), 32).pair(Name(b"LastChar"), 255);
    font.insert(Name(b"Widths")).array().items([LABEL_WIDTH as i32; 224]);
    font.finish();
    let mut kids = Vec::new();
    for page in pages {
        let [id, stream, value_font, cid_font, descriptor, to_unicode] = [(); 6].map(|()| next.bump());
        let (mut content, mut glyphs) = (Content::new(), Vec::new());
        content.transform(page.matrix);
        page.labels(&mut content);
        page.values(&mut content, &mut glyphs);
        let mut images = Vec::new();
        for ((image, [left, bottom, width]), name) in page.codes.iter().zip(CODE_PLACES).zip([b"A", b"B", b"C"]) {
            let id = next.bump();
            let mut object = pdf.image_xobject(id, image);
            object.width(CODE_PIXELS as i32).height(CODE_PIXELS as i32).bits_per_component(1);
            object.color_space_name(Name(b"DeviceGray")).filter(Filter::FlateDecode);
            content.save_state().transform([width, 0.0, 0.0, width, left, bottom]).x_object(Name(name)).restore_state();
            images.push((Name(name), id));
        }
        pdf.stream(stream, &content.finish());

        let name = Name(b"AAAMGH+FreeMonoBold");
        let mut map = UnicodeCmap::new(Name(b"Custom"), info);
        (3_u16..).zip(glyphs).for_each(|(number, character)| map.pair(number, character));
        pdf.cmap(to_unicode, &map.finish());
        pdf.font_descriptor(descriptor).name(name);
        pdf.cid_font(cid_font)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(info)
            .font_descriptor(descriptor)
            .widths()
            .consecutive(3, [600.0; 128]);
        pdf.type0_font(value_font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(cid_font)
            .to_unicode(to_unicode);

        let mut sheet = pdf.page(id);
        sheet.parent(tree).media_box(Rect::new(0.0, 0.0, PAGE.0, PAGE.1)).contents(stream);
        let mut resources = sheet.resources();
        resources.fonts().pair(Name(b"L"), label_font).pair(Name(b"V"), value_font);
        resources.x_objects().pairs(images);
        kids.push(id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.catalog(catalog).pages(tree);
    pdf.finish()
}
