//! TGA, JPEG, PNG, WebP and BMP images.

use std::io::Cursor;

use image::{DynamicImage, ImageEncoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::{FormatError, signature};

/// The longest side that is read, in pixels.
pub const LARGEST_SIDE: u32 = 8192;

const TGA_HEADER_BYTES: usize = 18;
/// The bits of a TGA's last header byte that mirror it.
const TGA_ORIGIN_BITS: u8 = 0x30;
/// The bits that count alpha bits. Some exporters leave them at zero in a file that has alpha.
const TGA_ALPHA_BITS: u8 = 0x0f;

const READ: &str = "save it as PNG, JPEG, TGA, WebP or BMP";

/// Which way up a TGA is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TgaRows {
    /// As any viewer shows it.
    AsDeclared,
    /// Whatever its header says. Quake III reads it so, and what was made for that game relies on it.
    BottomUp,
}

/// The brightness of each pixel, from 0 to 1 and as fine as the file has it. The top row is first.
#[derive(Debug, Clone, PartialEq)]
pub struct Heightmap {
    pub width: u32,
    pub height: u32,
    pub levels: Vec<f32>,
}

/// Rows of RGBA bytes, top row first, with straight alpha.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Image {
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let rgba = (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect();
        Self { width, height, rgba }
    }

    /// Opaque, from rows of RGB bytes.
    pub fn from_rgb(width: u32, height: u32, rgb: &[u8]) -> Self {
        let pixels: Vec<_> = rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        Self { width, height, rgba: pixels.into_flattened() }
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels()[(y * self.width + x) as usize]
    }

    pub fn has_transparency(&self) -> bool {
        self.pixels().iter().any(|pixel| pixel[3] < u8::MAX)
    }

    pub fn to_png(&self) -> Vec<u8> {
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up)
            .write_image(&self.rgba, self.width, self.height, image::ExtendedColorType::Rgba8)
            .expect("an image with pixels can be written to memory");
        file
    }
}

/// The bytes decide the format. TGA has no signature, so only a `name` that ends in `.tga` is tried as one.
pub fn decode(name: &str, file: &[u8]) -> Result<Image, FormatError> {
    decode_with(name, file, TgaRows::AsDeclared)
}

pub fn decode_with(name: &str, file: &[u8], rows: TgaRows) -> Result<Image, FormatError> {
    Ok(match open(name, file, rows)? {
        // The library's own conversion goes through its colour spaces, and takes as long as the decoding.
        DynamicImage::ImageRgb8(rgb) => Image::from_rgb(rgb.width(), rgb.height(), &rgb),
        other => Image { width: other.width(), height: other.height(), rgba: other.into_rgba8().into_raw() },
    })
}

pub fn decode_heightmap(name: &str, file: &[u8], rows: TgaRows) -> Result<Heightmap, FormatError> {
    let rgb = open(name, file, rows)?.into_rgb16();
    let level = |pixel: &[u16; 3]| pixel.iter().copied().map(f32::from).sum::<f32>() / (3.0 * f32::from(u16::MAX));
    Ok(Heightmap { width: rgb.width(), height: rgb.height(), levels: rgb.as_chunks().0.iter().map(level).collect() })
}

/// The width times the height, without decoding. 0 if the header cannot be read.
pub(crate) fn count_pixels(name: &str, file: &[u8]) -> usize {
    let measure = |format| ImageReader::with_format(Cursor::new(file), format).into_dimensions().ok();
    let (width, height) = format_of(name, file).ok().and_then(measure).unwrap_or_default();
    (width as usize).saturating_mul(height as usize)
}

fn format_of(name: &str, file: &[u8]) -> Result<ImageFormat, FormatError> {
    let is_named_tga = name.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    match (image::guess_format(file), signature::unsupported(file)) {
        (Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::WebP | ImageFormat::Bmp)), _) => Ok(format),
        (_, Some(found)) => Err(FormatError::new(format!("this is {found}, and cannot be drawn; {READ}"))),
        _ if is_named_tga => Ok(ImageFormat::Tga),
        _ => Err(FormatError::new(format!("this is no kind of image that can be drawn; {READ}"))),
    }
}

fn open(name: &str, file: &[u8], rows: TgaRows) -> Result<DynamicImage, FormatError> {
    let decoded = match format_of(name, file)? {
        ImageFormat::Tga => read(&with_sound_tga_header(file, rows)?, ImageFormat::Tga)?,
        format => read(file, format)?,
    };
    if decoded.width() == 0 || decoded.height() == 0 {
        return Err(FormatError::new("the image has no pixels"));
    }
    Ok(decoded)
}

fn read(file: &[u8], format: ImageFormat) -> Result<DynamicImage, FormatError> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    reader.decode().map_err(|error| {
        FormatError::new(match error {
            ImageError::Limits(_) => format!("the image is over {LARGEST_SIDE} pixels across; scale it down"),
            ImageError::Unsupported(why) => format!("this kind of image cannot be drawn ({why}); save it as PNG"),
            other => format!("the image is cut off or damaged ({}); save it again", other.to_string().trim()),
        })
    })
}

fn with_sound_tga_header(file: &[u8], rows: TgaRows) -> Result<Vec<u8>, FormatError> {
    let cut_off = |what: &str, needed| FormatError::CutOff { what: what.to_owned(), needed, length: file.len() };
    let header = file.get(..TGA_HEADER_BYTES).ok_or_else(|| cut_off("a TGA header", TGA_HEADER_BYTES as u64))?;
    let side = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    // A run covers at most 128 pixels in at least two bytes.
    let shortest = side(12) * side(14) / 64;
    if shortest > file.len() as u64 {
        return Err(cut_off("its pixels", shortest));
    }
    let mut file = file.to_vec();
    if rows == TgaRows::BottomUp {
        file[17] &= !TGA_ORIGIN_BITS;
    }
    match file[16] {
        24 => file[17] &= !TGA_ALPHA_BITS,
        32 => file[17] = file[17] & !TGA_ALPHA_BITS | 8,
        _ => {}
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// One pixel wide, with a half-clear blue pixel stored before a solid red one.
    fn tga(descriptor: u8) -> Vec<u8> {
        [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 32, descriptor][..], &[255, 0, 0, 128, 0, 0, 255, 255]]
            .concat()
    }

    fn gradient() -> Image {
        Image::from_fn(5, 3, |x, y| [x as u8 * 50, y as u8 * 100, 7, 200])
    }

    #[test]
    fn a_tga_keeps_its_alpha_and_is_top_down_if_it_says_so_and_is_asked() {
        let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 128]);
        for (descriptor, as_declared) in [(0, [red, blue]), (8, [red, blue]), (0x20, [blue, red]), (0x28, [blue, red])]
        {
            assert_eq!(decode("a.TGA", &tga(descriptor)).unwrap().pixels(), as_declared);
            assert_eq!(decode_with("a.TGA", &tga(descriptor), TgaRows::BottomUp).unwrap().pixels(), [red, blue]);
        }
    }

    fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        image.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    fn saved_gradient(format: ImageFormat) -> Vec<u8> {
        saved(image::RgbaImage::from_raw(5, 3, gradient().rgba).unwrap(), format)
    }

    #[test]
    fn a_heightmap_keeps_every_bit() {
        let levels = |file: Vec<u8>| decode_heightmap("", &file, TgaRows::AsDeclared).unwrap().levels;
        let fine = image::ImageBuffer::from_fn(4096, 1, |x, _| image::Luma([30_000 + x as u16]));
        let steps = levels(saved(fine, ImageFormat::Png)).into_iter().map(|level| (level * 65535.0).round() as u16);
        assert!(steps.eq(30_000..34_096));
        // Exactly, since the hash of a match on such ground depends on it.
        let coarse = image::RgbImage::from_fn(256, 1, |x, _| image::Rgb([x as u8, 7, 200]));
        assert!(levels(saved(coarse, ImageFormat::Png)).into_iter().eq((207..463).map(|sum| sum as f32 / 765.0)));
    }

    #[test]
    fn the_bytes_decide_the_format() {
        for format in [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Bmp] {
            assert_eq!(decode("misnamed.tga", &saved_gradient(format)), Ok(gradient()), "{format:?}");
        }
        for (file, found) in [(&b"<html>"[..], "a web page"), (b"GIF89a", "a GIF"), (b"", "empty"), (b"?", "no kind")] {
            let error = decode("a.jpg", file).unwrap_err().to_string();
            assert!(error.contains(found) && error.ends_with(READ), "{error}");
        }
    }

    #[test]
    fn each_format_is_read_up_to_the_longest_side() {
        for format in [ImageFormat::Tga, ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Bmp] {
            let size_read = |(width, height)| {
                decode("a.tga", &saved(DynamicImage::new_rgb8(width, height), format))
                    .map(|image| (image.width, image.height))
            };
            for size in [(8192, 1), (1, 8192)] {
                assert_eq!(size_read(size), Ok(size));
            }
            for size in [(8193, 1), (1, 8193)] {
                assert!(size_read(size).unwrap_err().to_string().contains("over 8192 pixels"), "{format:?}");
            }
        }
    }

    #[test]
    fn a_header_cannot_ask_for_more_pixels_than_the_file_could_hold() {
        let mut file = tga(8);
        file[12..16].copy_from_slice(&[0, 32, 0, 32]);
        assert!(matches!(decode("a.tga", &file), Err(FormatError::CutOff { .. })));
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn a_damaged_file_is_an_error_or_a_whole_image(
            file in prop::sample::select(vec![ImageFormat::Tga, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Bmp])
                .prop_flat_map(|format| crate::fuzz::damaged(saved_gradient(format)))
        ) {
            if let Ok(image) = decode("a.tga", &file) {
                prop_assert_eq!(image.pixels().len(), (image.width * image.height) as usize);
            }
        }
    }
}
