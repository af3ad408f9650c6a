//! The limits on files and XML.

use std::fs::{self, File};
use std::io::Write;

use super::{Limit, Outcome, Trial, limit};

const MIB: usize = 1 << 20;

/// `item` for each number below `count`, joined.
pub fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// An actor's file of exactly this size.
fn padded(bytes: usize) -> String {
    format!("<Actor/>{}", "\n".repeat(bytes - 8))
}

/// A FLAC file of so many samples of silence, rounded down to whole blocks.
fn silence(samples: usize) -> Vec<u8> {
    const BLOCK: usize = 1 << 15;
    let crc = |bytes: &[u8], bits: u32, polynomial: u32| {
        let step =
            |sum: u32, _| (sum << 1 ^ if sum >> (bits - 1) & 1 == 1 { polynomial } else { 0 }) & ((1 << bits) - 1);
        bytes.iter().fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << (bits - 8), step))
    };
    // 48 kHz, mono, 16 bits, and no stated length.
    let mut file = [&b"fLaC\x80\0\0\x22\x80\0\x80\0\0\0\0\0\0\0\x0b\xb8\0\xf0"[..], &[0; 20]].concat();
    for number in 0..samples / BLOCK {
        let mut frame = [b"\xff\xf8\xfa\x08", char::from_u32(number as u32).unwrap().to_string().as_bytes()].concat();
        frame.extend([crc(&frame, 8, 0x07) as u8, 0, 0, 0]);
        frame.extend((crc(&frame, 16, 0x8005) as u16).to_be_bytes());
        file.extend(frame);
    }
    file
}

impl Trial {
    /// A file of zeros that takes no room on the disk.
    fn hollow(&self, path: &str, bytes: usize) {
        self.write(path, "");
        File::options().write(true).open(self.shop.path("m").join(path)).unwrap().set_len(bytes as u64).unwrap();
    }

    /// Splits so many bytes, less those of the manifest, over files of at most `largest`.
    fn spread(&self, bytes: usize, largest: usize, write: impl Fn(usize, usize)) -> Outcome {
        let bytes = bytes - self.shop.read("m/mod.xml").len();
        (0..bytes.div_ceil(largest)).for_each(|index| write(index, largest.min(bytes - index * largest)));
        self.load()
    }

    /// Loads an archive of the manifest under `root`, and of these empty files.
    fn load_archive(&self, root: &str, names: impl IntoIterator<Item = String>) -> Outcome {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        names.into_iter().for_each(|name| archive.start_file(name, stored).unwrap());
        archive.start_file(format!("{root}mod.xml"), stored).unwrap();
        archive.write_all(self.shop.read("m/mod.xml").as_bytes()).unwrap();
        self.shop.write("m.pk3", archive.finish().unwrap().into_inner());
        self.run(&["sim", "void", "--seconds", "0", "--mod", "m.pk3"])
    }

    /// With a behaviour `Wide` of these properties.
    fn with_wide(&self, names: impl Iterator<Item = String>) -> &Self {
        let properties: String = names.map(|name| format!("{name} = prop.number(0, ''),\n")).collect();
        self.write("scripts/wide.lua", format!("behaviour('Wide', {{ {properties} }})"))
    }
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("Samples of a sound", "longer than the limit", |it, samples| {
            it.write("actors/a.xml", "<Actor><AudioComponent Sound='a.flac'/></Actor>")
                .write("a.flac", silence(samples));
            it.run(&["check", "m"])
        })
        .within(0.001)
        .heavy(),
        limit("One XML or Lua file", "limit is 4 MiB", |it, bytes| it.write("actors/a.xml", padded(bytes)).load()),
        limit("One XML or Lua file", "limit is 4 MiB", |it, bytes| it.write("scripts/a.lua", "-".repeat(bytes)).load()),
        limit("All the XML and Lua", "limit is 64 MiB", |it, bytes| {
            it.spread(bytes, 3 * MIB, |index, bytes| _ = it.write(&format!("actors/{index}.xml"), padded(bytes)))
        })
        .heavy(),
        limit("Any one file", "limit is 256 MiB", |it, bytes| {
            it.hollow("art/a.png", bytes);
            it.run(&["install", "m"])
        })
        .heavy(),
        limit("All the files of a mod", "limit is 2048 MiB", |it, bytes| {
            it.spread(bytes, 200 * MIB, |index, bytes| it.hollow(&format!("art/{index}.png"), bytes))
        }),
        limit("Files and folders", "more than 60000 files", |it, count| {
            (1..count).for_each(|index| fs::write(it.shop.path(&format!("m/{index}.png")), "").unwrap());
            it.load()
        })
        .heavy(),
        limit("Files and folders", "more than 60000 files", |it, count| {
            it.load_archive("", (1..count).map(|index| format!("{index}.png")))
        }),
        limit("Folders within", "32 deep", |it, depth| it.write(&("a/".repeat(depth) + "a.png"), "").load()),
        limit("Folders within", "32 deep", |it, depth| it.load_archive("", ["a/".repeat(depth) + "a.png"])),
        limit("Folders above", "there is no mod.xml", |it, depth| {
            it.write(&("a/".repeat(depth) + "mod.xml"), it.shop.read("m/mod.xml"));
            fs::remove_file(it.shop.path("m/mod.xml")).unwrap();
            it.load()
        }),
        limit("Folders above", "there is no mod.xml", |it, depth| it.load_archive(&"a/".repeat(depth), [])),
        limit("A mod's id", "up to 64", |it, length| {
            it.write("mod.xml", format!("<Mod id='{}'/>", "a".repeat(length))).load()
        }),
        limit("XML elements within", "32 deep", |it, depth| {
            // No element means anything so far down, so the file is refused either way.
            let actor = format!("<Actor>{}{}</Actor>", "<a>".repeat(depth - 1), "</a>".repeat(depth - 1));
            it.write("actors/a.xml", actor)
                .load()
                .or_else(|said| said.contains("no component").then_some(()).ok_or(said))
        }),
        limit("Properties of a behaviour", "at most 4096 properties", |it, count| {
            it.with_wide((0..count).map(|index| format!("p{index}"))).load()
        }),
        limit("Groups of properties", "8 deep", |it, depth| {
            let groups = format!("{}x = prop.number(0, ''){}", "a = prop.group {".repeat(depth), "}".repeat(depth));
            it.write("scripts/deep.lua", format!("behaviour('Deep', {{ {groups} }})")).load()
        }),
        limit("Attributes", "256 attributes", |it, count| {
            let actor = format!("<Actor><Wide {}/></Actor>", each(count, |index| format!("p{index}='1' ")));
            it.with_wide((0..count).map(|index| format!("p{index}"))).write("actors/a.xml", actor).load()
        }),
        limit("Actors in one chain", "64 actors long", |it, length| {
            for index in 1..length {
                it.write(&format!("actors/{index}.xml"), format!("<Actor extends='{}'/>", index - 1));
            }
            it.write("actors/0.xml", "<Actor/>").load()
        }),
        limit("Properties in all", "2000000 properties", |it, count| {
            let actors = "<Actor><Wide/></Actor>".repeat(count.div_ceil(200));
            it.with_wide((0..200 - 9).map(|index| format!("p{index}")));
            it.write("maps/crowd.xml", format!("<World>{actors}</World>")).load()
        })
        .heavy(),
        limit("`<Patch with>`", "1000 `<Patch with>`", |it, count| {
            it.write("actors/a.xml", format!("<Patches>{}</Patches>", "<Patch with='Dart'/>".repeat(count))).load()
        }),
        limit("Blocks, brackets", "500 deep", |it, depth| {
            it.write("scripts/a.lua", format!("return {}1{}", "(".repeat(depth), ")".repeat(depth))).load()
        }),
        limit("A translation", "over 4 MiB", |it, bytes| {
            it.write("locales/de.ftl", "\n".repeat(bytes)).run(&["check", "m"])
        }),
        limit("Brackets within", "over 32 deep", |it, depth| {
            it.write("locales/de.ftl", format!("a = {}1{}", "{".repeat(depth), "}".repeat(depth))).run(&["check", "m"])
        }),
        limit("A font", "over 64 MiB", |it, bytes| {
            let mut font = dejavu::sans_mono::regular().to_vec();
            font.resize(bytes, 0);
            it.write("fonts/a.ttf", font).run(&["check", "m"])
        }),
        limit("Fonts of all", "at most 16 fonts", |it, count| {
            (0..count).for_each(|index| _ = it.write(&format!("fonts/{index}.ttf"), dejavu::sans_mono::regular()));
            it.run(&["check", "m"])
        }),
        limit("Mistakes reported", "100 are shown", |it, count| {
            let actor = format!("<Actor>\n{}</Actor>", each(count, |index| format!("<Unknown{index}/>\n")));
            let shown = it.write("actors/a.xml", actor).load().unwrap_err().matches(": error: ").count();
            if shown == count { Ok(()) } else { Err(format!("{shown} are shown")) }
        }),
    ]
}
