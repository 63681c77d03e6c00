//! Stepping a search by hand.

use microbat::prelude::*;

use crate::queens;

#[test]
fn steps_give_the_result_of_a_run() -> microbat::Result<()> {
    let search = || queens(30, Hybrid::default()).keep_going().max_iterations(3);
    let mut run = search().start()?;
    while run.step() {
        let progress: microbat::Progress<'_, [usize], usize> = run.progress();
        assert_eq!(progress.best().map(microbat::problems::queens::attacks), progress.cost());
        assert!(progress.iterations() <= 3 && progress.elapsed() <= run.progress().elapsed());
        assert!(progress.to_string().contains(&progress.evaluations().to_string()));
        assert!(progress.population().iter().all(|bat| bat.cost() >= progress.cost()));
    }
    let whole = search();
    #[cfg(feature = "progress")]
    let whole = whole.progress_bar();
    assert_eq!(run.finish()?.history(), whole.run()?.history());
    Ok(())
}
