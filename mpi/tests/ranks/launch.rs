//! Starting this same program under `mpirun`, on this machine alone.

use std::io::Read;
use std::process::{Command, Stdio};

/// Set, to the words of its orders, in a process that `mpirun` started.
pub const ORDERS: &str = "MICROBAT_MPI_ORDERS";

/// Shared memory between the ranks, and loopback to `mpirun`.
const LOCAL: &str = "--oversubscribe --allow-run-as-root --bind-to none --mca pml ob1 \
                     --mca btl self,vader --mca oob_tcp_if_include lo";

/// Runs this program on `ranks` ranks, and returns whether all ended well, and what they printed.
///
/// # Panics
/// If that takes a minute.
pub fn launch(ranks: usize, orders: &str, arguments: &[&str]) -> (bool, String) {
    let mut mpirun = Command::new("timeout")
        .args(["--kill-after=5", "60", "mpirun", "-n", &ranks.to_string()])
        .args(LOCAL.split_whitespace())
        .arg(std::env::current_exe().expect("the program has a path"))
        .args(arguments)
        .env(ORDERS, orders)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .expect("`timeout` is installed");
    let mut printed = String::new();
    mpirun.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    let status = mpirun.wait().unwrap();
    assert_ne!(status.code(), Some(127), "`mpirun` is not installed");
    assert!(!matches!(status.code(), Some(124) | None), "`{orders}` hung on {ranks} ranks");
    (status.success(), printed)
}
