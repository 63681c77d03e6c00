//! Families for the final verdict alone, written without sight of the optimizer.
//!
//! Whoever tunes should not run, list or read them. They use no function of a maths library but
//! the square root, so their costs are the same on every platform.

mod bits;
mod integers;
mod labels;
mod mixed;
mod permutations;
mod subsets;
mod user;

use super::families::families;
use super::{Family, Set::HeldOut};

pub const FAMILIES: &[Family] = families! {
    HeldOut "core-reload" [permutations::core_reload()]
    HeldOut "tool-switching" [permutations::tool_switching(40)]
    HeldOut "satellite-imaging" [permutations::imaging(100)]
    HeldOut "grid-restoration" [permutations::restoration(50)]
    HeldOut "level-design" [bits::maze()]
    HeldOut "halftoning" [bits::halftone()]
    HeldOut "checkpointing" [bits::checkpoints(200)]
    HeldOut "cell-suppression" [bits::suppression()]
    HeldOut "radiotherapy" [integers::radiotherapy(14)]
    HeldOut "road-profile" [integers::road_profile(60)]
    HeldOut "game-balance" [integers::game_balance(12)]
    HeldOut "gate-sizing" [integers::gate_sizing(120)]
    HeldOut "laminate" [labels::laminate(48)]
    HeldOut "crop-rotation" [labels::crop_rotation(30)]
    HeldOut "controller" [labels::forager(12)]
    HeldOut "nature-reserve" [subsets::reserve(45)]
    HeldOut "interferometer" [subsets::interferometer(300, 27)]
    HeldOut "screening-cascade" [mixed::screening(30)]
    HeldOut "race-strategy" [mixed::race_strategy(70)]
    HeldOut "sorting-network" [user::sorting_network()]
};

fn square(number: f64) -> f64 {
    number * number
}

/// A bump that is 1 at `centre`, and a half at `radius` from it.
fn bump(place: [f64; 2], centre: [f64; 2], radius: f64) -> f64 {
    let squared_distance = square(place[0] - centre[0]) + square(place[1] - centre[1]);
    1.0 / (1.0 + squared_distance / square(radius))
}
