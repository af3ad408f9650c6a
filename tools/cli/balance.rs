//! What `sim` and `compare` report about a match's balance: each weapon's figures, and a picture of where players died.

use brushfire_formats::image::Image;
use brushfire_sim::{Data, Sim};
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

use crate::output;

const FIGURES: [&str; 4] = ["shots", "hits", "damage", "kills"];
/// The longer side of the picture, in pixels.
const PICTURE_SIZE: f32 = 1024.0;
/// In map units: the floor that one place stands for, the margin, and the spread of one death's glow.
const FOOTPRINT: f32 = 18.0;
const MARGIN: f32 = 128.0;
const GLOW: f32 = 56.0;
const BACKGROUND: Vec3 = Vec3::new(0.06, 0.07, 0.09);
const FLOORS: [Vec3; 2] = [Vec3::new(0.17, 0.20, 0.26), Vec3::new(0.55, 0.60, 0.68)];
const HEAT: [Vec3; 3] = [Vec3::new(0.75, 0.08, 0.10), Vec3::new(1.0, 0.55, 0.05), Vec3::new(1.0, 1.0, 0.7)];

/// The entries of a table in the state of the behaviour that the game names as its `statistics`.
fn statistics(sim: &Sim, table: &str) -> Vec<(Data, Data)> {
    let behaviour = &sim.catalog().library.game.statistics;
    let actors: Vec<_> = sim.world().actors().map(|live| live.id).collect();
    let state = actors.into_iter().find_map(|id| sim.state(id, behaviour.as_ref()?).ok()?);
    match state.as_ref().and_then(|state| state.field(table)) {
        Some(Data::Table(entries)) => entries.clone(),
        _ => Vec::new(),
    }
}

/// A line for each weapon that was used, by id.
pub fn weapons(sim: &Sim) -> Vec<Map<String, Value>> {
    let describe = |(id, counts): (String, Data)| {
        let count = |name: &str| counts.field(name).and_then(Data::number).unwrap_or(0.0);
        let figure = |name: &str| (name.into(), output::number(count(name)));
        [("weapon".into(), json!(id))].into_iter().chain(FIGURES.map(figure)).collect()
    };
    totals(sim).into_iter().map(describe).collect()
}

/// For each weapon that was used, by id, the running totals that it has.
pub fn totals(sim: &Sim) -> Vec<(String, Data)> {
    let named = |(id, counts)| if let Data::Text(id) = id { Some((id.to_string(), counts)) } else { None };
    statistics(sim, "weapons").into_iter().filter_map(named).collect()
}

pub fn deaths(sim: &Sim) -> Vec<Vec3> {
    let places = statistics(sim, "deaths").into_iter();
    places.filter_map(|(_, it)| if let Data::Vector(place) = it { Some(place) } else { None }).collect()
}

/// The places that a player can stand on.
pub fn floors(sim: &Sim) -> Result<Vec<Vec3>, String> {
    let floors = Some(Vec::from_iter(sim.navigation()?.places())).filter(|floors| !floors.is_empty());
    floors.ok_or_else(|| "the map has no floor that a spawn point leads to".into())
}

/// A plan of the floors, lighter where they are higher, with north up and a dot for each death.
pub struct Heatmap {
    canvas: Canvas,
    floors: Vec<Vec3>,
    deaths: Vec<Vec3>,
    /// For each pixel, about how many died there.
    heat: Vec<f32>,
}

impl Heatmap {
    pub fn new(mut floors: Vec<Vec3>, deaths: Vec<Vec3>) -> Self {
        floors.sort_by(|a, b| a.z.total_cmp(&b.z));
        let canvas = Canvas::around(&floors);
        let mut heat = vec![0.0f32; canvas.width * canvas.height];
        for death in &deaths {
            let glow = |distance: f32| (-(distance / GLOW).powi(2) / 2.0).exp();
            canvas.near(*death, 3.0 * GLOW).for_each(|(pixel, distance)| heat[pixel] += glow(distance));
        }
        Self { canvas, floors, deaths, heat }
    }

    pub fn hottest(&self) -> f32 {
        self.heat.iter().copied().fold(2.0, f32::max)
    }

    /// `hottest` is the heat that gets the brightest colour.
    pub fn picture(&self, hottest: f32) -> Image {
        let Self { canvas, floors, deaths, heat } = self;
        let [lowest, highest] = [floors.first(), floors.last()].map(|floor| floor.map_or(0.0, |it| it.z));
        let mut colors = vec![BACKGROUND; heat.len()];
        for floor in floors {
            let shade = FLOORS[0].lerp(FLOORS[1], (floor.z - lowest) / (highest - lowest).max(1.0));
            canvas.near(*floor, FOOTPRINT).for_each(|(pixel, _)| colors[pixel] = shade);
        }
        for (color, heat) in colors.iter_mut().zip(heat) {
            let share = heat / hottest;
            let glow =
                if share < 0.5 { HEAT[0].lerp(HEAT[1], share * 2.0) } else { HEAT[1].lerp(HEAT[2], share * 2.0 - 1.0) };
            *color = color.lerp(glow, (share * 3.0).min(0.9));
        }
        for death in deaths {
            canvas.near(*death, 1.5 / canvas.scale).for_each(|(pixel, _)| colors[pixel] = Vec3::ONE);
        }
        Image::from_fn(canvas.width as u32, canvas.height as u32, |x, y| {
            let color = colors[(canvas.height - 1 - y as usize) * canvas.width + x as usize];
            color.extend(1.0).to_array().map(|it| (it * 255.0) as u8)
        })
    }
}

/// Maps the ground plan to pixels, with rows counted from the south.
struct Canvas {
    corner: Vec2,
    /// Pixels a unit.
    scale: f32,
    width: usize,
    height: usize,
}

impl Canvas {
    fn around(points: &[Vec3]) -> Self {
        let corner = points.iter().fold(Vec2::MAX, |least, point| least.min(point.truncate())) - MARGIN;
        let size = points.iter().fold(Vec2::MIN, |most, point| most.max(point.truncate())) + MARGIN - corner;
        let scale = PICTURE_SIZE / size.max_element();
        let [width, height] = (size * scale).round().to_array().map(|side| side.max(1.0) as usize);
        Self { corner, scale, width, height }
    }

    /// The pixels within a square about a point, each with its distance in units.
    fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = (usize, f32)> {
        let (center, reach) = ((point.truncate() - self.corner) * self.scale, (reach * self.scale).max(0.5));
        let edge = |place: f32| place.round() as usize;
        let span = move |middle: f32, size: usize| edge(middle - reach)..edge(middle + reach).min(size);
        let pixels = span(center.y, self.height).flat_map(move |y| span(center.x, self.width).map(move |x| (x, y)));
        let distance = move |x: usize, y: usize| center.distance(Vec2::new(x as f32, y as f32) + 0.5) / self.scale;
        pixels.map(move |(x, y)| (y * self.width + x, distance(x, y)))
    }
}
