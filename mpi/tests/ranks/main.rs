//! Searches under a real `mpirun`, which starts this same binary as each rank.

mod job;
mod launch;

use std::fs;
use std::path::Path;
use std::process::Command;

use job::{Orders, search};
use launch::{ORDERS, launch};
use microbat_mpi::{Cluster, JoinError};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use tempfile::tempdir;

/// A rank's part: one search for each line of its orders, after the first, which names a folder.
#[test]
#[ignore = "the other tests run this under mpirun"]
fn be_a_rank() {
    let Ok(orders) = std::env::var(ORDERS) else { return };
    let (folder, searches) = orders.split_once('\n').unwrap();
    let cluster = Cluster::join().unwrap();
    assert_eq!(Cluster::join().unwrap_err(), JoinError::AlreadyStarted);
    for (index, orders) in searches.lines().enumerate() {
        let report = search(Orders(orders), folder.as_ref(), Some(&cluster));
        fs::write(Path::new(folder).join(format!("{index}.{}", cluster.rank())), report).unwrap();
    }
}

/// A rank that awaits any message of its own program all through a search.
#[test]
#[ignore = "another test runs this under mpirun"]
fn be_a_listening_rank() {
    let Ok(orders) = std::env::var(ORDERS) else { return };
    let (cluster, world) = (Cluster::join().unwrap(), SimpleCommunicator::world());
    let awaited = world.any_process().immediate_receive::<u8>();
    let report = search(Orders(&orders), tempdir().unwrap().path(), Some(&cluster));
    world.process_at_rank((world.rank() + 1) % world.size()).send(&77_u8);
    assert_eq!(awaited.get().0, 77);
    assert_eq!(split(&report).0, without_mpi(&orders));
}

#[test]
#[ignore = "another test runs this without mpirun"]
fn join_alone() {
    if std::env::var(ORDERS).is_ok() {
        println!("joined: {:?}", Cluster::join().map(|cluster| cluster.size()));
    }
}

fn split(report: &str) -> (String, u64) {
    let (result, calls) = report.rsplit_once("\ncalls ").unwrap_or((report, "0"));
    (result.to_owned(), calls.parse().unwrap())
}

/// For each search, each rank's result and calls; nothing if the job was aborted.
fn on_ranks(ranks: usize, folder: &Path, searches: &[&str]) -> Option<Vec<Vec<(String, u64)>>> {
    let orders = format!("{}\n{}", folder.display(), searches.join("\n"));
    let (ended_well, _) = launch(ranks, &orders, &["--ignored", "--exact", "be_a_rank"]);
    let report =
        |index, rank| split(&fs::read_to_string(folder.join(format!("{index}.{rank}"))).unwrap());
    let reports = |index| (0..ranks).map(|rank| report(index, rank)).collect();
    ended_well.then(|| (0..searches.len()).map(reports).collect())
}

/// The result that every rank has.
fn common(reports: &[(String, u64)]) -> &str {
    reports.iter().for_each(|(result, _)| assert_eq!(result, &reports[0].0));
    &reports[0].0
}

fn without_mpi(orders: &str) -> String {
    split(&search(Orders(orders), tempdir().unwrap().path(), None)).0
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_ranks_and_without_mpi() {
    let searches = [
        "islands",
        "islands threads=2",
        "islands tracked budget=100001",
        "islands solve size=9 budget=99999",
        "islands cursed",
        "farm",
        "farm tracked budget=9001",
        "farm solve size=9 budget=99999",
        "farm cursed size=9",
    ];
    let expected = searches.map(without_mpi);
    for ranks in [1, 2, 4] {
        let all = on_ranks(ranks, tempdir().unwrap().path(), &searches).unwrap();
        for ((orders, expected), reports) in searches.iter().zip(&expected).zip(&all) {
            assert_eq!(common(reports), expected, "{orders} on {ranks} ranks");
            assert_eq!(expected.contains("a cursed board"), orders.contains("cursed"), "{orders}");
        }
        // The work was shared, not repeated, except that each rank of islands checks the answer.
        let [islands, farm] =
            [0, 5].map(|at| Vec::from_iter(all[at].iter().map(|(_, calls)| *calls)));
        assert_eq!(islands.iter().sum::<u64>(), 6_000 + ranks as u64);
        assert_eq!(farm.iter().sum::<u64>(), 6_001);
        assert!(islands.iter().chain(&farm[1..]).all(|&calls| calls > 0));
    }
}

#[test]
fn every_rank_gets_the_whole_front_and_stalls_with_it() {
    let searches = ["front islands", "front farm budget=2000", "front islands saved budget=3000"];
    let folder = tempdir().unwrap();
    for (orders, reports) in searches.iter().zip(on_ranks(2, folder.path(), &searches).unwrap()) {
        assert_eq!(common(&reports), without_mpi(orders), "{orders}");
        assert!(reports[1].1 > 0);
    }
    let resumed = on_ranks(3, folder.path(), &searches[2..]).unwrap();
    assert_eq!(common(&resumed[0]), without_mpi(searches[2]));
}

#[test]
fn every_rank_gets_the_estimate_and_the_log_of_a_noisy_search() {
    let searches = ["noisy farm", "noisy islands saved"];
    let folder = tempdir().unwrap();
    for (orders, reports) in searches.iter().zip(on_ranks(2, folder.path(), &searches).unwrap()) {
        assert_eq!(common(&reports), without_mpi(orders), "{orders}");
        assert!(reports[1].1 > 0);
    }
}

#[test]
fn every_rank_gets_the_plan_of_a_model_on_lists() {
    let searches = ["model farm", "model islands saved"];
    let folder = tempdir().unwrap();
    for (orders, reports) in searches.iter().zip(on_ranks(2, folder.path(), &searches).unwrap()) {
        assert_eq!(common(&reports), without_mpi(orders), "{orders}");
    }
}

#[test]
fn threads_change_no_farm_and_all_cores_changes_no_islands() {
    let searches = ["farm threads=3", "islands all_cores threads=3"];
    let all = on_ranks(2, tempdir().unwrap().path(), &searches).unwrap();
    assert_eq!([common(&all[0]), common(&all[1])], ["farm", "islands"].map(without_mpi));
}

#[test]
fn an_asynchronous_farm_spends_its_budget_and_tells_every_rank_the_answer() {
    let all = on_ranks(4, tempdir().unwrap().path(), &["farm all_cores budget=30001"]).unwrap();
    let report = common(&all[0]);
    let ending = "error: none\noutcome: evaluation limit reached, seed 3, [30001, 30001,";
    assert!(report.starts_with(ending), "{report}");
    assert!(report.contains("cost: Some(0)"), "{report}");
}

#[test]
fn a_search_that_is_cancelled_before_it_begins_still_has_an_answer() {
    let searches = ["farm genetic cancelled", "islands genetic cancelled"];
    let all = on_ranks(3, tempdir().unwrap().path(), &searches).unwrap();
    for (orders, reports) in searches.iter().zip(&all) {
        assert!(common(reports).starts_with("error: none\noutcome: cancelled"), "{reports:?}");
        assert_eq!(common(reports), without_mpi(orders));
    }
}

#[test]
fn trouble_on_one_rank_ends_all_with_its_cause_and_the_best_so_far() {
    let cases = [
        ("islands error=2", "the objective failed: no licence"),
        ("islands panic=1 threads=2", "the search panicked: the solver crashed"),
        ("islands error=0", "the objective failed: no licence"),
        ("islands cancel=2", "outcome: cancelled"),
        ("islands milliseconds=50 unseeded", "outcome: time limit reached"),
        ("farm error=1", "the objective failed: no licence"),
        ("farm panic=1", "the search panicked: the solver crashed"),
        ("farm milliseconds=50 unseeded", "outcome: time limit reached"),
    ];
    let all = on_ranks(3, tempdir().unwrap().path(), &cases.map(|(orders, _)| orders)).unwrap();
    for ((orders, cause), reports) in cases.iter().zip(&all) {
        let result = common(reports);
        assert!(result.contains(cause) && !result.contains("outcome: none"), "{orders}: {result}");
    }
}

#[test]
fn ranks_that_cannot_begin_together_say_why() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("checkpoint"), "a shopping list").unwrap();
    let cases = [
        ("islands bigger=1", "rank 1: its space is permutations of 31"),
        ("farm threads=1 budget=0", "`max_evaluations` is 0"),
        ("islands saved", "not a microbat checkpoint"),
        ("farm leave=1", "rank 1: it left without searching"),
    ];
    let all = on_ranks(2, folder.path(), &cases.map(|(orders, _)| orders)).unwrap();
    for ((orders, cause), reports) in cases.iter().zip(&all) {
        for (result, calls) in reports.iter().filter(|(result, _)| result != "left") {
            assert!(result.contains(cause) && *calls == 0, "{orders}: {result}");
        }
    }
    assert_eq!(fs::read(folder.path().join("checkpoint")).unwrap(), b"a shopping list");
}

#[test]
fn a_receive_of_the_program_takes_no_message_of_the_search() {
    let (ended_well, printed) = launch(3, "farm", &["--ignored", "--exact", "be_a_listening_rank"]);
    assert!(ended_well && printed.matches("1 passed").count() == 3, "{printed}");
}

#[test]
fn a_process_that_is_alone_among_several_tasks_is_refused() {
    let cases: [(&[_], _); 6] = [
        (&[("SLURM_STEP_NUM_TASKS", "4")], "Err(LoneRank)"),
        (&[("PMI_SIZE", "2")], "Err(LoneRank)"),
        (&[], "Ok(1)"),
        (&[("SLURM_STEP_NUM_TASKS", "1"), ("SLURM_NTASKS", "4")], "Ok(1)"),
        // A batch script that runs the program without `srun`, and `mpirun -n 1` within a step.
        (&[("SLURM_NTASKS", "4")], "Ok(1)"),
        (&[("SLURM_STEP_NUM_TASKS", "4"), ("OMPI_COMM_WORLD_SIZE", "1")], "Ok(1)"),
    ];
    for (variables, expected) in cases {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "join_alone", "--nocapture"])
            .env_remove("SLURM_STEP_NUM_TASKS")
            // With these, Open MPI starts no daemon and uses no network.
            .envs([("OMPI_MCA_ess_singleton_isolated", "1"), ("OMPI_MCA_pml", "ob1")])
            .envs([("OMPI_MCA_btl", "self"), (ORDERS, "")])
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(&format!("joined: {expected}")), "{variables:?}: {output:?}");
    }
}

#[test]
fn a_panic_outside_the_search_ends_the_job() {
    assert_eq!(on_ranks(2, tempdir().unwrap().path(), &["islands crash=1"]), None);
}

#[test]
fn a_job_that_loses_a_rank_restarts_on_any_number_and_ends_as_an_unbroken_one() {
    for mode in ["islands", "farm"] {
        let folder = tempdir().unwrap();
        let orders = format!("{mode} budget=20001 saved");
        for (ranks, victim) in [(3, 2), (2, 1)] {
            assert_eq!(on_ranks(ranks, folder.path(), &[&format!("{orders} kill={victim}")]), None);
        }
        let reports = &on_ranks(4, folder.path(), &[&orders]).unwrap()[0];
        assert_eq!(common(reports), without_mpi(&format!("{mode} budget=20001")));
        assert!(reports.iter().map(|(_, calls)| calls).sum::<u64>() < 20_001, "{mode} began again");
    }
}

#[test]
fn after_an_error_no_rank_repeats_a_call_that_succeeded() {
    let folder = tempdir().unwrap();
    let all = on_ranks(3, folder.path(), &["islands saved error=1", "islands saved"]).unwrap();
    assert_eq!(common(&all[1]), without_mpi("islands"));
    // On resuming, each rank checks five kept solutions and three witnesses; at the end, the answer.
    let (searched, failed, checks) = (6_000, 1, 3 * (5 + 3 + 1));
    let calls: u64 = all.iter().flatten().map(|(_, calls)| calls).sum();
    assert_eq!(calls, searched + failed + checks);
}

#[test]
fn a_target_is_reported_as_met_only_beside_a_cost_that_meets_it() {
    let all = on_ranks(2, tempdir().unwrap().path(), &["uneven"]).unwrap();
    assert_eq!(common(&all[0]), "cost 1, cancelled");
}
