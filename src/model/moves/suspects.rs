//! Finding an item to blame for a broken rule, on lists and partitions.

use crate::Rng;
use crate::model::Number;
use crate::model::engine::lists::ListEngine;
use crate::model::number::HARD;
use crate::model::part::Form;
use crate::model::spaces::NestedSpace;
use crate::space::Place;

/// The share of moves that start from such an item, if there is one.
const FOCUS: f64 = 0.3;

/// Now and then, an item of a broken list with its place, or one that must not be left out.
pub fn pick_suspect<S: NestedSpace, N: Number>(
    engine: &mut ListEngine<S, N>,
    point: &S::Point,
    rng: &mut Rng,
) -> Option<(usize, Option<Place>)> {
    if engine.ledger.broken[HARD].len() == 0 || !rng.chance(FOCUS) {
        return None;
    }
    let broken = engine.ledger.broken[HARD].pick(rng)?;
    let (part, index) = engine.ledger.blame(engine.parts, broken, rng)?;
    if let Form::LeftOut(_) = engine.parts.all[part].form {
        return Some((index, None));
    }
    let position = rng.below(point[index].len());
    Some((*point[index].get(position)?, Some((index, position))))
}
