//! Shapes that are 0 at the origin and nowhere negative, made for a box about 10 wide.

use std::f64::consts::{PI, SQRT_2};

use super::super::generate::Draws;
use super::frame::Frame;

const DECOYS: usize = 24;

/// The height at some coordinates.
pub type Shape = fn(&[f64], &Terrain) -> f64;

/// What an instance fixes of its shape.
pub struct Terrain {
    condition: f64,
    /// A weight for each axis, rising geometrically from 1 to `condition`.
    weights: Vec<f64>,
    /// The coordinates of random points in the box, for shapes with other basins.
    decoys: Vec<Vec<f64>>,
}

impl Terrain {
    pub fn new(condition: f64, frame: &Frame, draws: &mut Draws) -> Self {
        let last = frame.bounds.len() - 1;
        let weights = (0..=last).map(|i| condition.powf(i as f64 / last as f64)).collect();
        let decoy = |_| {
            let point: Vec<f64> = frame.bounds.iter().map(|b| draws.real(b.clone())).collect();
            frame.coordinates(&point).data.into()
        };
        Self { condition, weights, decoys: (0..DECOYS).map(decoy).collect() }
    }

    fn weighted_sum(&self, z: &[f64], term: impl Fn(f64) -> f64) -> f64 {
        z.iter().zip(&self.weights).map(|(&z, weight)| weight * term(z)).sum()
    }

    /// The sum of `term` over axes that are stretched by the roots of their weights.
    fn stretched_sum(&self, z: &[f64], term: impl Fn(f64) -> f64) -> f64 {
        z.iter().zip(&self.weights).map(|(z, weight)| term(z * weight.sqrt())).sum()
    }

    fn squared_distance(&self, z: &[f64], centre: &[f64]) -> f64 {
        z.iter().zip(centre).zip(&self.weights).map(|((z, c), w)| w * (z - c).powi(2)).sum()
    }
}

fn squares(z: &[f64]) -> f64 {
    z.iter().map(|z| z * z).sum()
}

/// A smooth wave from 0 to 1, which is 0 at the integers.
fn wave(x: f64) -> f64 {
    (PI * x).sin().powi(2)
}

pub fn ellipsoid(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.weighted_sum(z, |z| z * z)
}

/// A bowl that is 50 times as steep on one side of each axis.
pub fn lopsided(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.weighted_sum(z, |z| if z > 0.0 { 50.0 * z * z } else { z * z })
}

/// A valley whose floor winds: each coordinate has to follow the one before.
pub fn winding_valley(z: &[f64], terrain: &Terrain) -> f64 {
    let misses = z.windows(2).map(|pair| (pair[1] - 1.5 * pair[0].sin()).powi(2));
    terrain.condition * misses.sum::<f64>() + 0.5 * squares(z)
}

/// A valley along a parabola in each pair of coordinates.
pub fn bananas(z: &[f64], terrain: &Terrain) -> f64 {
    let banana = |pair: &[f64]| match *pair {
        [along, up] => along * along + terrain.condition * (up - along - along * along).powi(2),
        _ => squares(pair),
    };
    z.chunks(2).map(banana).sum()
}

/// Flat steps with no slope to help, around a flat floor.
pub fn stairs(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.weighted_sum(z, |z| (3.0 * z).round().abs() / 3.0)
}

/// A fifth of the axes are long, and the rest are steep.
pub fn cigar(z: &[f64], terrain: &Terrain) -> f64 {
    let (long, steep) = z.split_at(z.len().div_ceil(5));
    squares(long) + terrain.condition * squares(steep)
}

/// A few axes are steep, and the rest rise ever more slowly towards the optimum.
pub fn quartic_disc(z: &[f64], terrain: &Terrain) -> f64 {
    let (steep, flat) = z.split_at(z.len().div_ceil(10));
    terrain.condition * squares(steep) + flat.iter().map(|z| z.powi(4)).sum::<f64>()
}

/// A sharp crease that bends as it descends.
pub fn bent_ridge(z: &[f64], terrain: &Terrain) -> f64 {
    let across = (z[1] - 0.1 * z[0] * z[0]).powi(2) + squares(&z[2..]);
    z[0] * z[0] + terrain.condition * across.sqrt()
}

/// A crease along every axis.
pub fn creases(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.weighted_sum(z, f64::abs)
}

/// Only the worst axis counts.
pub fn pyramid(z: &[f64], terrain: &Terrain) -> f64 {
    z.iter().zip(&terrain.weights).map(|(z, weight)| weight * z.abs()).fold(0.0, f64::max)
}

/// A bowl under waves, after Rastrigin, with a longer wavelength on one side.
pub fn ripples(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.stretched_sum(z, |z| z * z + 12.0 * wave(if z > 0.0 { 0.7 * z } else { 1.1 * z }))
}

/// A shallow cone under waves that shorten towards the optimum, whose basin is the narrowest.
pub fn chirp(z: &[f64], terrain: &Terrain) -> f64 {
    terrain.stretched_sum(z, |z| z.abs() + 8.0 * wave(3.0 * z.abs().ln_1p()))
}

/// A pitted funnel that levels out, after Ackley.
pub fn funnel(z: &[f64], terrain: &Terrain) -> f64 {
    let size = z.len() as f64;
    let radius = (ellipsoid(z, terrain) / size).sqrt();
    30.0 * radius / (1.0 + radius) + 3.0 * terrain.stretched_sum(z, |z| wave(2.0 * z)) / size
}

/// A bowl under zigzags of five sizes, so that it stays rugged as a search closes in.
pub fn zigzags(z: &[f64], terrain: &Terrain) -> f64 {
    let zigzag = |x: f64| (x - x.round()).abs();
    let sizes = [(1.0, 4.0), (3.1, 2.0), (9.7, 1.0), (29.3, 0.5), (91.1, 0.25)];
    let roughness = |z: f64| sizes.iter().map(|(rate, size)| size * zigzag(rate * z)).sum::<f64>();
    terrain.stretched_sum(z, |z| 0.5 * z * z + roughness(z))
}

/// A cone with ring-shaped moats around the optimum.
pub fn moats(z: &[f64], terrain: &Terrain) -> f64 {
    let radius = ellipsoid(z, terrain).sqrt();
    radius * (1.0 + wave(2.0 * radius.sqrt()))
}

/// Scattered basins of one form, whose depths say nothing of where the deepest is.
pub fn wells(z: &[f64], terrain: &Terrain) -> f64 {
    let size = z.len() as f64;
    let decoy = |(rank, centre): (usize, &Vec<f64>)| {
        0.5 + 0.25 * rank as f64 + terrain.squared_distance(z, centre) / size
    };
    terrain.decoys.iter().enumerate().map(decoy).fold(ellipsoid(z, terrain) / size, f64::min)
}

/// Two rippled funnels, of which the wider is the shallower.
pub fn two_funnels(z: &[f64], terrain: &Terrain) -> f64 {
    let wide = 0.5 * z.len() as f64 + 0.6 * terrain.squared_distance(z, &terrain.decoys[0]);
    ellipsoid(z, terrain).min(wide) + 4.0 * terrain.stretched_sum(z, wave)
}

/// Two waves with no common period and no trend, whose troughs meet only at the optimum.
pub fn beats(z: &[f64], terrain: &Terrain) -> f64 {
    5.0 * terrain.stretched_sum(z, |z| wave(0.5 * z) + wave(0.5 * SQRT_2 * z))
}

/// A narrow crater in a plain that slopes down to somewhere else.
pub fn crater(z: &[f64], terrain: &Terrain) -> f64 {
    let plain = 3.0 * z.len() as f64 + 0.1 * terrain.squared_distance(z, &terrain.decoys[0]);
    ellipsoid(z, terrain).min(plain)
}
