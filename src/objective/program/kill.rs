//! Ending all the processes of one run.
//!
//! A process group would not do. A terminal's Ctrl-C would no longer reach the program, which would
//! outlive the search; and launchers such as `timeout` and `mpirun` leave their group.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::process::Command;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const VARIABLE: &str = "MICROBAT_RUN";

/// A process may start another while it is being killed, so the search for them is repeated up to so often.
const MOST_SWEEPS: usize = 16;

/// An entry of the environment that the processes of one run inherit, and no others have.
pub struct Mark(OsString);

impl Mark {
    /// Puts a new mark on a `command`.
    pub fn new(command: &mut Command) -> Self {
        let value = format!("{}-{:016x}", std::process::id(), RandomState::new().hash_one(()));
        command.env(VARIABLE, &value);
        Self(format!("{VARIABLE}={value}").into())
    }

    /// Kills the processes that have the mark, any `root` that has not been waited for, and their descendants.
    pub fn kill_all(&self, root: Option<u32>) {
        let mut killed = BTreeSet::new();
        for _ in 0..MOST_SWEEPS {
            let mut system = System::new();
            let wanted =
                ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
            let found = Vec::from_iter(self.family(&system, root).difference(&killed).copied());
            if found.is_empty() {
                return;
            }
            for process in found.iter().filter_map(|&pid| system.process(pid)) {
                process.kill();
            }
            killed.extend(found);
        }
    }

    fn family(&self, system: &System, root: Option<u32>) -> BTreeSet<Pid> {
        let mut family = BTreeSet::from_iter(root.map(Pid::from_u32));
        loop {
            let before = family.len();
            for (&pid, process) in system.processes() {
                let is_child = process.parent().is_some_and(|parent| family.contains(&parent));
                if is_child || process.environ().contains(&self.0) {
                    family.insert(pid);
                }
            }
            if family.len() == before {
                return family;
            }
        }
    }
}
