use std::cmp::{Ordering, Reverse};

use super::*;
use crate::{Constrained, Direction, Pareto, Rng};

type Found<const M: usize> = Solution<usize, Pareto<[i64; M]>>;

/// Points near a plane, so that many are on the front, and many tie if the `range` is small.
fn draw<const M: usize>(count: usize, range: usize, rng: &mut Rng) -> Vec<[i64; M]> {
    let point = |_| {
        let mut point = [0; M].map(|_| rng.below(range) as i64);
        point[0] = (M * range + rng.below(range / 4 + 1)) as i64 - point[1..].iter().sum::<i64>();
        point
    };
    (0..count).map(point).collect()
}

fn solutions<const M: usize>(points: &[[i64; M]]) -> Vec<Found<M>> {
    let found = |(nth, point): (usize, &[i64; M])| {
        Solution::new(nth, Score::new(Pareto(*point), Direction::Minimize))
    };
    points.iter().enumerate().map(found).collect()
}

fn dominates(a: &[i64], b: &[i64]) -> bool {
    a != b && a.iter().zip(b).all(|(a, b)| a <= b)
}

/// The positions of the first of each non-dominated point, in the order of the points.
fn brute_front<const M: usize>(points: &[[i64; M]]) -> Vec<usize> {
    let is_kept = |&nth: &usize| {
        !points[..nth].contains(&points[nth])
            && !points.iter().any(|it| dominates(it, &points[nth]))
    };
    let mut front = Vec::from_iter((0..points.len()).filter(is_kept));
    front.sort_by_key(|&nth| points[nth]);
    front
}

#[test]
fn dominance_is_as_defined_in_either_direction() {
    let rng = &mut Rng::new(0);
    for _ in 0..5_000 {
        let [a, b] = [(); 2].map(|()| [(); 4].map(|()| rng.below(3) as i64));
        let cost = |[x, y, z, excess]: [i64; 4]| {
            Constrained::new(Pareto((x, Reverse(y as f32), z as u8)), excess)
        };
        for (direction, sign) in [(Direction::Minimize, 1), (Direction::Maximize, -1)] {
            let losses = |[x, y, z, _]: [i64; 4]| [sign * x, -sign * y, sign * z];
            let beats = |a: [i64; 4], b: [i64; 4]| {
                a[3] < b[3] || a[3] == b[3] && dominates(&losses(a), &losses(b))
            };
            let expected = match (beats(a, b), beats(b, a)) {
                (false, false) => (a == b).then_some(Ordering::Equal),
                (ours, theirs) => Some(theirs.cmp(&ours)),
            };
            let (ours, theirs) = (Score::new(cost(a), direction), Score::new(cost(b), direction));
            assert_eq!(ours.dominance(&theirs), expected, "{a:?} {b:?}");
            assert!(expected.is_none_or(|order| order == ours.cmp(&theirs)));
            assert_eq!(super::losses(&ours)[..3], losses(a).map(|loss| loss as f64));
        }
    }
}

fn check_front<const M: usize>() {
    for seed in 0..24 {
        let rng = &mut Rng::new(seed);
        let mut points = draw::<M>(1 + rng.below(600), [4, 30, 1_000][seed as usize % 3], rng);
        if seed % 2 == 0 {
            points.sort_unstable_by_key(|point| Reverse(*point));
        }
        // As `f64`s, hundreds of these values would be one.
        points.iter_mut().for_each(|point| point[1] += i64::from(seed % 4 == 1) << 62);
        let (mut front, all) = (Front::new(1_000), solutions(&points));
        for round in all.chunks(1 + rng.below(100)) {
            let mut fork = front.fork();
            round.iter().for_each(|solution| fork.offer(solution.point(), solution.score()));
            front.merge(fork);
        }
        let members = Vec::from_iter(front.members().into_iter().map(|member| *member.point()));
        assert_eq!(members, brute_front(&points), "seed {seed}");

        let value = |losses: &[f64]| losses[0].max(3.0 * losses[M - 1]);
        let least = members.iter().min_by(|&&a, &&b| {
            value(&losses(all[a].score())).total_cmp(&value(&losses(all[b].score())))
        });
        assert_eq!(front.least(value).map(|(_, member)| member.point()), least);

        let fronts = fronts(all);
        let point = |solution: &Found<M>| &points[*solution.point()];
        for (depth, members) in fronts.iter().enumerate() {
            let is_beaten_in = |member, depth: usize| {
                fronts[depth].iter().any(|it| dominates(point(it), point(member)))
            };
            assert!(
                members
                    .iter()
                    .all(|it| !is_beaten_in(it, depth)
                        && (depth == 0 || is_beaten_in(it, depth - 1)))
            );
        }
    }
}

#[test]
fn fronts_are_those_of_brute_force() {
    check_front::<2>();
    check_front::<3>();
    check_front::<6>();
}

#[test]
fn hypervolume_is_the_count_of_dominated_cells() {
    for seed in 0..180 {
        let (rng, objectives) = (&mut Rng::new(seed), 1 + seed as usize % 6);
        let side = [50_usize, 40, 12, 7, 5, 4][objectives - 1];
        // Some points lie on the reference, or past it.
        let losses =
            Vec::from_iter((0..objectives * rng.below(40)).map(|_| rng.below(side + 2) as f64));
        let cloud = Cloud { objectives, losses };
        let is_dominated = |cell: &usize| {
            let at = |i: usize| (cell / side.pow(i as u32) % side) as f64;
            cloud.rows().any(|row| row.iter().enumerate().all(|(i, &loss)| loss <= at(i)))
        };
        let cells = (0..side.pow(objectives as u32)).filter(is_dominated).count();
        assert_eq!(
            cloud.hypervolume(&vec![side as f64; objectives], usize::MAX).value(),
            Some(cells as f64),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn an_estimated_hypervolume_is_within_one_percent() {
    for seed in 0..3 {
        let cloud = Cloud::of(solutions(&draw::<6>(150, 1_000, &mut Rng::new(seed))));
        let reference = [6_000.0, 1_100.0, 1_100.0, 1_100.0, 1_100.0, 1_100.0];
        let [exact, estimate] =
            [usize::MAX, 0].map(|work| cloud.hypervolume(&reference, work).value().unwrap());
        assert!(estimate != exact && (estimate / exact - 1.0).abs() < 0.01);
    }
}

/// The boxes are a unit cube, each with a length added along one dimension.
#[test]
fn an_estimate_is_within_one_percent_in_many_dimensions_and_with_one_box_apart() {
    for (objectives, longest) in [(15, 1.0), (32, 1.0), (32, 1e3)] {
        let added = |dimension| if dimension == 0 { longest } else { 1.0 };
        let loss = |long, dimension| if dimension == long { -1.0 - added(long) } else { -1.0 };
        let row = |long| (0..objectives).map(move |dimension| loss(long, dimension));
        let cloud = Cloud { objectives, losses: (0..objectives).flat_map(row).collect() };
        let estimate = cloud.hypervolume(&vec![0.0; objectives], 0).value().unwrap();
        assert!((estimate / (objectives as f64 + longest) - 1.0).abs() < 0.01, "{estimate}");
    }
}

#[test]
fn a_volume_beyond_the_range_of_floats_has_no_value_but_has_a_logarithm() {
    let volume = |sides: [f64; 4]| {
        Cloud { objectives: 4, losses: sides.map(|side| -side).to_vec() }.hypervolume(&[0.0; 4], 0)
    };
    let (long, short) = (libm::exp2(600.0), libm::exp2(-600.0));
    assert_eq!(volume([long, long, short, short]).value(), Some(1.0));
    assert_eq!((volume([long; 4]).value(), volume([long; 4]).log2()), (None, 2_400.0));
    assert_eq!((volume([short; 4]).value(), volume([short; 4]).log2()), (None, -2_400.0));
}

fn check_thinning<const M: usize>() {
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let points = draw::<M>(400, 10_000, rng);
        let all = solutions(&points);
        let front = Vec::from_iter(brute_front(&points).into_iter().map(|nth| all[nth].clone()));
        let count = 1 + rng.below(front.len());
        let mut kept = front.clone();
        thin(&mut kept, count);
        assert_eq!((kept.len(), kept[0].point()), (count, front[0].point()));
        let best = |of: &[Found<M>], i| of.iter().map(|it| points[*it.point()][i]).min();
        assert!(count < M || (0..M).all(|i| best(&kept, i) == best(&front, i)));
    }
}

#[test]
fn thinning_keeps_the_count_and_the_ends() {
    check_thinning::<2>();
    check_thinning::<3>();
    check_thinning::<6>();
}

#[test]
fn a_curve_is_thinned_evenly_whatever_its_density_scale_and_breaks() {
    let places = (0..1_000).chain((1_000..=2_000).step_by(10)).chain(8_000..=10_000);
    let mut front = solutions(&Vec::from_iter(places.map(|x| [x, 1_000_000 * (10_000 - x)])));
    thin(&mut front, 22);
    let kept = Vec::from_iter(front.iter().flat_map(Solution::cost).map(|cost| cost.0[0]));
    assert_eq!(kept, Vec::from_iter((0..=2_000).step_by(200).chain((8_000..=10_000).step_by(200))));
}

#[test]
fn a_surface_is_thinned_evenly_whatever_its_density() {
    let dense = (0..60).flat_map(|x| (0..60).map(move |y| [x, y]));
    let sparse = (0..20).flat_map(|x| (0..20).map(move |y| [60 + 50 * x, 60 + 50 * y]));
    let mut points = Vec::from_iter(dense.chain(sparse).map(|[x, y]| [x, y, -x - y]));
    points.sort_unstable();
    let mut front = solutions(&points);
    thin(&mut front, 50);
    assert_eq!(front.iter().filter(|it| points[*it.point()][0] < 60).count(), 1);
}

#[test]
fn infinite_losses_leave_the_scale_to_the_finite_ones() {
    let cloud =
        Cloud { objectives: 2, losses: vec![-f64::MAX, f64::INFINITY, 0.0, 3.0, f64::MAX, 1.0] };
    assert_eq!(cloud.in_shares(&cloud.scale(), 0.5).losses, [0.0, 1.5, 0.5, 1.0, 1.0, 0.0]);
    assert_eq!(cloud.hypervolume(&[1.0, 5.0], 0).value(), Some(2.0));
    assert_eq!(cloud.crowding_distances(), [f64::INFINITY, 1.0 + 2.0, f64::INFINITY]);
}
