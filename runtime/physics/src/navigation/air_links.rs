//! The edges that leave the floor: jumps over gaps, launches, teleports and lifts.

use glam::{Vec2, Vec3};

use super::builder::{DIRECTIONS, GraphBuilder, Ledge, SHORT_DROP, landing_penalty, opposite};
use super::move_tester::{Flight, NavPoint};
use super::nodes::{NodeFlags, NodeGrid, SPACING};
use super::steering::{air_steer, fall_time};
use super::{NavRole, NodeId, TravelType};

/// How far below its take-off a jump may land.
const DEEPEST_JUMP: f32 = 400.0;
/// The share of running speed that a stride's run-up is sure to give, and that a standing start gives.
const RUN_UP: f32 = 0.9;
const STANDING_START: f32 = 0.3;
/// Jumps are tried a little weak, so that one which only just works is left out.
const JUMP_MARGIN: f32 = 0.95;
/// A flight has worked if it ends this near its target.
const ON_TARGET: f32 = 40.0;
const LIFT_SPEED: f32 = 150.0;

impl GraphBuilder<'_> {
    /// Looks across a gap for its far side, and tries jumping there.
    pub(super) fn leap(&mut self, ledge: &Ledge) {
        let (start, tuning) = (self.place(ledge.node).position, self.tester.tuning);
        let step = DIRECTIONS[ledge.direction];
        let behind = self.two_way_neighbour(ledge.node, opposite(ledge.direction));
        let speed = tuning.speed * if behind.is_some() { RUN_UP } else { STANDING_START };
        let top =
            self.tester.sweep(start, start + Vec3::Z * tuning.jump_speed.powi(2) / (2.0 * tuning.gravity)).position;
        let longest = fall_time(tuning.jump_speed, -DEEPEST_JUMP, tuning.gravity).unwrap_or(0.0) * tuning.speed;
        let strides = (longest.min(1024.0) / (step.as_vec2() * SPACING).length()) as i32;
        let over = |stride: i32| NodeGrid::center(NodeGrid::cell(start) + step * stride).extend(top.z);
        let clear = self.tester.sweep(top, over(strides)).fraction * strides as f32;
        let (mut last_floor, mut tries) = (ledge.below, 0);
        for stride in 2..=clear as i32 {
            let below = self.tester.sweep(over(stride), over(stride).with_z(start.z - DEEPEST_JUMP));
            let place = below.is_blocked().then(|| self.tester.settle(over(stride))).flatten();
            let place = place.filter(|place| !place.flags.intersects(NodeFlags::HARMFUL | NodeFlags::WET));
            let rises = |place: &NavPoint| last_floor.is_none_or(|floor| place.position.z > floor + SHORT_DROP);
            let Some(far_side) = place.filter(rises) else {
                last_floor = place.map(|place| place.position.z);
                continue;
            };
            let offset = far_side.position - start;
            let Some(time) = fall_time(tuning.jump_speed, offset.z, tuning.gravity) else { continue };
            tries += 1;
            let velocity = (offset.truncate() / time).clamp_length_max(speed).extend(tuning.jump_speed * JUMP_MARGIN);
            if offset.truncate().length() < tuning.speed * time + SPACING
                && let Some(flight) = self.fly_to(far_side, (start, velocity), None, false)
                && let Some(to) = self.node_at(far_side, Some(ledge.node))
            {
                // Long jumps are the likeliest to fail.
                let risk = 0.4 + (offset.truncate().length() / time / tuning.speed).powi(2);
                let seconds = risk + landing_penalty(flight.landing_speed);
                return self.link_via(behind.unwrap_or(ledge.node), start, to, TravelType::Jump, seconds);
            }
            if tries == 2 {
                return;
            }
        }
    }

    /// Steers a flight as a follower would, and returns it if it gets there.
    fn fly_to(&self, target: NavPoint, start: (Vec3, Vec3), within: Option<u32>, late: bool) -> Option<Flight> {
        let steer =
            |position, velocity| air_steer(position, velocity, target.position, self.tester.tuning.gravity, late);
        let flight = self.tester.fly(start, within, target.position.z.min(start.0.z) - 2.0 * SPACING, steer)?;
        let (miss, trigger) = (flight.place.position - target.position, target.flags.contains(NodeFlags::TRIGGER));
        let arrived =
            if trigger { flight.place.part == target.part } else { miss.length() < ON_TARGET && miss.z.abs() < 20.0 };
        arrived.then_some(flight)
    }

    /// Links a node in a volume to where the volume sends a character.
    pub(super) fn pass_through(&mut self, node: NodeId) {
        let NavPoint { position, part: Some(part), .. } = self.place(node) else { return };
        let inside = self.tester.geometry.parts[part as usize].0.bounds().center();
        match self.tester.role(part) {
            NavRole::Teleport { to, velocity } => {
                let Some(flight) = self.tester.fly((to, velocity), None, f32::MIN, |_, _| Vec2::ZERO) else { return };
                let Some(to) = self.node_at(flight.place, None) else { return };
                self.link_via(node, inside, to, TravelType::Teleport, flight.seconds);
            }
            NavRole::Launch { velocity } => {
                for (place, flight, late) in self.landings((position, velocity), part) {
                    let seconds = flight.seconds + landing_penalty(flight.landing_speed) / 2.0;
                    let Some(to) = self.node_at(place, None) else { continue };
                    if let Some(edge) = self.link(node, to, TravelType::Launch, seconds) {
                        (edge.via, edge.steer_late) = (Some(inside), late);
                    }
                }
            }
            _ => {}
        }
    }

    /// Where a launch can be steered to, and whether the steering has to wait. Flights that hold one key find the
    /// candidates, which count only if a follower's steering gets there too.
    fn landings(&self, start: (Vec3, Vec3), part: u32) -> Vec<(NavPoint, Flight, bool)> {
        // Holding a key for only a part of the way leaves the follower something in hand.
        let (apex, gravity) = (start.1.z.max(0.0), self.tester.tuning.gravity);
        let pushes = [Vec2::ZERO].into_iter().chain(DIRECTIONS.map(|direction| direction.as_vec2().normalize()));
        let mut landings: Vec<(NavPoint, Flight, bool)> = Vec::new();
        for push in pushes {
            let steer =
                |_, velocity: Vec3| if velocity.z < (apex * 0.6).min(gravity * 0.5) { push } else { Vec2::ZERO };
            let Some(Flight { place, .. }) = self.tester.fly(start, Some(part), f32::MIN, steer) else { continue };
            let known = landings.iter().any(|known| known.0.position.distance(place.position) < 3.0 * SPACING);
            if known || place.part == Some(part) || place.flags.contains(NodeFlags::HARMFUL) {
                continue;
            }
            let flown =
                [false, true].into_iter().find_map(|late| Some((self.fly_to(place, start, Some(part), late)?, late)));
            if let Some((mut flight, late)) = flown {
                // The landing that needs no steering is the surest.
                flight.seconds += if push == Vec2::ZERO { 0.0 } else { 0.8 };
                landings.push((place, flight, late));
            }
        }
        landings
    }

    /// Links a node on a lift to the floors that can be stepped onto at the other end.
    pub(super) fn ride(&mut self, node: NodeId) {
        const WIDEST_LIFT: i32 = 4;
        let NavPoint { position, part: Some(part), .. } = self.place(node) else { return };
        let NavRole::Lift { travel } = self.tester.role(part) else { return };
        let top = self.tester.sweep(position, position + travel);
        if top.is_blocked() {
            return;
        }
        let platform = self.tester.geometry.parts[part as usize].0.bounds().translated(travel);
        for step in &DIRECTIONS[..4] {
            for stride in 1..=WIDEST_LIFT {
                let (end, wall) =
                    self.tester.stride(top.position, NodeGrid::center(NodeGrid::cell(top.position) + *step * stride));
                let floor = self.tester.settle(end).filter(|place| top.position.z - place.position.z < SHORT_DROP);
                if let Some(to) = floor.and_then(|place| self.node_at(place, None)) {
                    let seconds = 1.0 + travel.length() / LIFT_SPEED + 0.1 * stride as f32;
                    self.link_via(node, top.position, to, TravelType::Ride, seconds);
                }
                let aboard = platform.intersects(self.tester.tuning.bounds.translated(end).expanded(Vec3::Z * SPACING));
                if floor.is_some() || wall.is_some() || !aboard {
                    break;
                }
            }
        }
    }
}
