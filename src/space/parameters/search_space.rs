//! Named parameters vary as their genes do.

use super::parameter::Domain;
use super::{ParameterSpace, Parameters};
use crate::space::forward::forward;
use crate::space::{ABSENT, Axis, Cardinality, Feedback, IntegerSpace, RealSpace, SearchSpace};
use crate::{Result, Rng};

type Genes = (RealSpace, IntegerSpace);

/// The most draws in search of a change to some active parameter's value.
const MOST_DRAWS: usize = 256;

impl ParameterSpace {
    /// Has `draw` write moves until one changes `point`, and not just its genes.
    #[inline]
    fn draw_real_change(
        &self,
        point: &Parameters,
        step: &mut <Genes as SearchSpace>::Move,
        draw: &mut dyn FnMut(&mut <Genes as SearchSpace>::Move),
    ) {
        if !self.declared.has_idle_genes() {
            return draw(step);
        }
        let moved = &mut point.clone();
        for _ in 0..MOST_DRAWS {
            draw(step);
            self.apply(moved, step);
            let has_changed = moved != point;
            self.undo(moved, step);
            if has_changed {
                return;
            }
        }
    }

    /// Repeats `vary`, each time from the same genes, until it changes `point`.
    #[inline]
    fn change(&self, point: &mut Parameters, vary: &mut dyn FnMut(&mut Parameters)) {
        if !self.declared.has_idle_genes() {
            return vary(point);
        }
        let before = point.clone();
        for _ in 0..MOST_DRAWS {
            vary(point);
            if *point != before {
                return;
            }
            point.genes.clone_from(&before.genes);
        }
    }

    /// The positions of the parameters in the order of their genes: the real ones first.
    fn in_gene_order(&self) -> impl Iterator<Item = usize> {
        let with = |is_real| {
            (0..self.declared.len()).filter(move |&at| self.declared[at].has_real_gene() == is_real)
        };
        with(true).chain(with(false))
    }
}

#[deny(clippy::missing_trait_methods)]
impl SearchSpace for ParameterSpace {
    type Point = Parameters;
    type Move = <Genes as SearchSpace>::Move;
    type Memory = <Genes as SearchSpace>::Memory;

    forward!(genes: size, branching, distinct_items, move_kinds, move_bias);

    fn cardinality(&self) -> Cardinality {
        if self.declared.has_idle_genes() {
            self.declared.cardinality()
        } else {
            self.genes().cardinality()
        }
    }

    fn validate(&self) -> Result<()> {
        self.declared.validate()
    }

    #[inline]
    fn fault(&self, point: &Parameters) -> Option<String> {
        if point.declared == self.declared {
            return self.genes().fault(&point.genes);
        }
        Some("it is of another space: convert it with `space.point(point.values())`".into())
    }

    fn describe(&self) -> String {
        let parameters = Vec::from_iter(self.declared.iter().map(ToString::to_string));
        format!("parameters {}", parameters.join(", "))
    }

    #[inline]
    fn named_values(point: &Parameters) -> Vec<(String, String)> {
        point.values().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// Every point has the same columns, so an inactive parameter's field is empty.
    fn csv_values(point: &Parameters) -> Vec<(String, String)> {
        let mut fields = Vec::new();
        for (position, parameter) in point.declared.iter().enumerate() {
            let text = point.is_active_at(position).then(|| point.text_at(position));
            let field = text.map(|text| point.declared.csv_text(position, text));
            fields.push((parameter.name.clone(), field.unwrap_or_default()));
        }
        fields
    }

    fn is_same(a: &Parameters, b: &Parameters) -> bool {
        a == b
    }

    #[inline]
    fn move_name(&self, kind: usize) -> String {
        self.genes().move_name(kind).replace("part 0", "reals").replace("part 1", "integers")
    }

    #[inline]
    fn sample(&self, rng: &mut Rng) -> Parameters {
        self.named(self.genes().sample(rng))
    }

    #[inline]
    fn draw_move(&self, point: &Parameters, step: &mut Self::Move, rng: &mut Rng) {
        self.draw_real_change(point, step, &mut |step| {
            self.genes().draw_move(&point.genes, step, rng)
        });
    }

    #[inline]
    fn apply(&self, point: &mut Parameters, step: &mut Self::Move) {
        self.genes().apply(&mut point.genes, step);
    }

    #[inline]
    fn undo(&self, point: &mut Parameters, step: &mut Self::Move) {
        self.genes().undo(&mut point.genes, step);
    }

    #[inline]
    fn fingerprint(&self, point: &Parameters) -> u64 {
        self.genes().fingerprint(&point.canonical_genes())
    }

    #[inline]
    fn aim_move(
        &self,
        kind: usize,
        point: &Parameters,
        memory: &mut Self::Memory,
        step: &mut Self::Move,
        rng: &mut Rng,
    ) {
        self.draw_real_change(point, step, &mut |step| {
            self.genes().aim_move(kind, &point.genes, memory, step, rng);
        });
    }

    #[inline]
    fn learn(
        &self,
        memory: &mut Self::Memory,
        point: &Parameters,
        step: &Self::Move,
        how: Feedback,
    ) {
        self.genes().learn(memory, &point.genes, step, how);
    }

    #[inline]
    fn move_key(&self, point: &Parameters, step: &Self::Move) -> Option<u64> {
        self.genes().move_key(&point.genes, step)
    }

    #[inline]
    fn moved_variables(&self, point: &Parameters, step: &Self::Move) -> Option<[usize; 2]> {
        self.genes().moved_variables(&point.genes, step)
    }

    #[inline]
    fn distance(&self, a: &Parameters, b: &Parameters) -> usize {
        self.genes().distance(&a.canonical_genes(), &b.canonical_genes())
    }

    #[inline]
    fn approach(&self, point: &mut Parameters, target: &Parameters, share: f64, rng: &mut Rng) {
        self.genes().approach(&mut point.genes, &target.genes, share, rng);
    }

    #[inline]
    fn crossover(&self, a: &Parameters, b: &Parameters, rng: &mut Rng) -> Parameters {
        self.named(self.genes().crossover(&a.genes, &b.genes, rng))
    }

    #[inline]
    fn mutate(&self, point: &mut Parameters, rng: &mut Rng) {
        self.change(point, &mut |point| self.genes().mutate(&mut point.genes, rng));
    }

    #[inline]
    fn fly(
        &self,
        bat: &Parameters,
        velocity: &mut Vec<f64>,
        best: &Parameters,
        frequency: f64,
        pulse_rate: f64,
        rng: &mut Rng,
    ) -> Vec<Parameters> {
        let tries = self.genes().fly(&bat.genes, velocity, &best.genes, frequency, pulse_rate, rng);
        tries.into_iter().map(|genes| self.named(genes)).collect()
    }

    #[inline]
    fn wander(&self, point: &mut Parameters, loudness: f64, rng: &mut Rng) {
        self.change(point, &mut |point| self.genes().wander(&mut point.genes, loudness, rng));
    }

    #[inline]
    fn blend(&self, donors: &[(&Parameters, f64)], rng: &mut Rng) -> Parameters {
        let donors = Vec::from_iter(donors.iter().map(|(donor, weight)| (&donor.genes, *weight)));
        self.named(self.genes().blend(&donors, rng))
    }

    #[inline]
    fn graft(
        &self,
        point: &mut Parameters,
        donor: &Parameters,
        colony: &[&Parameters],
        rng: &mut Rng,
    ) {
        let colony = Vec::from_iter(colony.iter().map(|bat| &bat.genes));
        self.genes().graft(&mut point.genes, &donor.genes, &colony, rng);
    }

    #[inline]
    fn axes(&self, point: &Parameters) -> Vec<Axis> {
        let mut axes = self.genes().axes(&point.genes);
        if self.declared.has_idle_genes() {
            let is_quantity = |&at: &usize| !matches!(self.declared[at].domain, Domain::Choice(_));
            for (axis, position) in axes.iter_mut().zip(self.in_gene_order().filter(is_quantity)) {
                if !point.is_active_at(position) {
                    *axis = Axis { low: axis.at, high: axis.at, ..*axis };
                }
            }
        }
        axes
    }

    #[inline]
    fn place(
        &self,
        point: &mut Parameters,
        positions: &mut dyn Iterator<Item = f64>,
        rng: &mut Rng,
    ) {
        self.genes().place(&mut point.genes, positions, rng);
    }

    #[inline]
    fn features(&self, point: &Parameters) -> Vec<f64> {
        if !self.declared.has_idle_genes() {
            return self.genes().features(&point.genes);
        }
        let mut features = self.genes().features(&point.canonical_genes());
        for (feature, position) in features.iter_mut().zip(self.in_gene_order()) {
            if !point.is_active_at(position) {
                *feature = ABSENT;
            }
        }
        features
    }
}
