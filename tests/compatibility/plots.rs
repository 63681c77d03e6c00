//! Convergence curves.

use microbat::prelude::*;
use microbat::report::{Convergence, compare};

#[test]
fn a_plot_names_its_curves() -> microbat::Result<()> {
    let comparison = compare(0..2, 100).run("first", || crate::queens(20, Hybrid::default()))?;
    let plot = comparison.convergence().outcomes("second", comparison.entries()[0].outcomes());
    let plot = plot.curve("third", [[(1, 9.0), (50, 2.0)]]).title("queens");
    let svg = plot.axes("steps", "attacks").log_cost().to_svg();
    assert!(["first", "second", "third", "queens", "steps"].iter().all(|word| svg.contains(word)));
    assert!(Convergence::new().to_svg().contains("<svg"));
    Ok(())
}
