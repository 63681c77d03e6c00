//! Published test problems of two objectives.

use std::f64::consts::PI;

use super::design;
use crate::designs::{Best, Design};
use crate::jobs::Variable::Real;

/// The designs.
pub fn all() -> Vec<Design> {
    let front = |reference, hypervolume| Best::Front { reference, hypervolume };
    let (cube, corner) = ([Real(0.0, 1.0); 6], [1.1; 2]);
    let bars = [Real(1e-4, 0.01), Real(1e-4, 0.01), Real(1.0, 3.0)];
    vec![
        design("shifted ZDT1", cube, front(corner, 0.876_667), |x| zdt(x, f64::abs, f64::sqrt)),
        design("shifted ZDT2", cube, front(corner, 0.543_333), |x| zdt(x, f64::abs, square)),
        design("smooth ZDT1", cube, front(corner, 0.876_667), |x| zdt(x, square, f64::sqrt)),
        design("Tanaka", [Real(1e-9, PI); 2], front([1.2; 2], 0.655_06), tanaka),
        design("two bars", bars, front([0.06, 1.1e5], 5_064.1), two_bars),
    ]
}

fn square(x: f64) -> f64 {
    x * x
}

/// The problems of Zitzler, Deb and Thiele, with their best points moved off the bounds.
fn zdt(x: [f64; 6], miss: fn(f64) -> f64, shape: fn(f64) -> f64) -> ([f64; 2], [f64; 0]) {
    let distance = 1.0 + 9.0 * x[1..].iter().map(|x| miss(x - 0.35)).sum::<f64>() / 5.0;
    ([x[0], distance * (1.0 - shape(x[0] / distance))], [])
}

fn tanaka([x, y]: [f64; 2]) -> ([f64; 2], [f64; 2]) {
    let rim = 1.0 + 0.1 * (16.0 * (x / y).atan()).cos();
    ([x, y], [rim - x * x - y * y, square(x - 0.5) + square(y - 0.5) - 0.5])
}

/// The volume and the stress of a truss.
fn two_bars([long, short, height]: [f64; 3]) -> ([f64; 2], [f64; 1]) {
    let lengths = [height.hypot(4.0), height.hypot(1.0)];
    let stress = (20.0 * lengths[0] / long).max(80.0 * lengths[1] / short) / height;
    ([long * lengths[0] + short * lengths[1], stress], [stress - 1e5])
}
