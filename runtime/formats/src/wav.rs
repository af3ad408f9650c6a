//! The WAV container. Recorders and old editors leave wrong lengths and stray chunks in it, which players never look
//! at and a strict decoder refuses.

use std::ops::RangeInclusive;

const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;
const PCM: u16 = 1;
const MP3: u16 = 0x55;
/// PCM, Microsoft's ADPCM, floats, A-law, µ-law, IMA's ADPCM, and the extensible form of these.
const ENCODINGS: [u16; 7] = [PCM, 2, 3, 6, 7, 0x11, 0xfffe];
/// Fewer stray bytes than this after the samples are padding.
const LONGEST_PADDING: usize = 1024;

/// The body of a `fmt ` chunk.
pub fn pcm_format(channels: u16, bits: u16, rate: u32) -> Vec<u8> {
    let frame_bytes = channels * bits / 8;
    let fields: [&[u8]; 6] = [
        &PCM.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
    ];
    fields.concat()
}

/// All that comes before the samples.
pub fn header(format: &[u8], sample_bytes: u32) -> Vec<u8> {
    let padding = &[0][..format.len() % 2];
    let format = [b"WAVEfmt ", &(format.len() as u32).to_le_bytes()[..], format, padding].concat();
    let length = format.len() as u32 + 8 + sample_bytes;
    [b"RIFF", &length.to_le_bytes()[..], &format, b"data", &sample_bytes.to_le_bytes()].concat()
}

pub fn is_wav(file: &[u8]) -> bool {
    file.starts_with(b"RIFF") && file.get(8..12) == Some(b"WAVE")
}

/// The file rebuilt around its format and its samples alone.
pub fn repair(file: &[u8]) -> Result<Vec<u8>, String> {
    let (mut format, mut samples) = (None, None);
    let mut rest = &file[12..];
    while let Some((id, length, body)) = chunk(rest) {
        let length = length.min(body.len());
        match &id {
            b"fmt " => format = format.or(Some(&body[..length])),
            b"data" => samples = samples.or(Some(if ends_at(body, length) { &body[..length] } else { body })),
            _ => {}
        }
        rest = after(body, length);
    }
    let (Some(format), Some(samples)) = (format.filter(|format| format.len() >= 16), samples) else {
        return Err("the WAV file is cut off before its samples; save it again".into());
    };
    let field = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
    let (encoding, channels, bits) = (field(0), field(2), field(14));
    let rate = u32::from(field(4)) | u32::from(field(6)) << 16;
    check_layout(rate, channels.into())?;
    let format = match encoding {
        MP3 => return Ok(samples.to_vec()),
        // Its other fields follow from these, and are often wrong.
        PCM if (1..=32).contains(&bits) => &pcm_format(channels, bits.next_multiple_of(8), rate),
        _ if ENCODINGS.contains(&encoding) => format,
        _ => {
            return Err(format!(
                "this WAV has the encoding {encoding:#x}, and cannot be played; save it as 16-bit PCM"
            ));
        }
    };
    Ok([&header(format, samples.len() as u32), samples].concat())
}

/// Its id, the length that it claims, and all that follows those.
fn chunk(bytes: &[u8]) -> Option<([u8; 4], usize, &[u8])> {
    let (id, rest) = bytes.split_first_chunk()?;
    let (length, body) = rest.split_first_chunk()?;
    Some((*id, u32::from_le_bytes(*length) as usize, body))
}

fn is_chunk(bytes: &[u8]) -> bool {
    chunk(bytes)
        .is_some_and(|(id, length, body)| id.iter().all(|it| (b' '..=b'z').contains(it)) && length <= body.len())
}

/// A chunk of odd length should be padded, and not every writer does so.
fn after(body: &[u8], length: usize) -> &[u8] {
    let padded = body.get(length.next_multiple_of(2)..).unwrap_or_default();
    if !is_chunk(padded) && is_chunk(&body[length..]) { &body[length..] } else { padded }
}

/// Whether the samples really end where their chunk says. A recorder that was stopped short leaves too low a length.
fn ends_at(body: &[u8], length: usize) -> bool {
    let rest = after(body, length);
    is_chunk(rest) || rest.starts_with(b"ID3") || length > 0 && rest.len() < LONGEST_PADDING
}

/// Refuses a rate or a number of channels that cannot be played, in a file of any format.
pub fn check_layout(rate: u32, channels: usize) -> Result<(), String> {
    if !SAMPLE_RATES.contains(&rate) {
        Err(format!("its rate of {rate} samples a second is not one that sound is recorded at; save it at 44100"))
    } else if !(1..=2).contains(&channels) {
        Err(format!("it has {channels} channels; save it in mono or stereo"))
    } else {
        Ok(())
    }
}
