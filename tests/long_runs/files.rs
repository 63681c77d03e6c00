//! Checkpoint files that are damaged, foreign or cannot be written.

use std::fs;
use std::path::Path;
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{CheckpointFault, Error};

use crate::harness::{Plan, Probe, Subject, genetic, islands};

const HEADER: usize = 24;

/// A plan whose file was saved in the middle of a round, and that file's bytes.
fn saved_by(subject: &dyn Subject) -> (Plan, tempfile::TempDir, Vec<u8>) {
    let (plan, folder) = Plan { size: 9, budget: 25, ..Plan::default() }.saved();
    subject.run(&plan, &Probe::default()).found.unwrap();
    let bytes = fs::read(plan.file.as_ref().unwrap()).unwrap();
    (plan, folder, bytes)
}

/// Why `bytes` are refused; they must be, and must be left as they are.
fn refusal(plan: &Plan, bytes: &[u8]) -> CheckpointFault {
    let file = plan.file.as_ref().unwrap();
    fs::write(file, bytes).unwrap();
    let error = genetic().run(plan, &Probe::default()).found.unwrap_err().into();
    assert_eq!(fs::read(file).unwrap(), bytes);
    let Error::Checkpoint { fault, .. } = error else { panic!("{error}") };
    fault
}

/// Makes the header fit a changed body.
fn reseal(bytes: &mut [u8]) {
    let (header, body) = bytes.split_at_mut(HEADER);
    header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
    header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
}

#[test]
fn a_file_that_is_cut_or_changed_at_any_byte_is_refused() {
    let (plan, _folder, bytes) = saved_by(&genetic());
    for at in 0..bytes.len() {
        assert!(matches!(refusal(&plan, &bytes[..at]), CheckpointFault::Damaged(_)), "cut at {at}");
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        let is_newer = matches!(refusal(&plan, &changed), CheckpointFault::NewerFormat(_));
        assert_eq!(is_newer, (9..12).contains(&at), "changed at {at}");
    }
    let longer = [&bytes[..], b"\n"].concat();
    assert!(matches!(refusal(&plan, &longer), CheckpointFault::Damaged(_)));
    assert!(refusal(&plan, b"name,cost\n").to_string().contains("not a microbat checkpoint"));
}

#[test]
fn a_point_from_outside_the_space_is_refused() {
    let (plan, _folder, mut bytes) = saved_by(&genetic());
    let best = genetic().run(&plan, &Probe::default()).found.unwrap().into_best();
    let best: Vec<_> = best.into_iter().map(|item| item as u8).collect();
    let at = bytes.windows(best.len()).position(|window| window == best).unwrap();
    bytes[at] = bytes[at + 1];
    reseal(&mut bytes);
    assert!(refusal(&plan, &bytes).to_string().contains("is repeated"));
}

#[test]
fn damage_under_a_right_checksum_causes_no_panic_and_no_large_allocation() {
    for subject in [&genetic() as &dyn Subject, &islands()] {
        let ((plan, _folder, bytes), mut rng) = (saved_by(subject), Rng::new(3));
        let mut refused = 0;
        for _ in 0..300 {
            let (mut damaged, at) = (bytes.clone(), HEADER + rng.below(bytes.len() - HEADER));
            match rng.below(4) {
                0 => damaged.truncate(at),
                1 => damaged[at] = rng.bits() as u8,
                2 => _ = damaged.remove(at),
                _ => drop(
                    damaged
                        .splice(at..=at, [0xff; 9].into_iter().take(1 + rng.below(9)).chain([1])),
                ),
            }
            reseal(&mut damaged);
            fs::write(plan.file.as_ref().unwrap(), damaged).unwrap();
            let mut error = None;
            let memory = allocation_counter::measure(|| error = subject.open(&plan).err());
            assert!(memory.bytes_max < 8 << 20, "{} bytes", memory.bytes_max);
            assert!(matches!(error, None | Some(Error::Checkpoint { .. })), "{error:?}");
            refused += usize::from(error.is_some());
        }
        assert!(refused > 30, "only {refused} were refused");
    }
}

#[test]
fn a_save_that_fails_ends_the_search_and_leaves_the_old_file() {
    let (plan, folder, _) = saved_by(&genetic());
    let (file, draft) = (plan.file.as_ref().unwrap(), folder.path().join("run.checkpoint.tmp"));
    let old = std::sync::OnceLock::new();
    let cost = &|board: &[usize], call| {
        if call == 9 {
            fs::create_dir(&draft).unwrap();
            old.set(fs::read(file).unwrap()).unwrap();
        }
        Ok(attacks(board))
    };
    let longer = Plan { budget: 99, ..plan.clone() };
    let failed = genetic().run(&longer, &Probe { cost, ..Probe::default() });
    assert!(matches!(failed.error(), Error::Checkpoint { fault: CheckpointFault::Io(_), .. }));
    assert!(failed.outcome().evaluations() > 25);
    assert_eq!(&fs::read(file).unwrap(), old.get().unwrap());

    // What a crash in the middle of a save leaves behind.
    fs::remove_dir(&draft).unwrap();
    fs::write(&draft, &old.get().unwrap()[..40]).unwrap();
    assert!(genetic().run(&longer, &Probe::default()).found.unwrap().resumed().is_some());
    assert!(!draft.exists());
}

#[test]
fn a_path_that_cannot_hold_a_checkpoint_is_refused_before_any_call() {
    let (folder, probe) = (tempfile::tempdir().unwrap(), Probe::default());
    for path in [folder.path(), &folder.path().join("missing/run"), Path::new("")] {
        let ended = genetic().run(&Plan { file: Some(path.into()), ..Plan::default() }, &probe);
        assert!(ended.error().to_string().contains("checkpoint"), "{}", ended.error());
    }
    assert_eq!(probe.calls(), 0);
}

#[test]
fn floats_return_bit_for_bit() {
    let (plan, _folder) = Plan::default().saved();
    let odd = [f64::NAN, f64::INFINITY, -0.0, 5e-324, 0.1 + 0.2, f64::MAX];
    let cost = |x: &[f64]| odd[(x[0].to_bits() % 6) as usize];
    let [first, second] = [(); 2].map(|()| {
        let space = RealSpace::new([-1.0..=1.0, -1e-310..=1e-310]);
        let search = Search::new(cost, space, RandomSearch::default()).keep_best(200);
        let search = search.checkpoint(plan.file.as_ref().unwrap(), Duration::MAX);
        search.max_evaluations(100).run().unwrap()
    });
    assert!(second.resumed().is_some() && second.nan_evaluations() == first.nan_evaluations());
    assert_eq!(format!("{:?}", second.solutions()), format!("{:?}", first.solutions()));
}
