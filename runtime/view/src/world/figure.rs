//! Animates a player model: legs from the movement, and the rest on the logic's request.

use brushfire_formats::animation::Animations;
use brushfire_render::Frames;
use brushfire_sim::rotation;
use glam::{Quat, Vec2, Vec3};

/// Seconds that one animation takes to blend into the next.
const CROSSFADE: f32 = 0.1;
/// Slower than the first it stands, and slower than the second it walks.
const STANDING_SPEED: f32 = 20.0;
const WALKING_SPEED: f32 = 180.0;
/// Degrees that the legs may point away from where it looks, and degrees a second that they turn at.
const WIDEST_TWIST: f32 = 50.0;
const TURN_RATE: f32 = 360.0;
/// Off the ground for less than this, as down a stair, the legs keep running.
const HANG_TIME: f32 = 0.15;

/// What the body is doing.
#[derive(Clone, Copy, Default)]
pub struct Stance<'a> {
    pub velocity: Vec3,
    /// Pitch, yaw and roll of the eyes.
    pub angles: Vec3,
    pub on_ground: bool,
    pub crouched: bool,
    pub swimming: bool,
    /// The animation that the logic asked for, and the seconds since.
    pub request: Option<(&'a str, f32)>,
}

impl Stance<'_> {
    /// The velocity over the ground, with x where it looks.
    fn travel(&self) -> Vec2 {
        Vec2::from_angle(-self.angles.y.to_radians()).rotate(self.velocity.truncate())
    }

    pub fn is_moving(&self) -> bool {
        self.travel().length() > STANDING_SPEED
    }
}

/// The names of animations ignore case.
pub fn starts_with(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Each part's frames, and its turn: the legs' in the world, the others' from the part that carries them.
pub struct FigurePose {
    pub legs: (Frames, Quat),
    pub torso: (Frames, Quat),
    pub head: Quat,
}

#[derive(Default)]
struct Track {
    name: String,
    age: f32,
    shown: usize,
    /// The frame that showed when this animation began.
    left: Option<usize>,
}

impl Track {
    fn advance(&mut self, name: &str, seconds: f32) {
        self.age += seconds;
        if self.name != name {
            self.left = (!self.name.is_empty()).then_some(self.shown);
            name.clone_into(&mut self.name);
            self.age = 0.0;
        }
    }

    /// `age` is given for a requested animation; one derived from the movement keeps its own time.
    fn play(&mut self, animations: &Animations, name: &str, age: Option<f32>, seconds: f32) -> Frames {
        self.advance(name, seconds);
        let (from, to, blend) = animations.get(name).map_or((0, 0, 0.0), |it| it.frames_at(age.unwrap_or(self.age)));
        self.shown = if blend < 0.5 { from } else { to };
        match self.left {
            Some(left) if self.age < CROSSFADE => Frames { from: left, to: self.shown, blend: self.age / CROSSFADE },
            _ => Frames { from, to, blend },
        }
    }
}

#[derive(Default)]
pub struct Figure {
    legs: Track,
    torso: Track,
    legs_yaw: Option<f32>,
    /// It is shuffling its feet round to where it looks.
    turning: bool,
    airborne: f32,
}

impl Figure {
    pub fn pose(&mut self, animations: &Animations, stance: &Stance, seconds: f32) -> FigurePose {
        let requested = |part: &str| {
            let (name, age) = stance.request?;
            let animation = animations.get(name)?;
            (starts_with(name, "BOTH_") || starts_with(name, part) && age < animation.duration())
                .then_some((name, Some(age)))
        };
        let whole_body = requested("BOTH_").is_some();
        let travel = stance.travel();
        let legs_yaw = self.turn_legs(stance.angles.y, travel, whole_body, animations.fixed_legs, seconds);

        let gait = self.gait(stance, seconds, |name| animations.get(name).map(|it| it.duration()));
        let (name, age) = requested("LEGS_").unwrap_or((gait, None));
        let legs = self.legs.play(animations, name, age, seconds);
        let (name, age) = requested("TORSO_").unwrap_or(("TORSO_STAND", None));
        let torso = self.torso.play(animations, name, age, seconds);

        let legs_turn = rotation(Vec3::Y * legs_yaw);
        if whole_body {
            return FigurePose { legs: (legs, legs_turn), torso: (torso, Quat::IDENTITY), head: Quat::IDENTITY };
        }
        let lean = if animations.fixed_torso { 0.0 } else { 0.75 * stance.angles.x };
        let torso_turn = rotation(Vec3::new(lean, stance.angles.y, 0.0));
        FigurePose {
            legs: (legs, legs_turn),
            torso: (torso, legs_turn.inverse() * torso_turn),
            head: torso_turn.inverse() * rotation(stance.angles),
        }
    }

    /// The animation of the legs alone, for a model in one piece. `duration` gives those that it has.
    pub fn stride(&mut self, stance: &Stance, seconds: f32, duration: impl Fn(&str) -> Option<f32>) -> &'static str {
        let gait = self.gait(stance, seconds, duration);
        self.legs.advance(gait, seconds);
        gait
    }

    fn turn_legs(&mut self, yaw: f32, travel: Vec2, frozen: bool, fixed: bool, seconds: f32) -> f32 {
        let legs_yaw = self.legs_yaw.get_or_insert(yaw);
        if frozen {
            return *legs_yaw;
        }
        let twist = (*legs_yaw - yaw + 180.0).rem_euclid(360.0) - 180.0;
        let moving = travel.length() > STANDING_SPEED;
        self.turning = !moving && twist.abs() > if self.turning { 1.0 } else { 0.8 * WIDEST_TWIST };
        let wanted = match (moving, self.turning) {
            // Backing away, the legs point opposite the travel.
            (true, _) => (if is_backward(travel) { -travel } else { travel }).to_angle().to_degrees() / 2.0,
            (false, true) => 0.0,
            (false, false) => twist,
        };
        let step = TURN_RATE * seconds;
        let twist = (twist + (wanted - twist).clamp(-step, step)).clamp(-WIDEST_TWIST, WIDEST_TWIST);
        *legs_yaw = if fixed { yaw } else { yaw + twist };
        *legs_yaw
    }

    fn gait(&mut self, stance: &Stance, seconds: f32, duration: impl Fn(&str) -> Option<f32>) -> &'static str {
        self.airborne = if stance.on_ground { 0.0 } else { self.airborne + seconds };
        let (speed, backward) = (stance.travel().length(), is_backward(stance.travel()));
        let is_jumping = self.airborne > HANG_TIME || stance.velocity.z > 100.0;
        let unfinished = |name| duration(name).is_some_and(|duration| self.legs.age < duration);
        match (self.legs.name.as_str(), stance.on_ground) {
            _ if stance.swimming => "LEGS_SWIM",
            ("LEGS_JUMP", false) => "LEGS_JUMP",
            ("LEGS_JUMPB", false) => "LEGS_JUMPB",
            (_, false) if is_jumping && backward => "LEGS_JUMPB",
            (_, false) if is_jumping => "LEGS_JUMP",
            _ if stance.crouched && speed < STANDING_SPEED => "LEGS_IDLECR",
            _ if stance.crouched && backward => "LEGS_BACKCR",
            _ if stance.crouched => "LEGS_WALKCR",
            ("LEGS_JUMP", _) => "LEGS_LAND",
            ("LEGS_JUMPB", _) => "LEGS_LANDB",
            ("LEGS_LAND", _) if speed < STANDING_SPEED && unfinished("LEGS_LAND") => "LEGS_LAND",
            ("LEGS_LANDB", _) if speed < STANDING_SPEED && unfinished("LEGS_LANDB") => "LEGS_LANDB",
            _ if self.turning => "LEGS_TURN",
            _ if speed < STANDING_SPEED => "LEGS_IDLE",
            _ if speed < WALKING_SPEED && backward => "LEGS_BACKWALK",
            _ if speed < WALKING_SPEED => "LEGS_WALK",
            _ if backward => "LEGS_BACK",
            _ => "LEGS_RUN",
        }
    }
}

/// A pure sidestep counts as forward, with a margin so that it does not flicker.
fn is_backward(travel: Vec2) -> bool {
    travel.x < -0.3 * travel.length()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every animation has ten frames that play in a second; the nth starts at frame 10n of the file.
    fn animations() -> Animations {
        Animations::parse(&(0..25).map(|n| format!("{} 10 0 10\n", n * 10)).collect::<String>()).unwrap()
    }

    #[test]
    fn legs_follow_the_movement() {
        let (animations, mut figure) = (animations(), Figure::default());
        let walking = |x, y| Stance { velocity: Vec3::new(x, y, 0.0), on_ground: true, ..Stance::default() };
        for (stance, expected) in [
            (walking(0.0, 0.0), "LEGS_IDLE"),
            (walking(320.0, 0.0), "LEGS_RUN"),
            (walking(0.0, 320.0), "LEGS_RUN"),
            (walking(-320.0, 0.0), "LEGS_BACK"),
            (Stance { crouched: true, ..walking(80.0, 0.0) }, "LEGS_WALKCR"),
            (Stance { velocity: Vec3::Z * 270.0, ..Stance::default() }, "LEGS_JUMP"),
            (walking(0.0, 0.0), "LEGS_LAND"),
            (Stance { swimming: true, ..Stance::default() }, "LEGS_SWIM"),
            (Stance { angles: Vec3::Y * 90.0, ..walking(0.0, 0.0) }, "LEGS_TURN"),
        ] {
            figure.pose(&animations, &stance, 0.1);
            assert_eq!(figure.legs.name, expected);
        }
    }

    #[test]
    fn a_torso_request_plays_once_and_a_whole_body_one_holds() {
        let (animations, mut figure) = (animations(), Figure::default());
        let mut playing = |name, age| {
            let stance = Stance { request: Some((name, age)), on_ground: true, ..Stance::default() };
            figure.pose(&animations, &stance, 1.0);
            let posture = figure.pose(&animations, &stance, 1.0);
            (figure.legs.name.clone(), posture.torso.0)
        };
        assert_eq!(playing("TORSO_ATTACK", 0.25), ("LEGS_IDLE".into(), Frames { from: 72, to: 73, blend: 0.5 }));
        assert_eq!(playing("TORSO_ATTACK", 5.0).1.from / 10, 11);
        let (legs, torso) = playing("BOTH_DEATH2", 60.0);
        assert_eq!((legs.as_str(), torso.from), ("BOTH_DEATH2", 29));
    }
}
