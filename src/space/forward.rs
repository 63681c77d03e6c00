//! Forwarding methods to a wrapped space.
//!
//! Each wrapper also denies `clippy::missing_trait_methods`, so that a method which is added to
//! [`SearchSpace`](super::SearchSpace) cannot fall back on its default unnoticed.

/// Writes the named methods of `SearchSpace` as calls to the space that `self.$space()` gives. The
/// wrapper's move is the wrapped space's, or holds it in the field `$step`. For `is_same`,
/// `named_values` and `csv_values`, `$space` is its type.
macro_rules! forward {
    ($space:ident: $($method:ident $(($step:ident))?),+ $(,)?) => {
        $(forward!(@$method $space $($step)?);)+
    };
    (@size $s:ident) => { forward!(@ $s size() -> usize); };
    (@validate $s:ident) => { forward!(@ $s validate() -> $crate::Result<()>); };
    (@cardinality $s:ident) => { forward!(@ $s cardinality() -> $crate::space::Cardinality); };
    (@branching $s:ident) => { forward!(@ $s branching() -> usize); };
    (@distinct_items $s:ident) => { forward!(@ $s distinct_items() -> usize); };
    (@move_kinds $s:ident) => { forward!(@ $s move_kinds() -> usize); };
    (@move_name $s:ident) => { forward!(@ $s move_name(kind: usize) -> String); };
    (@move_bias $s:ident) => { forward!(@ $s move_bias(kind: usize) -> f64); };
    (@fingerprint $s:ident) => { forward!(@ $s fingerprint(point: &Self::Point) -> u64); };
    (@distance $s:ident) => { forward!(@ $s distance(a: &Self::Point, b: &Self::Point) -> usize); };
    (@is_same $inner:ident) => {
        fn is_same(a: &Self::Point, b: &Self::Point) -> bool {
            $inner::is_same(a, b)
        }
    };
    (@named_values $inner:ident) => {
        fn named_values(point: &Self::Point) -> Vec<(String, String)> {
            $inner::named_values(point)
        }
    };
    (@csv_values $inner:ident) => {
        fn csv_values(point: &Self::Point) -> Vec<(String, String)> {
            $inner::csv_values(point)
        }
    };
    (@features $s:ident) => { forward!(@ $s features(point: &Self::Point) -> Vec<f64>); };
    (@axes $s:ident) => { forward!(@ $s axes(point: &Self::Point) -> Vec<$crate::space::Axis>); };
    (@undo $s:ident) => { forward!(@ $s undo(point: &mut Self::Point, step: &mut Self::Move) -> ()); };
    (@place $s:ident) => {
        forward!(@ $s place(
            point: &mut Self::Point,
            positions: &mut dyn Iterator<Item = f64>,
            rng: &mut $crate::Rng
        ) -> ());
    };
    (@learn $s:ident $($step:ident)?) => {
        forward!(@ $s learn(
            memory: &mut Self::Memory,
            point: &Self::Point,
            step: &Self::Move $(=> $step)?,
            feedback: $crate::space::Feedback
        ) -> ());
    };
    (@move_key $s:ident $($step:ident)?) => {
        forward!(@ $s move_key(point: &Self::Point, step: &Self::Move $(=> $step)?) -> Option<u64>);
    };
    (@moved_variables $s:ident $($step:ident)?) => {
        forward!(@ $s moved_variables(
            point: &Self::Point,
            step: &Self::Move $(=> $step)?
        ) -> Option<[usize; 2]>);
    };
    (@ $s:ident $method:ident($($name:ident: $type:ty $(=> $field:ident)?),*) -> $output:ty) => {
        #[inline]
        fn $method(&self, $($name: $type),*) -> $output {
            $($(let $name = &$name.$field;)?)*
            self.$s().$method($($name),*)
        }
    };
}
pub(super) use forward;
