//! A picture in shades of grey, which is all that reading a code needs.

use domain::{Code, Result};
use image::{DynamicImage, GrayImage};
use pic_scale::{ImageSize, ImageStore, ImageStoreMut, ResamplingFunction, Scaler};

pub struct Grey {
    pub(crate) pixels: Vec<u8>,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

/// A part of a picture, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn contains(self, x: f32, y: f32) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }
}

impl Grey {
    /// Takes the first three of each pixel's `CHANNELS` bytes for red, green and blue.
    pub(crate) fn from_colour<const CHANNELS: usize>(bytes: &[u8], width: usize, height: usize) -> Self {
        let brightness = |pixel: &[u8; CHANNELS]| {
            ((77 * u16::from(pixel[0]) + 150 * u16::from(pixel[1]) + 29 * u16::from(pixel[2])) >> 8) as u8
        };
        Self { pixels: bytes.as_chunks().0.iter().map(brightness).collect(), width, height }
    }

    pub(crate) fn into_image(self) -> Result<DynamicImage> {
        Ok(GrayImage::from_raw(self.width as u32, self.height as u32, self.pixels).ok_or(Code::PictureDamaged)?.into())
    }

    pub(crate) fn longest_side(&self) -> f32 {
        self.width.max(self.height) as f32
    }

    /// As much of the area as lies in the picture.
    pub(crate) fn part(&self, area: Area) -> Self {
        let within = |position: f32, length: usize| (position as usize).min(length);
        let columns = within(area.left, self.width)..within(area.right, self.width);
        let rows = within(area.top, self.height)..within(area.bottom, self.height);
        let lines: Vec<_> = rows.clone().map(|row| &self.pixels[row * self.width..][columns.clone()]).collect();
        Self { pixels: lines.concat(), width: columns.len(), height: rows.len() }
    }

    /// None if nothing would be left of it.
    pub(crate) fn scaled(&self, scale: f32) -> Option<Self> {
        let [width, height] = [self.width, self.height].map(|length| (length as f32 * scale).round() as usize);
        let filter = if scale > 0.6 { ResamplingFunction::CatmullRom } else { ResamplingFunction::Bilinear };
        self.resampled(width, height, filter)
    }

    fn resampled(&self, width: usize, height: usize, filter: ResamplingFunction) -> Option<Self> {
        let source = ImageStore::from_slice(&self.pixels, self.width, self.height).ok()?;
        let plan = Scaler::new(filter).plan_planar_resampling(source.size(), ImageSize::new(width, height)).ok()?;
        let mut pixels = vec![0; width * height];
        plan.resample(&source, &mut ImageStoreMut::from_slice(&mut pixels, width, height).ok()?).ok()?;
        Some(Self { pixels, width, height })
    }

    /// Gives each pixel the value that `mix` makes of it and of the average over about `reach` pixels around it.
    fn against_surroundings(&self, reach: f32, mix: impl Fn(f32, f32) -> f32) -> Option<Self> {
        let mut mixed = self.scaled(1.0 / reach)?.resampled(self.width, self.height, ResamplingFunction::Bilinear)?;
        for (around, own) in mixed.pixels.iter_mut().zip(&self.pixels) {
            *around = mix(f32::from(*own), f32::from(*around)) as u8;
        }
        Some(mixed)
    }

    /// With shadows taken out, and blur partly undone, for a code whose modules are about `module` pixels wide.
    pub(crate) fn enhanced(&self, module: f32) -> Option<Self> {
        let even = self.against_surroundings(4.0 * module, |own, around| 128.0 * own / (around + 1.0))?;
        even.against_surroundings(0.8 * module, |own, around| own + 1.5 * (own - around))
    }

    pub(crate) fn inverted(&self) -> Self {
        Self { pixels: self.pixels.iter().map(|pixel| !pixel).collect(), ..*self }
    }
}
