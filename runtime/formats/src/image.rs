//! TGA, JPEG and PNG images.

use std::io::Cursor;

use image::{DynamicImage, ImageEncoder, ImageFormat, ImageReader, Limits};

use crate::FormatError;

/// The longest side that is read, in pixels.
pub const LARGEST_SIDE: u32 = 8192;

const TGA_HEADER_BYTES: usize = 18;
/// The bits of a TGA's last header byte that mirror it. Quake III ignores them, and content relies on that.
const TGA_ORIGIN_BITS: u8 = 0x30;
/// The bits that count alpha bits. Some exporters leave them at zero in a file that has alpha.
const TGA_ALPHA_BITS: u8 = 0x0f;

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
    let is_named_tga = name.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"));
    let decoded = match image::guess_format(file) {
        Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png)) => read(file, format)?,
        _ if is_named_tga => read(&as_quake_reads_tga(file)?, ImageFormat::Tga)?,
        _ => {
            let found = "an unknown kind of file".to_owned();
            return Err(FormatError::WrongFormat { found, wanted: "a TGA, JPEG or PNG image" });
        }
    };
    let (width, height) = (decoded.width(), decoded.height());
    if width == 0 || height == 0 {
        return Err(FormatError::new("the image has no pixels"));
    }
    let rgba = match decoded {
        // The library's own conversion goes through its colour spaces, and takes as long as the decoding.
        DynamicImage::ImageRgb8(rgb) => {
            rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect::<Vec<_>>().into_flattened()
        }
        other => other.into_rgba8().into_raw(),
    };
    Ok(Image { width, height, rgba })
}

fn read(file: &[u8], format: ImageFormat) -> Result<DynamicImage, FormatError> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => FormatError::new(format!("the image is over {LARGEST_SIDE} pixels across")),
        other => FormatError::new(format!("the image is cut off or damaged: {other}")),
    })
}

fn as_quake_reads_tga(file: &[u8]) -> Result<Vec<u8>, FormatError> {
    let cut_off = |what: &str, needed| FormatError::CutOff { what: what.to_owned(), needed, length: file.len() };
    let header = file.get(..TGA_HEADER_BYTES).ok_or_else(|| cut_off("a TGA header", TGA_HEADER_BYTES as u64))?;
    let side = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    // A run covers at most 128 pixels in at least two bytes.
    let shortest = side(12) * side(14) / 64;
    if shortest > file.len() as u64 {
        return Err(cut_off("its pixels", shortest));
    }
    let mut file = file.to_vec();
    file[17] &= !TGA_ORIGIN_BITS;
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
    fn a_tga_is_bottom_up_and_keeps_its_alpha_whatever_its_header_says() {
        for descriptor in [0, 8, 0x28] {
            let image = decode("a.TGA", &tga(descriptor)).unwrap();
            assert_eq!(image.pixels(), [[255, 0, 0, 255], [0, 0, 255, 128]]);
        }
    }

    #[test]
    fn the_bytes_decide_the_format() {
        assert_eq!(decode("misnamed.tga", &gradient().to_png()), Ok(gradient()));
        assert!(matches!(decode("a.jpg", b"<html>"), Err(FormatError::WrongFormat { .. })));
    }

    #[test]
    fn each_format_is_read_up_to_the_longest_side() {
        for format in [ImageFormat::Tga, ImageFormat::Jpeg, ImageFormat::Png] {
            let size_read = |(width, height)| {
                let mut file = Cursor::new(Vec::new());
                DynamicImage::new_rgb8(width, height).write_to(&mut file, format).unwrap();
                decode("a.tga", file.get_ref()).map(|image| (image.width, image.height))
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
            file in prop_oneof![crate::fuzz::damaged(tga(8)), crate::fuzz::damaged(gradient().to_png())]
        ) {
            if let Ok(image) = decode("a.tga", &file) {
                prop_assert_eq!(image.pixels().len(), (image.width * image.height) as usize);
            }
        }
    }
}
