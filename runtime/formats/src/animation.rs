//! `animation.cfg`: which frames of a player model make up each animation.

use crate::FormatError;
use crate::entities::leading_number;
use crate::tokenizer::{Token, Tokenizer};

/// In file order. The names are the format's own.
#[rustfmt::skip]
pub const NAMES: [&str; 31] = [
    "BOTH_DEATH1", "BOTH_DEAD1", "BOTH_DEATH2", "BOTH_DEAD2", "BOTH_DEATH3", "BOTH_DEAD3",
    "TORSO_GESTURE", "TORSO_ATTACK", "TORSO_ATTACK2", "TORSO_DROP", "TORSO_RAISE", "TORSO_STAND", "TORSO_STAND2",
    "LEGS_WALKCR", "LEGS_WALK", "LEGS_RUN", "LEGS_BACK", "LEGS_SWIM", "LEGS_JUMP", "LEGS_LAND", "LEGS_JUMPB",
    "LEGS_LANDB", "LEGS_IDLE", "LEGS_IDLECR", "LEGS_TURN",
    "TORSO_GETFLAG", "TORSO_GUARDBASE", "TORSO_PATROL", "TORSO_FOLLOWME", "TORSO_AFFIRMATIVE", "TORSO_NEGATIVE",
];
const FIRST_TORSO: usize = 6;
const FIRST_LEGS: usize = 13;
/// The rest are optional, and stand in as the first torso animation.
const REQUIRED: usize = 25;
const MOST_FRAMES: f32 = 65536.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Animation {
    /// A frame of the part that plays it. The model may have fewer frames than the file claims.
    pub first: usize,
    /// At least 1.
    pub count: usize,
    /// How many of the last frames repeat, up to `count`. With none it holds the last frame.
    pub looping: usize,
    /// Frames a second, above zero.
    pub rate: f32,
    pub reversed: bool,
}

impl Animation {
    /// Seconds to play through once.
    pub fn duration(&self) -> f32 {
        self.count as f32 / self.rate
    }

    /// The two frames to blend at a time since the start, and the second one's share.
    pub fn frames_at(&self, seconds: f32) -> (usize, usize, f32) {
        let frame = |step: usize| {
            let step = match step.checked_sub(self.count) {
                None => step,
                Some(_) if self.looping == 0 => self.count - 1,
                Some(over) => self.count - self.looping + over % self.looping,
            };
            self.first + if self.reversed { self.count - 1 - step } else { step }
        };
        let steps = seconds.max(0.0) * self.rate;
        (frame(steps as usize), frame((steps as usize).saturating_add(1)), steps.fract())
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Animations {
    list: Vec<Animation>,
    /// The legs do not turn apart from the torso.
    pub fixed_legs: bool,
    /// The torso does not pitch.
    pub fixed_torso: bool,
}

impl Animations {
    pub fn parse(source: &str) -> Result<Self, FormatError> {
        let mut words = Tokenizer::new(source).peekable();
        let mut parsed = Self::default();
        while let Some(first) = words.next()
            && let Some(name) = NAMES.get(parsed.list.len())
        {
            let mut line = std::iter::from_fn(|| words.next_if(|word| word.line == first.line));
            if let Some(start) = number(first) {
                let mut next = || number(line.next()?);
                match (next(), next(), next()) {
                    (Some(count), Some(looping), Some(rate)) => {
                        parsed.list.push(animation([start, count, looping, rate]))
                    }
                    _ if parsed.list.len() >= REQUIRED => break,
                    _ => {
                        let needs = "four numbers: first frame, frames, looping frames, frames a second";
                        return Err(FormatError::at_line(first.line, format!("{name} needs {needs}")));
                    }
                }
            } else {
                // Other keywords are not drawn, and numbers among their words are no frames.
                line.for_each(drop);
                parsed.fixed_legs |= first.text.eq_ignore_ascii_case("fixedlegs");
                parsed.fixed_torso |= first.text.eq_ignore_ascii_case("fixedtorso");
            }
        }
        if let Some(missing) = NAMES[..REQUIRED].get(parsed.list.len()) {
            let problem = format!("the file ends before {missing}; {REQUIRED} animations of four numbers are needed");
            return Err(FormatError::at_line(source.lines().count().max(1) as u32, problem));
        }
        parsed.list.resize(NAMES.len(), parsed.list[FIRST_TORSO]);
        // The file numbers frames as if one model held them all, but the legs lack the torso's.
        let (torso_start, legs_start) = (parsed.list[FIRST_TORSO].first, parsed.list[FIRST_LEGS].first);
        for legs in &mut parsed.list[FIRST_LEGS..REQUIRED] {
            legs.first = (legs.first + torso_start).saturating_sub(legs_start);
        }
        Ok(parsed)
    }

    /// One of [`NAMES`] in any case, or `LEGS_BACKWALK` or `LEGS_BACKCR`, which are the walks played backward.
    pub fn get(&self, name: &str) -> Option<Animation> {
        let backward = [("LEGS_BACKWALK", "LEGS_WALK"), ("LEGS_BACKCR", "LEGS_WALKCR")];
        if let Some((_, forward)) = backward.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return self.get(forward).map(|walk| Animation { reversed: !walk.reversed, ..walk });
        }
        self.list.get(NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?).copied()
    }
}

fn number(word: Token) -> Option<f32> {
    Some(leading_number(word.text)?.clamp(-MOST_FRAMES, MOST_FRAMES))
}

fn animation([first, count, looping, rate]: [f32; 4]) -> Animation {
    let frames = (count.abs() as usize).max(1);
    Animation {
        first: first as usize,
        count: frames,
        looping: (looping as usize).min(frames),
        rate: if rate > 0.0 { rate } else { 1.0 },
        reversed: count < 0.0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rows(count: usize) -> String {
        (0..count).map(|row| format!("{}\t10\t4\t20\t// {}\r\n", row * 10, NAMES[row])).collect()
    }

    #[test]
    fn the_legs_skip_the_torso_frames() {
        let animations = Animations::parse(&format!("sex F\nheadoffset -3 0 1\nnovel\n{}", rows(25))).unwrap();
        let firsts = ["BOTH_DEAD1", "torso_attack", "LEGS_WALKCR", "LEGS_RUN", "TORSO_PATROL"];
        assert_eq!(firsts.map(|name| animations.get(name).unwrap().first), [10, 70, 60, 80, 60]);
        assert_eq!(animations.get("LEGS_RUN").unwrap().frames_at(0.475), (89, 86, 0.5));
        assert_eq!(animations.get("LEGS_BACKWALK").unwrap().frames_at(0.0), (79, 78, 0.0));
    }

    #[test]
    fn a_short_file_names_the_missing_animation() {
        let error = Animations::parse(&rows(15)).unwrap_err().to_string();
        assert!(error.starts_with("line 15: the file ends before LEGS_RUN"), "{error}");
    }

    #[test]
    fn remarks_shift_no_row_and_a_short_row_names_its_line() {
        let plain = Animations::parse(&format!("fixedLegs\n{}", rows(31))).unwrap();
        assert!(plain.fixed_legs && !plain.fixed_torso);
        for rows in
            [rows(31).replace("\t// ", "// "), rows(31).replace("//", "# 2"), format!("# 39 of 67\n{}", rows(31))]
        {
            assert_eq!(Animations::parse(&format!("fixedlegs\n{rows}")).as_ref(), Ok(&plain));
        }
        for slip in ["20\t10\t20", "20\tten\t4\t20", "20,10,4,20"] {
            let error = Animations::parse(&rows(31).replacen("20\t10\t4\t20", slip, 1)).unwrap_err().to_string();
            assert!(error.starts_with("line 3: BOTH_DEATH2 needs four numbers"), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn frames_stay_inside_their_animation(source in "0 (-?[0-9]{1,2}(e9|x)? ){110}", seconds in 0.0f32..1e4) {
            let animations = Animations::parse(&source).unwrap();
            for animation in NAMES.map(|name| animations.get(name).unwrap()) {
                let (from, to, _) = animation.frames_at(seconds);
                let frames = animation.first..animation.first + animation.count;
                prop_assert!(frames.contains(&from) && frames.contains(&to));
            }
        }
    }
}
