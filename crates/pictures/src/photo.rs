//! JPEG, PNG and WebP files.

use std::io::Cursor;

use domain::{Code, Context, Result};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, codecs::jpeg::JpegEncoder};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use crate::Grey;

const MAX_MEGAPIXELS: u64 = 120;
const QUALITY: u8 = 80;

pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
    let is_within = u64::from(width) * u64::from(height) <= MAX_MEGAPIXELS * 1_000_000;
    if is_within { Ok(()) } else { Err(Code::PictureTooLarge.with("megapixels", MAX_MEGAPIXELS)) }
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().context(Code::PictureDamaged)?;
    reader.no_limits();
    let decoder = reader.into_decoder().context(Code::PictureDamaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height).map(|()| decoder)
}

/// What is transparent is taken for paper.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0;
        [red, green, blue].map(|value| !((u16::from(!value) * u16::from(alpha) / 255) as u8)).into()
    })
}

/// A JPEG stores its brightness apart, and decoding that alone takes half the time. None for one that does not.
pub(crate) fn brightness_of_jpeg(bytes: &[u8]) -> Option<Grey> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::Luma);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().ok()?;
    let (width, height) = decoder.output_dimensions()?;
    check_size(width as u32, height as u32).ok()?;
    if !matches!(decoder.input_colorspace()?, ColorSpace::YCbCr | ColorSpace::Luma) {
        return None;
    }
    Some(Grey { pixels: decoder.decode().ok()?, width, height })
}

pub fn grey(bytes: &[u8]) -> Result<Grey> {
    let is_jpeg = image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg);
    if is_jpeg && let Some(grey) = brightness_of_jpeg(bytes) {
        return Ok(grey);
    }
    let picture = on_white(DynamicImage::from_decoder(open(bytes)?).context(Code::PictureDamaged)?);
    Ok(Grey::from_colour::<3>(&picture, picture.width() as usize, picture.height() as usize))
}

/// The picture as a new JPEG: upright, with no side longer than `longest`, and with none of the file's metadata.
pub fn redrawn(bytes: &[u8], longest: u32) -> Result<Vec<u8>> {
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().context(Code::PictureDamaged)?;
    let mut picture = DynamicImage::from(on_white(DynamicImage::from_decoder(decoder).context(Code::PictureDamaged)?));
    if picture.width().max(picture.height()) > longest {
        picture = picture.thumbnail(longest, longest);
    }
    picture.apply_orientation(orientation);
    jpeg(&picture)
}

/// The same in grey, which is enough for a document and takes a third of the time.
pub fn redrawn_in_grey(bytes: &[u8], longest: u32) -> Result<Vec<u8>> {
    let orientation = open(bytes)?.orientation().context(Code::PictureDamaged)?;
    let whole = grey(bytes)?;
    let scale = longest as f32 / whole.longest_side();
    let mut picture =
        if scale < 1.0 { whole.scaled(scale).ok_or(Code::PictureDamaged)? } else { whole }.into_image()?;
    picture.apply_orientation(orientation);
    jpeg(&picture)
}

pub(crate) fn jpeg(picture: &DynamicImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, QUALITY)).context(Code::PictureDamaged)?;
    Ok(bytes)
}
