//! What the examples that may run for long share: a progress bar, and Ctrl-C that keeps the best.

use std::sync::LazyLock;

use microbat::prelude::*;

/// The first Ctrl-C ends the search, which then reports its best so far. A second ends the program.
pub static CTRL_C: LazyLock<Cancel> = LazyLock::new(|| {
    let cancel = Cancel::new();
    let handle = cancel.clone();
    let on_ctrl_c = move || match handle.is_cancelled() {
        false => handle.cancel(),
        true => std::process::exit(130),
    };
    if let Err(error) = ctrlc::set_handler(on_ctrl_c) {
        eprintln!("warning: Ctrl-C will not print the best so far: {error}");
    }
    cancel
});

/// Lets Ctrl-C end `search`, and shows a bar if the feature `progress` is on.
pub fn watched<O: Objective<S>, S: SearchSpace, A: Optimizer<S>>(
    search: Search<O, S, A>,
) -> Search<O, S, A> {
    #[cfg(feature = "progress")]
    let search = search.progress_bar();
    search.cancel_with(&CTRL_C)
}
