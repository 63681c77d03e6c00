//! The flag that lets an example's search use the whole machine.

use microbat::prelude::*;

/// Has no flag without the feature `parallel`.
#[derive(clap::Args, Clone, Copy)]
pub struct Cores {
    /// Use every core. A seed then no longer repeats the search
    #[cfg(feature = "parallel")]
    #[arg(long)]
    pub all_cores: bool,
}

impl Cores {
    pub fn apply<O: Objective<S> + Sync, S: SearchSpace, A: Optimizer<S>>(
        self,
        search: Search<O, S, A>,
    ) -> Search<O, S, A> {
        #[cfg(feature = "parallel")]
        if self.all_cores {
            return search.all_cores();
        }
        search
    }
}
