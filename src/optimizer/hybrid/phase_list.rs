//! Turning the list of phases into one type.

/// For each `module: Type` it declares the module, and a field of the struct `Phases`. The methods of
/// that struct call those of [`Phase`](super::phase::Phase) on each field in order.
macro_rules! phases {
    ($($name:ident: $phase:ident $(<$($parameter:ident),+>)?,)+) => {
        $(mod $name;)+

        use super::colony::{BatOf, ColonyOf};
        use super::phase::{Phase, Requests, Turn, WalkEnd};
        use crate::optimizer::{Budget, Evaluate, Halt};
        use crate::{Cost, Point, SearchSpace, Solution};

        /// A checkpoint's state is read only if it was saved with the same phases.
        pub const NAMES: &[&str] = &[$(stringify!($name)),+];

        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
        pub struct Phases<Bat, C, Memory> {
            $($name: $name::$phase $(<$($parameter),+>)?,)+
        }

        impl<P: ?Sized + Point, C: Cost, M> Phases<Solution<P, C>, C, M> {
            pub fn new() -> Self {
                Self { $($name: Default::default(),)+ }
            }

            /// Gives the round to the first phase that is due.
            pub fn advance<S: SearchSpace<Point = P, Memory = M>>(
                &mut self,
                turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
            ) -> Result<Option<WalkEnd<S, C>>, Halt> {
                let colony: &ColonyOf<S, C> = turn.colony;
                $(if Phase::<S, C>::is_due(&self.$name, colony) {
                    return self.$name.advance(turn);
                })+
                Ok(None)
            }

            pub fn hear<S: SearchSpace<Point = P, Memory = M>>(
                &mut self,
                end: &WalkEnd<S, C>,
                turn: &Turn<'_, S, C, impl Evaluate<S, C>>,
            ) {
                $(self.$name.hear(end, turn);)+
            }

            /// Adds the best point of each phase that has work under way to `points`.
            pub fn collect_best<S: SearchSpace<Point = P, Memory = M>>(&self, points: &mut Vec<BatOf<S, C>>) {
                $(if let Some(best) = Phase::<S, C>::best(&self.$name) {
                    points.push(best.clone());
                })+
            }

            pub fn take_over<S: SearchSpace<Point = P, Memory = M>>(&mut self, migrant: &BatOf<S, C>) -> bool {
                $(Phase::<S, C>::take_over(&mut self.$name, migrant))||+
            }

            pub fn requests<S: SearchSpace<Point = P, Memory = M>>(&self, budget: Budget) -> Requests {
                let mut requests = Requests::default();
                $(Phase::<S, C>::request(&self.$name, &mut requests, budget);)+
                requests
            }
        }
    };
}
pub(super) use phases;
