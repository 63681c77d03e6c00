//! What a user does with a front.

use microbat::prelude::*;
use microbat::report::compare;

use crate::harness::{Knapsack, reals};

/// The outcome of evaluating just these costs.
fn outcome_of<C: Cost>(costs: &[C]) -> Outcome<[i64], C> {
    let space = IntegerSpace::new([0..=costs.len() as i64]);
    let search =
        Search::new(|x: &[i64]| costs[x[0] as usize].clone(), space, RandomSearch::default());
    let starts = (0..costs.len() as i64).map(|nth| [nth]);
    search.start_from(starts).max_evaluations(costs.len() as u64).seed(1).run().unwrap()
}

fn four_plans() -> Outcome<[i64], Pareto<[i64; 2]>> {
    outcome_of(&[[10, 9_000], [50, 9_000], [20, 3_000], [14, 6_000], [60, 1_000]].map(Pareto))
}

#[test]
fn the_summary_gives_the_range_and_the_balanced_point() {
    let summary = four_plans().to_string();
    let expected = "\
front        4 points
objective 1  10 at best, 60 at worst, 20 balanced
objective 2  1000 at best, 9000 at worst, 3000 balanced
balanced     [2]
evaluations  5
";
    assert!(summary.starts_with(expected), "{summary}");
}

#[test]
fn a_reference_and_names_must_fit_the_objectives() {
    let outcome = four_plans();
    assert_eq!(outcome.hypervolume([30.0, 9_000.0]).unwrap(), 6.0 * 3_000.0 + 10.0 * 6_000.0);
    for reference in [&[1.0][..], &[1.0, f64::NAN], &[1.0, f64::INFINITY], &[1.0; 3]] {
        assert!(
            outcome.hypervolume(reference).unwrap_err().to_string().starts_with("`reference` is")
        );
    }
    let refusal = outcome.front_csv(["cost"]).unwrap_err().to_string();
    assert_eq!(refusal, "`names` is a list of 1, but must be of 2, one for each objective");
}

#[test]
fn csv_keeps_every_digit_and_disarms_formulas() {
    let csv = outcome_of(&[Pareto([i64::MIN + 1, 2])]).front_csv(["=1+1", "a,\"b\""]).unwrap();
    assert_eq!(csv, "\"'=1+1\",\"a,\"\"b\"\"\",point\n-9223372036854775807,2,\"[0]\"\n");
}

#[cfg(feature = "plot")]
#[test]
fn plots_keep_text_as_text_at_any_range() {
    use microbat::report::FrontPlot;

    let label = "<script>&\0";
    let svg = FrontPlot::new([label; 2]).title(label).front(label, &four_plans()).unwrap().to_svg();
    assert_eq!(
        [svg.matches("&lt;script&gt;&amp;").count(), svg.matches("<circle").count()],
        [4; 2]
    );
    assert!(FrontPlot::new(["x"; 3]).front("", &four_plans()).is_err());
    for size in [0.0, 5e-324, 1.0, f64::MAX, f64::INFINITY] {
        let flat = outcome_of(&[[-size, size], [size, -size]].map(Pareto));
        let deep = outcome_of(&[[-size, size, 1.0], [size, -size, 0.0]].map(Pareto));
        let lines = FrontPlot::new([label; 3]).front("", &deep).unwrap().to_svg();
        assert_eq!(lines.matches("&lt;script&gt;&amp;").count(), 3);
        for svg in [FrontPlot::new(["x"; 2]).front("", &flat).unwrap().to_svg(), lines] {
            assert!(
                svg.trim_end().ends_with("</svg>") && svg.len() < 20_000 && !svg.contains("NaN")
            );
        }
    }
    assert!(FrontPlot::new([""; 0]).to_svg().contains("</svg>"));
}

#[cfg(feature = "plot")]
#[test]
fn a_plot_widens_until_no_text_overlaps_or_leaves_the_page() {
    use microbat::report::FrontPlot;

    /// The `attribute` of each element that holds `text`.
    fn numbers(svg: &str, text: &str, attribute: &str) -> Vec<usize> {
        let elements = svg.split('<').filter(|element| element.contains(text));
        let values = elements.flat_map(|element| element.split(attribute).nth(1));
        values.map(|value| value.split('"').nth(1).unwrap().parse().unwrap()).collect()
    }

    let outcome = outcome_of(&[[1, 2, 3, 4, 5], [5, 4, 3, 2, 1]].map(Pareto));
    let draw = |name, label, title| {
        let plot = FrontPlot::new([name; 5]).title(title).front(label, &outcome).unwrap();
        let svg = plot.to_svg();
        (numbers(&svg, "viewBox", " width=")[0], svg)
    };
    assert_eq!(draw("cost", "hybrid", "Plans").0, 720);

    // A letter is about half as wide as its font is high: 6 pixels, or 8 in a title.
    let (name, label) = ("share of late deliveries", "the default hybrid, on all of eight cores");
    let (width, svg) = draw(name, label, "Plans");
    let centres = numbers(&svg, name, " x=");
    assert!(centres.len() == 5 && centres[0] >= 3 * name.len());
    assert!(centres.is_sorted_by(|left, right| left + 6 * name.len() <= *right));
    assert!(numbers(&svg, label, " x=")[0] + 6 * label.len() <= width);

    let title = label.repeat(3);
    assert!(numbers(&draw("cost", "hybrid", &title).1, &title, " x=")[0] >= 4 * title.len());
}

#[test]
fn a_comparison_goes_by_hypervolume_from_one_reference() -> microbat::Result<()> {
    let knapsack = Knapsack::new(60);
    let comparison = compare(0..5, 2_000)
        .run("hybrid", || knapsack.search(Hybrid::default()))?
        .run("random", || knapsack.search(RandomSearch::default()))?;
    let [hybrid, random] = comparison.entries() else { unreachable!() };
    assert!(
        random
            .hypervolumes()
            .iter()
            .all(|&low| low > 0.0 && hybrid.hypervolumes().iter().all(|&high| low < high))
    );

    let comparison = comparison.reference([0.0, 0.0])?;
    let random = &comparison.entries()[1];
    let mut volumes = random.hypervolumes().to_vec();
    assert!(comparison.results_csv().starts_with("label,seed,hypervolume,"));
    assert!(comparison.results_csv().contains(&format!("\"random\",4,{:?},true", volumes[4])));
    volumes.sort_by(f64::total_cmp);
    let ranked = [random.worst(), random.median(), random.best()]
        .map(|run| run.hypervolume([0.0; 2]).unwrap());
    assert_eq!(ranked, [volumes[0], volumes[2], volumes[4]]);
    let table = comparison.to_string();
    assert!(
        table.contains(&format!("{:.5e}", volumes[2]))
            && table.ends_with("measured from [0.0, 0.0]")
    );
    assert!(comparison.reference([0.0]).is_err());
    Ok(())
}

#[test]
#[ignore = "slow unless optimised"]
fn a_hypervolume_of_twenty_objectives_is_within_one_percent() {
    // Each box is the unit cube, made longer along one or two dimensions.
    let (rng, pairs) = (&mut Rng::new(2), (0..20).flat_map(|a| (a..20).map(move |b| (a, b))));
    let point = |(a, b)| {
        let loss = |i| 1e-9 * rng.unit() - 1.0 - f64::from(i == a) - f64::from(i == b);
        Pareto::<[f64; 20]>(std::array::from_fn(loss))
    };
    let volume = outcome_of(&Vec::from_iter(pairs.map(point))).hypervolume([0.0; 20]).unwrap();
    assert!((volume / 231.0 - 1.0).abs() < 0.01, "{volume}");
}

#[test]
fn a_hypervolume_beyond_the_range_of_floats_is_an_error_and_still_ranks_runs() {
    let knapsack = Knapsack::new(9);
    let outcome = knapsack.search(RandomSearch::default()).max_evaluations(20).seed(1).run();
    let refusal = outcome.unwrap().hypervolume([1e200; 2]).unwrap_err().to_string();
    assert!(refusal.contains("within the range of `f64`"), "{refusal}");

    // The run that is best in the first objective has the least volume.
    let mut costs = [[-1e200, -1e200], [-2e200, -1e150], [-1e199, -1e250]].into_iter();
    let search = || {
        let cost = costs.next().unwrap();
        reals(1, move |_| cost)
    };
    let comparison = compare(0..3, 1).run("vast", search).unwrap().reference([0.0; 2]).unwrap();
    let entry = &comparison.entries()[0];
    assert_eq!([entry.best(), entry.median(), entry.worst()].map(Outcome::seed), [2, 0, 1]);
}

#[test]
fn progress_prints_a_cost_in_its_display_form() {
    let mut knapsack = Knapsack::new(9);
    for room in [1_000, -5] {
        knapsack.room = room;
        let mut run = knapsack.search(Hybrid::default()).seed(1).start().unwrap();
        _ = run.step();
        let (line, cost) = (run.progress().to_string(), run.progress().cost().unwrap());
        assert!(line.contains(&format!(": cost {cost} after ")), "{line}");
    }
}
