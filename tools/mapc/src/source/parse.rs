//! Reads the text of a `.map`.

use brushfire_formats::bsp::Vertex;
use glam::DVec2;

use super::*;
use crate::geometry::WORLD_EXTENT;
use crate::job::Problem;

/// The bit of a face's content flags that editors set for detail.
const DETAIL: i64 = 0x800_0000;
const MOST_FACES: usize = 256;
const MOST_SHAPES: usize = 65536;
/// Control points along a side. Quake III draws no more.
const WIDEST_PATCH: usize = 31;
/// The map format has 64 bytes for a name and its terminator.
const LONGEST_TEXTURE: usize = 63;

type Parsed<T> = Result<T, Problem>;

pub fn parse(text: &str) -> Parsed<Vec<SourceEntity>> {
    let mut parser = Parser { length: text.len(), rest: text, line: 1, shapes: 0 };
    let mut entities = Vec::new();
    while parser.peek().is_some() {
        entities.push(parser.entity()?);
    }
    Ok(entities)
}

struct Parser<'a> {
    /// Of the whole text.
    length: usize,
    rest: &'a str,
    line: u32,
    shapes: usize,
}

impl<'a> Parser<'a> {
    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    /// Skips space and comments, and returns what comes next.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_until(|c| c > ' ' && c != '\u{feff}');
            if self.rest.starts_with("//") {
                self.take_until(|c| c == '\n' || c == '\r');
            } else if self.rest.starts_with("/*") {
                self.advance(self.rest.find("*/").map_or(self.rest.len(), |end| end + 2));
            } else {
                return self.rest.chars().next();
            }
        }
    }

    fn unexpected(&mut self, wanted: &str) -> Problem {
        self.peek();
        let word: String = self.rest.chars().take_while(|&c| c > ' ').take(40).collect();
        let found = if word.is_empty() { "the end of the file".to_owned() } else { format!("`{word}`") };
        Problem::new(self.line, format!("expected {wanted}, but found {found}"))
    }

    fn accept(&mut self, symbol: &str) -> bool {
        self.peek();
        let found = self.rest.get(..symbol.len()).is_some_and(|start| start.eq_ignore_ascii_case(symbol));
        self.advance(if found { symbol.len() } else { 0 });
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.accept(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn optional_number(&mut self) -> Option<f64> {
        self.peek();
        let length = self.rest.find(|c: char| c <= ' ' || "()[]{}/".contains(c)).unwrap_or(self.rest.len());
        let number = self.rest[..length].parse().ok().filter(|number: &f64| number.abs() < 1e12)?;
        self.advance(length);
        Some(number)
    }

    fn number(&mut self) -> Parsed<f64> {
        self.optional_number().ok_or_else(|| self.unexpected("a number"))
    }

    fn pair(&mut self) -> Parsed<DVec2> {
        Ok(DVec2::new(self.number()?, self.number()?))
    }

    fn numbers<const N: usize>(&mut self, open: &str, close: &str) -> Parsed<[f64; N]> {
        self.expect(open)?;
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        self.expect(close).map(|()| numbers)
    }

    fn point(&mut self) -> Parsed<DVec3> {
        self.numbers("(", ")").map(DVec3::from)
    }

    /// The map format cannot hold a double quote in a value, so TrenchBroom's `\"` becomes a single one.
    fn string(&mut self) -> Parsed<String> {
        self.expect("\"")?;
        let mut text = String::new();
        loop {
            text += self.take_until(|c| c == '"' || c == '\n');
            if !self.rest.starts_with('"') {
                return Err(Problem::new(self.line, "this text has no closing `\"` on its line"));
            }
            self.advance(1);
            // A path may end in a backslash: the quote is only escaped if another follows on the line.
            if !text.ends_with('\\') || self.rest.matches(['"', '\n']).next() != Some("\"") {
                return Ok(text.replace('\0', ""));
            }
            text.pop();
            text.push('\'');
        }
    }

    fn texture(&mut self) -> Parsed<String> {
        let name = match self.peek() {
            Some('"') => self.string()?,
            Some(_) => self.take_until(|c| c <= ' ').to_owned(),
            None => return Err(self.unexpected("a texture's name")),
        };
        // No file on Windows has a `*` in its name, so Quake's tools put a `#` in its place.
        let name = name.replace('\\', "/").replace('*', "#").to_ascii_lowercase();
        let name = format!("textures/{}", name.strip_prefix("textures/").unwrap_or(&name));
        if name.len() > LONGEST_TEXTURE {
            let message = format!("a texture's path, with `textures/`, may have at most {LONGEST_TEXTURE} bytes");
            return Err(Problem::new(self.line, message));
        }
        Ok(name)
    }

    fn entity(&mut self) -> Parsed<SourceEntity> {
        self.expect("{")?;
        let mut entity = SourceEntity::default();
        (entity.keys.line, entity.spans.whole.start) = (self.line, self.offset() - 1);
        while !self.accept("}") {
            match self.peek() {
                Some('"') => {
                    entity.key_lines.push(self.line);
                    let (start, key) = (self.offset(), self.string()?.to_ascii_lowercase());
                    self.peek();
                    let value = self.offset() + 1;
                    entity.keys.pairs.push((key, self.string()?));
                    entity.spans.pairs.push(start..self.offset());
                    entity.spans.values.push(value..self.offset() - 1);
                }
                Some('{') => {
                    let before = self.rest;
                    self.shape(&mut entity)?;
                    entity.spans.has_brushes = true;
                    let text = &before[..before.len() - self.rest.len()];
                    let mix = |digest, line: &str| xxhash_rust::xxh3::xxh3_64_with_seed(line.as_bytes(), digest);
                    entity.shapes_digest = text.lines().fold(entity.shapes_digest, mix);
                }
                None => return Err(Problem::new(entity.keys.line, "this entity has no closing `}`")),
                Some(_) => return Err(self.unexpected("a key in quotes, a brush or `}`")),
            }
        }
        entity.spans.whole.end = self.offset();
        Ok(entity)
    }

    fn shape(&mut self, entity: &mut SourceEntity) -> Parsed<()> {
        self.expect("{")?;
        let line = self.line;
        self.shapes += 1;
        if self.shapes > MOST_SHAPES {
            return Err(Problem::new(line, format!("a map may have at most {MOST_SHAPES} brushes and patches")));
        } else if self.accept("patchDef2") {
            entity.patches.push(self.patch(line)?);
        } else if self.accept("brushDef") {
            self.expect("{")?;
            entity.brushes.push(self.brush(line)?);
        } else {
            entity.brushes.push(self.brush(line)?);
            return Ok(());
        }
        self.expect("}")
    }

    fn brush(&mut self, line: u32) -> Parsed<SourceBrush> {
        let mut faces = Vec::new();
        while !self.accept("}") {
            if self.peek() != Some('(') {
                return Err(self.unexpected("a face, `brushDef`, `patchDef2` or `}`"));
            } else if faces.len() == MOST_FACES {
                return Err(Problem::new(line, format!("a brush may have at most {MOST_FACES} faces")));
            }
            faces.push(self.face()?);
        }
        Ok(SourceBrush { line, faces })
    }

    fn face(&mut self) -> Parsed<SourceFace> {
        let (line, points) = (self.line, [self.point()?, self.point()?, self.point()?]);
        let (projection, texture);
        if self.accept("(") {
            projection = Projection::Matrix([self.point()?, self.point()?]);
            self.expect(")")?;
            texture = self.texture()?;
        } else {
            texture = self.texture()?;
            projection = if self.peek() == Some('[') {
                let axes = [self.numbers("[", "]")?.into(), self.numbers("[", "]")?.into()];
                let _rotation_already_in_the_axes = self.number()?;
                Projection::Axes { axes, scale: self.pair()? }
            } else {
                Projection::Standard { shift: self.pair()?, rotation: self.number()?, scale: self.pair()? }
            };
        }
        let detail = self.optional_number().is_some_and(|contents| contents as i64 & DETAIL != 0);
        while self.optional_number().is_some() {}
        Ok(SourceFace { line, points, texture, projection, detail })
    }

    fn patch(&mut self, line: u32) -> Parsed<SourcePatch> {
        self.expect("{")?;
        let texture = self.texture()?;
        let [width, height, ..] = self.numbers::<5>("(", ")")?.map(|number| number as usize);
        if [width, height].iter().any(|side| side % 2 == 0 || !(3..=WIDEST_PATCH).contains(side)) {
            let rule = format!("a side has an odd number from 3 to {WIDEST_PATCH}");
            return Err(Problem::new(self.line, format!("this patch has {width} by {height} points, but {rule}")));
        }
        let mut vertices = vec![Vertex::default(); width * height];
        self.expect("(")?;
        for column in 0..width {
            self.expect("(")?;
            for row in 0..height {
                let [x, y, z, s, t] = self.numbers("(", ")")?.map(|number| number as f32);
                if [x, y, z].iter().any(|part| f64::from(part.abs()) > WORLD_EXTENT) {
                    return Err(Problem::new(self.line, format!("this point is over {WORLD_EXTENT} from the origin")));
                }
                let vertex = &mut vertices[row * width + column];
                (vertex.position, vertex.uv) = ([x, y, z].into(), [s, t].into());
            }
            self.expect(")")?;
        }
        self.expect(")")?;
        self.expect("}")?;
        Ok(SourcePatch { line, texture, controls: Grid { width, height, vertices } })
    }
}
