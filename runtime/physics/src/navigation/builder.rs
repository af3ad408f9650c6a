//! Floods the level from the seeds: first all that can be walked or swum to, then the leaps from its ledges, and again.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, ivec2};

use super::move_tester::{MoveTester, NavPoint, SWIM_DEPTH};
use super::nodes::{Edge, Node, NodeFlags, NodeGrid, SPACING};
use super::routes::MOST_COST;
use super::{NavGeometry, NodeId, TravelType};

/// The flood stops here. The largest real maps need under half of it.
const MOST_NODES: usize = 150_000;
/// Open water is mapped for this many strides from land or from a seed.
const FARTHEST_SWIM: u8 = 28;
/// A descent up to this is walked off without a thought.
pub(super) const SHORT_DROP: f32 = 48.0;
/// A longer fall makes its ledge a place to be careful.
const LONG_DROP: f32 = 96.0;
#[rustfmt::skip]
pub(super) const DIRECTIONS: [IVec2; 8] =
    [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

pub(super) fn opposite(direction: usize) -> usize {
    direction ^ 2
}

struct PendingNode {
    place: NavPoint,
    /// Strides from dry land.
    offshore: u8,
    /// The node that a plain walk in each direction leads to.
    neighbours: [Option<NodeId>; 8],
}

/// Where the floor ends.
pub(super) struct Ledge {
    pub node: NodeId,
    pub direction: usize,
    /// The height of the floor beyond, if there is a safe one.
    pub below: Option<f32>,
}

pub(super) struct GraphBuilder<'a> {
    pub tester: MoveTester<'a>,
    pub crouched: Option<MoveTester<'a>>,
    pending_nodes: Vec<PendingNode>,
    columns: NodeGrid,
    edges: Vec<Edge>,
    ledges: VecDeque<Ledge>,
}

/// The nodes, the edges sorted by their source, and the gravity that flights obey.
pub(super) fn build(geometry: &NavGeometry) -> (Vec<Node>, Vec<Edge>, f32) {
    let (pending_nodes, columns, edges, ledges) = Default::default();
    let tester = MoveTester::new(geometry);
    let mut builder = GraphBuilder { crouched: tester.crouched(), tester, pending_nodes, columns, edges, ledges };
    geometry.seeds.iter().for_each(|&seed| builder.add_seed(seed));
    let mut explored = 0;
    loop {
        while explored < builder.pending_nodes.len() {
            builder.explore(explored as NodeId);
            explored += 1;
        }
        let Some(ledge) = builder.ledges.pop_front() else { return builder.finish() };
        if geometry.tuning.jump_speed > 0.0 {
            builder.leap(&ledge);
        }
    }
}

impl GraphBuilder<'_> {
    pub fn place(&self, node: NodeId) -> NavPoint {
        self.pending_nodes[node as usize].place
    }

    /// A seed may be a small thing that lies on the floor or against a wall, where a character does not quite fit.
    fn add_seed(&mut self, seed: Vec3) {
        let sideways = [IVec2::ZERO].into_iter().chain(DIRECTIONS).map(|direction| direction.as_vec2() * 12.0);
        let mut spots = sideways.flat_map(|aside| [1.0, 12.0, 28.0].map(|up| seed + aside.extend(up)));
        if let Some(place) = spots.find(|&spot| self.tester.is_free(spot)).and_then(|spot| self.tester.settle(spot)) {
            self.node_at(place, None);
        }
    }

    /// The node that stands for a place: one in its cell that is a plain stride away, or else a new one.
    pub fn node_at(&mut self, place: NavPoint, from: Option<NodeId>) -> Option<NodeId> {
        const KIND: NodeFlags =
            NodeFlags::TRIGGER.union(NodeFlags::AFLOAT).union(NodeFlags::HARMFUL).union(NodeFlags::LOW);
        const MOST_ALIKE: usize = 3;
        let mut alike = 0;
        for &node in self.columns.get(NodeGrid::cell(place.position)) {
            let known = self.place(node);
            let offset = known.position - place.position;
            if known.flags & KIND != place.flags & KIND || offset.z.abs() > SPACING {
                continue;
            }
            let same = if place.flags.contains(NodeFlags::TRIGGER) {
                known.part == place.part
            } else {
                offset.length_squared() < 1.0 || self.connects(place, known.position)
            };
            if same {
                return Some(node);
            }
            alike += 1;
        }
        let offshore = from.filter(|_| place.flags.intersects(NodeFlags::WET | NodeFlags::HARMFUL));
        let offshore = offshore.map_or(0, |from| self.pending_nodes[from as usize].offshore + 1);
        if alike >= MOST_ALIKE || offshore > FARTHEST_SWIM {
            return None;
        }
        // A node in the middle of its cell lines up with its neighbours.
        let center = NodeGrid::center(NodeGrid::cell(place.position));
        let centered = (place.position.truncate() != center && (place.flags - NodeFlags::WET).is_empty())
            .then(|| self.tester.stride(place.position, center))
            .and_then(|(end, wall)| self.tester.settle(end).filter(|_| wall.is_none()))
            .filter(|it| it.flags == place.flags && (it.position.z - place.position.z).abs() < 16.0);
        self.add_node(centered.unwrap_or(place), offshore)
    }

    fn add_node(&mut self, place: NavPoint, offshore: u8) -> Option<NodeId> {
        let node = self.pending_nodes.len();
        (node < MOST_NODES).then(|| {
            self.columns.add(place.position, node as NodeId);
            self.pending_nodes.push(PendingNode { place, offshore, neighbours: [None; 8] });
            node as NodeId
        })
    }

    pub fn two_way_neighbour(&self, node: NodeId, direction: usize) -> Option<NodeId> {
        let neighbour = self.pending_nodes[node as usize].neighbours[direction]?;
        (self.pending_nodes[neighbour as usize].neighbours[opposite(direction)] == Some(node)).then_some(neighbour)
    }

    fn connects(&self, from: NavPoint, to: Vec3) -> bool {
        let tester = self.crouched.as_ref().filter(|_| from.flags.contains(NodeFlags::LOW)).unwrap_or(&self.tester);
        let (end, wall) = tester.stride(from.position, to.truncate());
        wall.is_none() && end.z > to.z - 2.0
    }

    /// `seconds` is on top of the time to cover the distance.
    pub fn link(&mut self, from: NodeId, to: NodeId, travel: TravelType, seconds: f32) -> Option<&mut Edge> {
        let (source, target, tuning) = (self.place(from), self.place(to), &self.tester.tuning);
        let entered = target.flags - source.flags;
        if from == to || entered.contains(NodeFlags::HARMFUL) {
            return None;
        }
        let offset = target.position - source.position;
        let covering = match travel {
            TravelType::Walk | TravelType::Drop | TravelType::Jump => offset.truncate().length() / tuning.speed,
            // Swimming counts double, for the danger of being slow and short of air.
            TravelType::Swim => 2.0 * offset.length() / (tuning.speed * tuning.swim_scale),
            TravelType::Crouch => offset.length() / (tuning.speed * tuning.crouch_scale),
            TravelType::Climb => offset.length() / tuning.ladder_speed,
            TravelType::Launch | TravelType::Teleport | TravelType::Ride => 0.0,
        };
        // A lift leaves as soon as it is stood on, so it is no place to pass over.
        let boarding = if entered.contains(NodeFlags::ON_LIFT) { 1.0 - offset.z.min(0.0) / 16.0 } else { 0.0 };
        let cost = (((covering + boarding + seconds) * 100.0).round() as u16).clamp(1, MOST_COST);
        self.edges.push(Edge { from, to, cost, travel, steer_late: false, via: None, gate: None });
        self.edges.last_mut()
    }

    /// For a move that leaves the floor. See [`Edge::via`].
    pub fn link_via(&mut self, from: NodeId, via: Vec3, to: NodeId, travel: TravelType, seconds: f32) {
        if let Some(edge) = self.link(from, to, travel, seconds) {
            edge.via = Some(via);
        }
    }

    fn link_to(&mut self, from: NodeId, place: NavPoint, travel: TravelType, seconds: f32) -> Option<NodeId> {
        let to = self.node_at(place, Some(from))?;
        self.link(from, to, travel, seconds).map(|_| to)
    }

    fn explore(&mut self, node: NodeId) {
        let NavPoint { position, flags, .. } = self.place(node);
        if flags.contains(NodeFlags::TRIGGER) {
            return self.pass_through(node);
        } else if flags.contains(NodeFlags::LOW) {
            return DIRECTIONS[..4].iter().for_each(|step| self.crawl(node, step.as_vec2()));
        }
        (0..DIRECTIONS.len()).for_each(|direction| self.explore_toward(node, direction));
        if flags.contains(NodeFlags::ON_LIFT) {
            self.ride(node);
        }
        let other_level = if flags.contains(NodeFlags::AFLOAT) {
            self.tester.settle(self.tester.sweep(position, position - Vec3::Z * SPACING).position)
        } else if flags.contains(NodeFlags::WET) {
            self.tester.surface_between(self.tester.sweep(position, position + Vec3::Z * 1024.0).position, position)
        } else {
            None
        };
        other_level.map(|place| self.link_to(node, place, TravelType::Swim, 0.0));
    }

    fn explore_toward(&mut self, node: NodeId, direction: usize) {
        let start = self.place(node).position;
        let cell = NodeGrid::cell(start) + DIRECTIONS[direction];
        let (target, straight) = (NodeGrid::center(cell), direction < 4);
        let (mut end, wall) = self.tester.stride(start, target);
        if let Some(wall) = wall {
            if !straight {
                return self.enter_volume(node, end).map_or((), drop);
            }
            self.mount(node, target);
            self.climb_ladder(node, end, wall);
            let along = wall.truncate().normalize_or_zero().perp();
            let slid = end.truncate() + along * along.dot(target - end.truncate());
            if slid.distance_squared(end.truncate()) > 1.0 {
                end = self.tester.stride(end, slid).0;
            }
            self.link_narrow_gap(node, direction);
            self.crawl(node, DIRECTIONS[direction].as_vec2());
        }
        if self.enter_volume(node, end).is_none() && NodeGrid::cell(end) == cell {
            self.arrive(node, direction, end, wall.is_none());
        }
    }

    /// Links to the volume on the way to `end`, if there is one.
    fn enter_volume(&mut self, node: NodeId, end: Vec3) -> Option<()> {
        let touch = self.tester.volume_on(self.place(node).position, end)?;
        match self.tester.place_in(touch) {
            Some(place) => drop(self.link_to(node, place, TravelType::Walk, 0.0)),
            None => self.pending_nodes[node as usize].place.flags |= NodeFlags::BRINK,
        }
        Some(())
    }

    /// Links to wherever a stride that ended at `end` leaves the character.
    fn arrive(&mut self, node: NodeId, direction: usize, end: Vec3, unhindered: bool) {
        let start = self.place(node);
        let landing = self.tester.settle(end);
        let safe = landing.filter(|place| !(place.flags - start.flags).contains(NodeFlags::HARMFUL));
        let fall = safe.map_or(f32::INFINITY, |place| end.z - place.position.z);
        if fall > SHORT_DROP && !start.flags.intersects(NodeFlags::WET | NodeFlags::HARMFUL) {
            if fall > LONG_DROP {
                self.pending_nodes[node as usize].place.flags |= NodeFlags::BRINK;
            }
            self.ledges.push_back(Ledge { node, direction, below: safe.map(|place| place.position.z) });
        }
        let Some(place) = landing else { return };
        if start.flags.contains(NodeFlags::WET) || (place.flags.contains(NodeFlags::WET) && fall <= SHORT_DROP) {
            self.link_to(node, place, TravelType::Swim, 0.0);
        } else if fall <= if place.flags.contains(NodeFlags::TRIGGER) { 1.0 } else { SHORT_DROP } {
            let to = self.link_to(node, place, TravelType::Walk, 0.0);
            let plain = unhindered && !place.flags.contains(NodeFlags::TRIGGER);
            self.pending_nodes[node as usize].neighbours[direction] = to.filter(|_| plain);
        } else if direction < 4 {
            let speed = (2.0 * self.tester.tuning.gravity * fall.min(4096.0)).sqrt();
            let landing_penalty =
                if place.flags.intersects(NodeFlags::WET | NodeFlags::TRIGGER) { 0.0 } else { landing_penalty(speed) };
            let seconds = 0.2 + speed / self.tester.tuning.gravity + landing_penalty;
            let Some(to) = self.node_at(place, Some(node)) else { return };
            self.link_via(node, end, to, TravelType::Drop, seconds);
        }
    }

    /// Tries to get on top of what is in the way: by a jump, by leaping out of water, or by swimming up.
    fn mount(&mut self, node: NodeId, target: Vec2) {
        let (NavPoint { position: start, flags, .. }, tuning) = (self.place(node), self.tester.tuning);
        let jump = tuning.jump_speed.powi(2) / (2.0 * tuning.gravity);
        let (travel, heights) = if flags.contains(NodeFlags::AFLOAT) {
            let level_with_surface = SWIM_DEPTH - tuning.bounds.mins.z;
            (TravelType::Swim, vec![level_with_surface + 1.0, level_with_surface + 17.0])
        } else if flags.contains(NodeFlags::WET) {
            (TravelType::Swim, (1..=8).map(|rung| rung as f32 * SPACING).collect())
        } else if tuning.jump_speed == 0.0 {
            return;
        } else {
            // A character at the top of its jump can still take a step.
            (TravelType::Jump, vec![jump * 0.7, jump + tuning.step_height * 0.7])
        };
        for height in heights {
            let raised = self.tester.sweep(start, start + Vec3::Z * height);
            let ahead = self.tester.sweep(raised.position, target.extend(raised.position.z));
            if NodeGrid::cell(ahead.position) == NodeGrid::cell(target.extend(0.0))
                && let Some(place) = self.tester.settle(ahead.position)
                && (place.position.z > start.z + tuning.step_height || !ahead.is_blocked())
                && place.position.z > start.z - SHORT_DROP
            {
                let submerged = flags & (NodeFlags::WET | NodeFlags::AFLOAT) == NodeFlags::WET;
                let in_reach = place.flags.contains(NodeFlags::WET) || place.position.z < start.z + 1.5 * SPACING;
                if !submerged || in_reach {
                    self.link_to(node, place, travel, 0.5);
                }
                return;
            }
            if raised.is_blocked() {
                return;
            }
        }
    }

    /// Looks to either side for a gap that the grid misses, and lines a pair of nodes up with it.
    fn link_narrow_gap(&mut self, node: NodeId, direction: usize) {
        let start = self.place(node);
        let (ahead, cell) = (DIRECTIONS[direction].as_vec2(), NodeGrid::cell(start.position));
        let center = NodeGrid::center(cell);
        let passes = |builder: &Self, aside: f32| {
            let lane = center + ahead.perp() * aside;
            let from = lane + ahead * ahead.dot(start.position.truncate() - center);
            let (mouth, wall) = builder.tester.stride(start.position, from);
            let (exit, wall) = wall.is_none().then(|| builder.tester.stride(mouth, lane + ahead * SPACING))?;
            wall.is_none().then_some((mouth, exit))
        };
        if !start.flags.difference(NodeFlags::BRINK).is_empty() || !self.tester.has_opening(start.position, ahead) {
            return;
        }
        let Some((mouth, exit)) = [8.0, -8.0, 15.5, -15.5].into_iter().find_map(|aside| passes(self, aside)) else {
            return;
        };
        // If the next lane of the grid gets through, this gap needs no help.
        if passes(self, SPACING.copysign(ahead.perp().dot(mouth.truncate() - center))).is_some() {
            return;
        }
        let level = |spot: Vec3| {
            self.tester.settle(spot).filter(|it| it.flags.is_empty() && spot.z - it.position.z < SHORT_DROP)
        };
        let (Some(mouth), Some(exit)) = (level(mouth), level(exit)) else { return };
        if let [Some(mouth), Some(exit)] = [mouth, exit].map(|place| self.node_exactly_at(place)) {
            self.link(node, mouth, TravelType::Walk, 0.0);
            self.link(mouth, exit, TravelType::Walk, 0.0);
        }
    }

    pub fn node_exactly_at(&mut self, place: NavPoint) -> Option<NodeId> {
        const CROWD: usize = 4;
        let column = self.columns.get(NodeGrid::cell(place.position)).iter().copied();
        let distance = |node: NodeId| self.place(node).position.distance(place.position);
        let within = |reach: f32| column.clone().filter(move |&node| distance(node) < reach);
        let (known, crowded) = (within(2.0).next(), within(SPACING * 1.5).count() >= CROWD);
        if known.is_some() || crowded { known } else { self.add_node(place, 0) }
    }

    fn finish(mut self) -> (Vec<Node>, Vec<Edge>, f32) {
        let nodes = (0..).zip(&self.pending_nodes).map(|(node, site)| {
            let two_way = (0..DIRECTIONS.len()).all(|direction| self.two_way_neighbour(node, direction).is_some());
            let open = if two_way { NodeFlags::OPEN } else { NodeFlags::empty() };
            Node { position: site.place.position, flags: site.place.flags | open }
        });
        let nodes: Vec<Node> = nodes.collect();
        // Routes keep clear of walls, and well clear of brinks, where there is room to.
        for edge in &mut self.edges {
            let flags = nodes[edge.to as usize].flags;
            let penalty =
                3 * u16::from(!flags.contains(NodeFlags::OPEN)) + 12 * u16::from(flags.contains(NodeFlags::BRINK));
            edge.cost = (edge.cost + penalty).min(MOST_COST);
        }
        self.edges.sort_by_key(|edge| (edge.from, edge.to, edge.cost));
        self.edges.dedup_by_key(|edge| (edge.from, edge.to));
        (nodes, self.edges, self.tester.tuning.gravity)
    }
}

/// The seconds that it is worth going round to avoid landing this fast.
pub(super) fn landing_penalty(speed: f32) -> f32 {
    ((speed - 600.0) / 80.0).clamp(0.0, 4.0)
}
