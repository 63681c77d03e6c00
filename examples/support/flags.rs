//! The command-line flags that several examples share.

use std::time::Duration;

use microbat::Failure;
use microbat::prelude::*;

use super::readers::collection::Collection;
use super::watch;

/// With neither limit, a search ends when it stalls.
#[derive(clap::Args)]
pub struct Limits {
    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop after this many evaluations
    #[arg(long)]
    evaluations: Option<u64>,
    /// The seed of the search [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    cores: Cores,
}

impl Limits {
    /// Sets those that were given, and adds the progress bar and Ctrl-C.
    pub fn apply<O: Objective<S> + Sync, S: SearchSpace, A: Optimizer<S>>(
        &self,
        mut search: Search<O, S, A>,
    ) -> Search<O, S, A> {
        if let Some(limit) = self.time_limit {
            search = search.time_limit(limit);
        }
        if let Some(evaluations) = self.evaluations {
            search = search.max_evaluations(evaluations);
        }
        if let Some(seed) = self.seed {
            search = search.seed(seed);
        }
        watch::watched(self.cores.apply(search))
    }
}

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

#[derive(clap::Args)]
pub struct Choice {
    /// Which of the file's instances to solve: its number from 1, or its name [default: 1]
    #[arg(long, requires = "file")]
    pub instance: Option<String>,
}

impl Choice {
    /// The chosen instance. If there are others, it says so.
    pub fn of<T>(&self, mut all: Collection<T>) -> Result<T, String> {
        let (wanted, count) = (self.instance.as_deref().unwrap_or("1"), all.instances.len());
        let is_wanted =
            |name: &Option<String>| name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let index = match wanted.parse::<usize>() {
            Ok(number) => (1..=count).contains(&number).then(|| number - 1),
            Err(_) => all.names.iter().position(is_wanted),
        };
        let Some(index) = index else {
            let names =
                Vec::from_iter(all.names.iter().flatten().map(|it| it.escape_debug().to_string()));
            let names =
                if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
            return Err(format!("--instance is {wanted}, but the file has {count}{names}"));
        };
        if count > 1 {
            eprintln!("note: this is instance {} of {count}; --instance picks another", index + 1);
        }
        Ok(all.instances.swap_remove(index))
    }
}

/// The value of a flag that is given in seconds.
pub fn seconds(text: &str) -> Result<Duration, Failure> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
