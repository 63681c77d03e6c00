//! The problems by family, and each family's set. To add a family, add a row to [`FAMILIES`].

use std::{fmt, io};

use clap::ValueEnum;

use super::generated::*;
use super::{Problem, gate, held_out, instances, synthetic};
use Set::{Reference, Tuning, Validation};

/// What a family is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Set {
    /// The nine problems of the headline table
    Reference,
    /// The families on which defaults are tuned
    Tuning,
    /// Families left out of tuning, to check its constants
    Validation,
    /// Families whose score a change must not lower
    Gate,
    /// Families for the final verdict alone
    HeldOut,
}

/// Problems so alike that tuning on one would tell about the others, even in another space.
pub struct Family {
    /// The name in tables.
    pub name: &'static str,
    /// The set of all its problems.
    pub set: Set,
    pub(super) build: fn() -> io::Result<Vec<Problem>>,
}

macro_rules! families {
    ($($set:ident $name:literal [$($problem:expr),+ $(,)?])*) => {
        &[$(Family { name: $name, set: $set, build: || Ok(vec![$($problem),+]) }),*]
    };
}
pub(super) use families;

/// The families that are open to tuning. Of a reference family, the problems after the first are extras.
pub const FAMILIES: &[Family] = families! {
    Reference "queens" [synthetic::queens::<200>()]
    Reference "tour" [
        instances::euclidean_tour("kroA100", 100)?.optimum(21282.0),
        instances::euclidean_tour("berlin52", 52)?.optimum(7542.0),
        instances::euclidean_tour("a280", 280)?.optimum(2579.0),
    ]
    Reference "quadratic-assignment" [
        instances::quadratic_assignment("nug30")?.optimum(6124.0),
        instances::quadratic_assignment("chr25a")?.optimum(3796.0),
        instances::quadratic_assignment("tai50b")?.optimum(458_821_517.0),
    ]
    Reference "flow-shop" [
        instances::flow_shop("ta051")?.optimum(3846.0),
        instances::flow_shop("ta021")?.optimum(2297.0),
    ]
    Reference "onemax" [synthetic::one_max(1000)]
    Reference "leadingones" [synthetic::leading_ones(200)]
    Reference "trap" [synthetic::trap(5, 100)]
    Reference "knapsack" [
        instances::knapsack("knapPI_3_500_1000_1")?.optimum(7117.0),
        instances::knapsack("knapPI_2_2000_1000_1")?.optimum(18051.0),
    ]
    Reference "max-cut" [instances::max_cut("G14")?.optimum(3064.0)]

    Tuning "asymmetric-tour" [instances::asymmetric_tour("ftv33", 34)?.optimum(1286.0)]
    Tuning "spin-glass" [instances::max_cut("G11")?.optimum(564.0), bits::quadratic_binary(350)]
    Tuning "max-sat" [instances::max_sat("uf250-01")?.optimum(1065.0)]
    Tuning "linear-ordering" [synthetic::linear_ordering(60)]
    Tuning "nk-landscape" [synthetic::nk_landscape(150, 4)]
    Tuning "autocorrelation" [bits::low_autocorrelation(48)]
    Tuning "hierarchy" [bits::hierarchical_iff(128)]
    Tuning "number-partition" [selections::number_partition(36)]
    Tuning "feature-selection" [selections::feature_selection(70)]
    Tuning "car-sequencing" [sequences::car_sequencing(160)]
    Tuning "parallel-machines" [
        sequences::parallel_machines::<5>(64),
        routes::machine_queues(60, 5),
    ]
    Tuning "set-packing" [bits::independent_set(300), selections::auction(480)]
    Tuning "budgeting" [bits::multi_knapsack(250, 5), selections::quadratic_knapsack(110)]
    Tuning "covering" [
        synthetic::set_cover(400, 120),
        selections::maximum_coverage(180, 20),
        subsets::test_suite(800, 40),
    ]
    Tuning "graph-partition" [
        selections::graph_bisection(220),
        sequences::seating_plan(240),
        labels::mesh_partition::<6>(240),
    ]
    Tuning "routing" [
        permutations::vehicle_routing::<45>(),
        sequences::time_windows(40),
        sequences::latency_tour(75),
        routes::capacitated(60, 8),
        routes::balanced(80, 6),
        routes::with_fuel(50, 5),
        mixed::tour_with_dials(60),
    ]
    Tuning "single-machine" [
        permutations::weighted_tardiness(80),
        permutations::deadlines(100),
        mixed::speed_scaling(60),
    ]
    Tuning "bin-packing" [
        permutations::bin_packing::<70>(),
        labels::triplets::<20>(),
    ]
    Tuning "job-shop" [
        permutations::job_shop::<12, 8>(),
        mixed::flexible_job_shop::<12, 6>(),
    ]
    Tuning "layout" [
        permutations::linear_arrangement(120),
        sequences::row_layout::<28>(),
        permutations::bandwidth(14, 7),
    ]
    Tuning "assignment" [
        permutations::assignment(150),
        labels::tight_assignment::<8>(100),
        labels::fined_assignment::<12>(180),
    ]
    Tuning "facility-location" [
        bits::facility_location(90, 120),
        subsets::p_median(600, 40),
        subsets::p_centre(300, 20),
        subsets::budgeted_median(400, 25),
    ]
    Tuning "colouring" [
        labels::colouring(100, 200, 3),
        labels::colouring(150, 600, 4),
        labels::colouring(200, 1000, 5),
        labels::colouring(100, 1500, 9),
    ]
    Tuning "exam-timetabling" [integers::fined_exams(120, 14), integers::strict_exams(90, 10)]
    Tuning "frequency-assignment" [integers::frequencies(120, 20)]
    Tuning "quantisation" [integers::rounding(48), integers::bit_widths(150)]
    Tuning "portfolio" [mixed::portfolio(80)]
    Tuning "ruggedness" [
        w_model::noisy_one_max(300),
        w_model::rugged_one_max(200, 2),
        w_model::rugged_one_max(100, 5),
        w_model::rugged_leading_ones(90, 3),
        w_model::rugged_matches(90, 5, 3),
        w_model::rugged_prefix(50, 4, 2),
    ]
    Tuning "neutrality" [w_model::neutral_one_max(900), w_model::neutral_leading_ones(300)]

    Validation "strip-packing" [plans::strip_packing(30)]
    Validation "join-order" [plans::join_order(45)]
    Validation "open-stacks" [plans::open_stacks::<64>()]
    Validation "assembly-line" [plans::assembly_line::<100>()]
    Validation "orienteering" [plans::orienteering(150)]
    Validation "test-priority" [plans::test_priority(250)]
    Validation "antenna" [designs::antenna_thinning(50)]
    Validation "spectrum" [designs::spectrum_fit(4)]
    Validation "critical-nodes" [designs::critical_nodes(125)]
    Validation "lot-sizing" [designs::lot_sizing::<12, 16>()]
    Validation "tomography" [designs::tomography(18)]
    Validation "rostering" [designs::shift_roster(20), labels::nurse_roster(16)]
    Validation "release-planning" [selections::release_plan(300)]
    Validation "epistasis" [w_model::epistatic_one_max(200), w_model::epistatic_leading_ones(100)]
    Validation "resource-levelling" [integers::levelling(80)]
    Validation "staffing" [integers::staffing()]
    Validation "traffic-signals" [integers::signals(10)]
    Validation "clustering" [labels::k_means::<12>(240), labels::communities::<16>(200)]
    Validation "dispersion" [subsets::max_min_spread(400, 25), subsets::max_sum_spread(500, 40)]
    Validation "panel-selection" [subsets::panel(600, 40)]
    Validation "berth-allocation" [mixed::berths(36)]
    Validation "unit-commitment" [mixed::unit_commitment::<10>()]
    Validation "chip-layout" [chips::floorplan::<25>(), chips::placement::<10>()]
    Validation "tournament" [tournament::travelling()]
};

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no set is hidden").get_name())
    }
}

impl Family {
    /// Its problems, extras included. It fails if one needs a public instance that the folder
    /// `MICROBAT_DATA` lacks.
    pub fn problems(&self) -> io::Result<Vec<Problem>> {
        let adopt = |problem| Problem { family: self.name, ..problem };
        Ok((self.build)()?.into_iter().map(adopt).collect())
    }
}

/// The problems of these sets. The reference and tuning sets read the folder `MICROBAT_DATA`.
pub fn load(sets: &[Set]) -> io::Result<Vec<Problem>> {
    gather(sets, 1)
}

/// As [`load`], with the further instances of the reference families.
pub fn load_with_extras(sets: &[Set]) -> io::Result<Vec<Problem>> {
    gather(sets, usize::MAX)
}

pub(super) fn all() -> impl Iterator<Item = &'static Family> {
    FAMILIES.iter().chain(gate::FAMILIES).chain(held_out::FAMILIES)
}

fn gather(sets: &[Set], per_reference_family: usize) -> io::Result<Vec<Problem>> {
    let mut all = Vec::new();
    for family in self::all().filter(|family| sets.contains(&family.set)) {
        let most = if family.set == Reference { per_reference_family } else { usize::MAX };
        all.extend(family.problems()?.into_iter().take(most));
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_family_is_in_two_sets() {
        let mut names = HashSet::new();
        for family in all() {
            assert!(names.insert(family.name), "{} has two rows", family.name);
        }
    }
}
