//! A PDF's pages as pictures: the images that they draw, or the whole of one drawn anew.

use domain::{Code, Problem, Result};
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps, InterpreterCache,
        InterpreterSettings, LumaData, SoftMask, font::GlyphRun, interpret_page,
    },
    hayro_syntax::{self, Filter, LoadPdfError, Pdf},
    kurbo::{Affine, BezPath, Rect},
    vello_cpu::color::palette::css::WHITE,
};

use crate::{Grey, photo};

/// The longest side of a page that is drawn to be searched: 240 dpi on A4.
const DRAWN_SIDE: u32 = 2800;
/// No large code can be read in fewer pixels.
const LEAST_SIDE: u32 = 57;
/// Nor drawn with fewer lines.
const LEAST_SEGMENTS: usize = 500;

pub struct Document(Pdf);

pub struct Page<'a>(&'a hayro_syntax::page::Page<'a>);

/// How an image stands on its page.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// It covers most of the page.
    Scan,
    Square,
    Other,
}

/// What a page draws besides its text.
#[derive(Default)]
pub struct Artwork {
    images: Vec<Shape>,
    path_segments: usize,
}

impl Artwork {
    pub fn has_scan(&self) -> bool {
        self.images.contains(&Shape::Scan)
    }

    /// Whether drawing the whole page could show a code. One of text and a few lines cannot.
    pub fn may_form_a_code(&self) -> bool {
        !self.images.is_empty() || self.path_segments >= LEAST_SEGMENTS
    }
}

impl Document {
    /// One that needs no password to be read opens, even if it is encrypted.
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        Pdf::new(bytes).map(Self).map_err(|error| match error {
            LoadPdfError::Decryption(cause) => Code::PdfProtected.because(format!("{cause:?}")),
            LoadPdfError::Invalid => Problem::from(Code::PdfDamaged),
        })
    }

    pub fn pages(&self) -> impl ExactSizeIterator<Item = Page<'_>> {
        self.0.pages().iter().map(Page)
    }
}

impl Page<'_> {
    /// Hands over each image that the page draws and whose shape is wanted.
    pub fn each_image(&self, is_wanted: &dyn Fn(Shape) -> bool, take: &mut dyn FnMut(Grey)) -> Result<Artwork> {
        let (width, height) = self.0.base_dimensions();
        let page_area = f64::from(width * height);
        let mut images = Images { page_area, is_wanted, take, artwork: Ok(Artwork::default()) };
        let everywhere = Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX);
        let (cache, settings) = (InterpreterCache::new(), InterpreterSettings::default());
        let mut context = Context::new(Affine::IDENTITY, everywhere, &cache, self.0.xref(), settings);
        interpret_page(self.0, &mut context, &mut images);
        images.artwork
    }

    fn draw(&self, longest_side: u32) -> Grey {
        let (width, height) = self.0.render_dimensions();
        let scale = longest_side as f32 / width.max(height);
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let (cache, settings) = (RenderCache::new(), InterpreterSettings::default());
        let drawn = hayro::render(self.0, &cache, &settings, &RenderSettings::default(), &size);
        Grey::from_colour::<4>(drawn.data_as_u8_slice(), drawn.width().into(), drawn.height().into())
    }

    /// For a code that is drawn as shapes, or cut up among several images.
    pub fn grey(&self) -> Grey {
        self.draw(DRAWN_SIDE)
    }

    /// As a JPEG in grey.
    pub fn redrawn(&self, longest_side: u32) -> Result<Vec<u8>> {
        photo::jpeg(&self.draw(longest_side).into_image()?)
    }
}

/// Stands where a renderer would, and draws nothing.
struct Images<'t> {
    page_area: f64,
    is_wanted: &'t dyn Fn(Shape) -> bool,
    take: &'t mut dyn FnMut(Grey),
    artwork: Result<Artwork>,
}

fn from_luma(LumaData { data, width, height, .. }: LumaData) -> Grey {
    Grey { pixels: data, width: width as usize, height: height as usize }
}

fn decode(image: &Image) -> Option<Grey> {
    let mut grey = None;
    match image {
        // A stencil is bright where it lets the ink through.
        Image::Stencil(stencil) => stencil.with_stencil(|mask, _| grey = Some(from_luma(mask).inverted()), None),
        Image::Raster(raster) => {
            if raster.stream().filters()[..] == [Filter::DctDecode]
                && let Some(brightness) = photo::brightness_of_jpeg(&raster.stream().raw_data())
            {
                return Some(brightness);
            }
            let take = |data, _| match data {
                ImageData::Luma(luma) => grey = Some(from_luma(luma)),
                ImageData::Rgb(rgb) => grey = Some(Grey::from_colour::<3>(&rgb.data, rgb.width as _, rgb.height as _)),
            };
            raster.with_rgba(take, None);
        }
    }
    grey
}

impl<'a> Device<'a> for Images<'_> {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (width, height) = (image.width(), image.height());
        if let Err(too_large) = photo::check_size(width, height) {
            self.artwork = Err(too_large);
        }
        let Ok(artwork) = &mut self.artwork else { return };
        let covered = props.transform.determinant().abs() * f64::from(width) * f64::from(height);
        let shape = match covered > self.page_area / 2.0 {
            true => Shape::Scan,
            false if width.abs_diff(height) <= width / 10 => Shape::Square,
            false => Shape::Other,
        };
        artwork.images.push(shape);
        if width.min(height) >= LEAST_SIDE
            && (self.is_wanted)(shape)
            && let Some(grey) = decode(&image)
        {
            (self.take)(grey);
        }
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        if let Ok(artwork) = &mut self.artwork {
            artwork.path_segments += path.elements().len();
        }
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
