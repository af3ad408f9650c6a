//! The small pictures of listings.

use std::io::Cursor;

use anyhow::{Context, Result};
use brushfire_formats::image::Image;
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbaImage};

const SIZE: (u32, u32) = (640, 480);

/// A JPEG file. Made from pixels, it carries nothing else of an author's file onto a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Thumbnail(pub Vec<u8>);

impl Thumbnail {
    pub(crate) const MOST_BYTES: u64 = 512 << 10;

    /// Cropped to 4:3.
    pub fn of(Image { width, height, rgba }: Image) -> Result<Self> {
        let whole = RgbaImage::from_raw(width, height, rgba).context("the picture has no pixels")?;
        // Cropping first keeps a long, thin picture from being scaled up to a huge one.
        let (w, h) = (width.min(height * SIZE.0 / SIZE.1).max(1), height.min(width * SIZE.1 / SIZE.0).max(1));
        let middle = DynamicImage::from(whole).crop_imm((width - w) / 2, (height - h) / 2, w, h);
        let mut file = Cursor::new(Vec::new());
        middle.resize_exact(SIZE.0, SIZE.1, FilterType::Triangle).into_rgb8().write_to(&mut file, ImageFormat::Jpeg)?;
        Ok(Self(file.into_inner()))
    }

    /// None if it is damaged, or larger than [`Self::of`] makes it.
    pub fn decode(&self) -> Option<Image> {
        let (mut reader, mut limits) =
            (ImageReader::with_format(Cursor::new(&self.0), ImageFormat::Jpeg), Limits::default());
        (limits.max_image_width, limits.max_image_height) = (Some(SIZE.0), Some(SIZE.1));
        reader.limits(limits);
        let rgb = reader.decode().ok()?.into_rgb8();
        Some(Image::from_rgb(rgb.width(), rgb.height(), &rgb))
    }
}
