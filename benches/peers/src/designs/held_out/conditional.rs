//! Tuning jobs in which most settings belong to one option of a choice.
//!
//! A job is a tree of [`Part`]s. Each stage reports a few traits, such as its time and its quality,
//! and the job combines them, so that the best option of one stage depends on the others.

use super::{array, respond};
use crate::designs::{Best, Condition, Design};
use crate::jobs::Variable::{self, Bit, Choice, Integer, LogReal, Real};

pub(super) fn all() -> Vec<Design> {
    vec![
        sparse_solver(),
        classifier(),
        vector_search(),
        storage_engine(),
        renderer(),
        effluent_plant(),
    ]
}

/// Some variables, and what they amount to. Indices count from the part's first variable.
struct Part<T> {
    variables: Vec<Variable>,
    conditions: Vec<Condition>,
    evaluate: Evaluate<T>,
}

type Evaluate<T> = Box<dyn Fn(&[f64]) -> T + Send + Sync>;

/// Variables that exist together.
fn knobs<const N: usize, T>(
    variables: [Variable; N],
    evaluate: impl Fn([f64; N]) -> T + Send + Sync + 'static,
) -> Part<T> {
    let evaluate = Box::new(move |x: &[f64]| evaluate(array(x)));
    Part { variables: variables.into(), conditions: Vec::new(), evaluate }
}

/// A choice, followed by the variables of each option.
fn one_of<const N: usize, T: 'static>(options: [Part<T>; N]) -> Part<T> {
    let (mut variables, mut conditions, mut branches) = (vec![Choice(N)], Vec::new(), Vec::new());
    for (option, part) in options.into_iter().enumerate() {
        let start = variables.len();
        for variable in 0..part.variables.len() {
            let outer = Condition { variable: start + variable, choice: 0, option };
            let inner = part.conditions.iter().find(|of| of.variable == variable);
            conditions.push(inner.map_or(outer, |of| shifted(of, start)));
        }
        variables.extend(part.variables);
        branches.push((start..variables.len(), part.evaluate));
    }
    let evaluate = Box::new(move |x: &[f64]| {
        let (range, evaluate) = &branches[x[0] as usize];
        evaluate(&x[range.clone()])
    });
    Part { variables, conditions, evaluate }
}

fn shifted(condition: &Condition, by: usize) -> Condition {
    Condition { variable: condition.variable + by, choice: condition.choice + by, ..*condition }
}

impl<T: 'static> Part<T> {
    /// This part and the `next`, side by side.
    fn and<U: 'static>(self, next: Part<U>) -> Part<(T, U)> {
        let Self { mut variables, mut conditions, evaluate } = self;
        let start = variables.len();
        variables.extend(next.variables);
        conditions.extend(next.conditions.iter().map(|of| shifted(of, start)));
        let both = move |x: &[f64]| (evaluate(&x[..start]), (next.evaluate)(&x[start..]));
        Part { variables, conditions, evaluate: Box::new(both) }
    }

    fn map<U>(self, combine: impl Fn(T) -> U + Send + Sync + 'static) -> Part<U> {
        let Self { variables, conditions, evaluate } = self;
        Part { variables, conditions, evaluate: Box::new(move |x| combine(evaluate(x))) }
    }
}

fn job(name: &'static str, least: f64, cost: Part<f64>) -> Design {
    let Part { variables, conditions, evaluate } = cost;
    let simulate = Box::new(move |x: &[f64]| respond(&[evaluate(x)], &[]));
    Design { name, variables, conditions, best: Best::Least(least), simulate }
}

/// The square of the number of `width`s between a value and its ideal.
fn miss(value: f64, ideal: f64, width: f64) -> f64 {
    ((value - ideal) / width).powi(2)
}

/// The square of the number of decades between a value and its ideal.
fn log_miss(value: f64, ideal: f64) -> f64 {
    (value / ideal).log10().powi(2)
}

/// A penalty that levels off at 1, as the error of a model that learns nothing does.
fn capped(penalty: f64) -> f64 {
    penalty / (1.0 + penalty)
}

/// The seconds to solve a sparse system, by ordering, Krylov method and preconditioner.
fn sparse_solver() -> Design {
    // An ordering gives its seconds, and a factor on the time of an iteration.
    let natural = knobs([], |[]| (0.0, 1.45));
    let banded = knobs([Integer(1, 12), Bit], |[starts, reverse]| {
        (0.05 * starts, 1.1 + 0.25 / starts - 0.06 * reverse)
    });
    let dissection = knobs([LogReal(8.0, 2000.0), Real(0.0, 0.4)], |[leaf, skew]| {
        (0.5, 0.95 + 0.1 * log_miss(leaf, 90.0) + miss(skew, 0.12, 0.7))
    });
    // A method gives a factor on the iterations, and the work of one.
    let gmres = knobs([Integer(5, 150), Bit, Integer(0, 12)], |[restart, twice, recycled]| {
        let stalling = 1.0 + 14.0 / (restart + 3.0 * recycled) + (1.0 - twice) * restart / 300.0;
        (stalling, 0.2 + 0.008 * restart * (1.0 + twice) + 0.035 * recycled)
    });
    let bicgstab = knobs([Integer(1, 8), Real(0.0, 1.0)], |[degree, angle]| {
        (1.35 + 0.8 / degree + miss(angle, 0.7, 1.2), 0.15 + 0.07 * degree)
    });
    let idr =
        knobs([Integer(1, 16), Real(0.0, 1.0), LogReal(1e-3, 1.0)], |[shadows, angle, replace]| {
            let drift = 0.08 * log_miss(replace, 0.02);
            (1.05 + 1.1 / shadows + miss(angle, 0.6, 0.8) + drift, 0.15 + 0.06 * shadows)
        });
    // A preconditioner gives its set-up seconds, the iterations, and the work of one.
    let sor = knobs([Real(0.5, 1.95), Integer(1, 6), Bit], |[omega, sweeps, symmetric]| {
        let passes = sweeps * (1.0 + symmetric);
        (0.05, 330.0 * (1.0 + miss(omega, 1.6, 0.7)) / passes.powf(0.6), 0.6 * passes)
    });
    let ilut =
        knobs([LogReal(1e-6, 0.1), Integer(2, 80), LogReal(1e-5, 1.0), Real(0.0, 1.0)], |x| {
            let [drop, most_fill, shift, compensation] = x;
            let fill = 1.0 / (1.0 / most_fill + drop.sqrt());
            let stability =
                1.0 + 0.15 * log_miss(shift, 0.1 * drop.sqrt()) + miss(compensation, 0.8, 0.9);
            (0.004 * fill * fill, 420.0 * stability / fill.powf(0.7), 0.5 + 0.07 * fill)
        });
    let schwarz = knobs([LogReal(4.0, 1024.0), Integer(0, 5), Integer(0, 20), Bit], |x| {
        let [domains, overlap, coarse, restricted] = x;
        let coupling = domains.sqrt() / ((1.0 + overlap) * (1.0 + 0.4 * coarse));
        let work = 1.6 + overlap * domains.cbrt() / 12.0 + coarse * domains / 4000.0;
        (
            14.0 / domains.sqrt() + 0.05 * coarse,
            (48.0 - 6.0 * restricted) * (1.0 + 0.2 * coupling),
            work,
        )
    });
    let inverse = knobs(
        [Integer(1, 4), LogReal(1e-3, 0.5), LogReal(1e-3, 0.5)],
        |[levels, threshold, filter]| {
            let pattern = levels * levels / (1.0 + 12.0 * threshold);
            let kept = pattern / (1.0 + 25.0 * filter);
            (
                0.25 * pattern.powf(1.5),
                230.0 * (1.0 + 4.0 * filter) / pattern.powf(0.6),
                0.3 + 0.25 * kept,
            )
        },
    );
    let low_rank =
        knobs([LogReal(1e-8, 0.1), LogReal(32.0, 1024.0), LogReal(1e-4, 0.5), Bit], |x| {
            let [tolerance, block, pivoting, single] = x;
            let digits = -(tolerance + 1e-5 * single).log10();
            let factoring =
                (3.5 + 0.7 * digits) * (1.0 + log_miss(block, 50.0 * digits) + pivoting);
            (
                factoring * (1.0 - 0.3 * single),
                1.0 + (30.0 + 0.02 / pivoting) / (digits * digits),
                8.0,
            )
        });
    let classical = knobs(
        [Real(0.05, 0.9), Integer(2, 10), Integer(0, 3)],
        |[strength, stencil, aggressive]| {
            let rate = 1.0 + miss(strength, 0.55, 0.16) + 2.0 / stencil + 0.4 * aggressive;
            (rate, 1.0 + 0.35 * stencil / (1.0 + aggressive))
        },
    );
    let aggregation =
        knobs([LogReal(1e-3, 0.5), Real(0.3, 2.0), Integer(2, 12)], |[strength, damping, size]| {
            (
                0.7 + 2.0 * log_miss(strength, 0.015) + miss(damping, 1.33, 0.25) + 0.1 * size,
                1.0 + 2.0 / size,
            )
        });
    let jacobi = knobs([Real(0.2, 1.2), Integer(1, 5)], |[weight, sweeps]| {
        (1.0 + 1.8 / sweeps + miss(weight, 0.7, 0.3) + 90.0 * (weight - 0.9).max(0.0), 0.6 * sweeps)
    });
    let chebyshev = knobs([Integer(1, 6), LogReal(2.0, 200.0)], |[degree, spread]| {
        (0.65 + 1.5 / degree + log_miss(spread, 6.0 * degree), 0.65 * degree)
    });
    let multigrid = one_of([classical, aggregation]).and(one_of([jacobi, chebyshev])).map(
        |((rate, complexity), (smoothing, work))| {
            (0.7 * complexity, 11.0 * rate * smoothing, complexity * (0.6 + work))
        },
    );
    let seconds = one_of([natural, banded, dissection])
        .and(one_of([gmres, bicgstab, idr]))
        .and(one_of([sor, ilut, schwarz, inverse, low_rank, multigrid]))
        .map(|(((ordering, locality), (stalling, krylov)), (set_up, iterations, work))| {
            ordering + set_up + 0.04 * locality * stalling * iterations * (1.0 + krylov + work)
        });
    job("sparse solver", 4.96839, seconds)
}

/// The percentage error of a classifier of tables, by scaling, feature selection and model.
fn classifier() -> Design {
    // Scaling gives the skew that it leaves.
    let standard = knobs([Real(1.0, 10.0)], |[clip]| 0.3 + 0.4 * capped(miss(clip, 3.0, 2.0)));
    let quantile = knobs([LogReal(10.0, 5000.0), Bit], |[bins, normal]| {
        0.2 - 0.15 * normal + 0.2 * log_miss(bins, 400.0)
    });
    let power = knobs([Real(-1.0, 2.0), LogReal(1e-3, 10.0)], |[exponent, offset]| {
        capped(miss(exponent, 0.3, 0.6) + 0.2 * log_miss(offset, 0.5))
    });
    // Selection gives the signal that it loses and the noise that it keeps.
    let everything = knobs([], |[]| (0.0, 1.0));
    let components = knobs([Integer(2, 120), Real(0.0, 1.0)], |[rank, whitening]| {
        (0.08 + (-rank / 14.0).exp(), rank / 120.0 * (0.5 + miss(whitening, 0.4, 0.6)))
    });
    let filter =
        knobs([Real(0.02, 1.0), Integer(2, 20), Real(0.5, 1.0)], |[share, bins, correlation]| {
            ((-9.0 * share).exp() + 0.1 * log_miss(bins, 7.0) + miss(correlation, 0.92, 1.0), share)
        });
    let lasso = knobs([LogReal(1e-5, 1.0), Integer(1, 30)], |[penalty, resamples]| {
        (
            capped(12.0 * penalty) + 0.1 / resamples,
            1.0 / (1.0 + 900.0 * penalty) + 0.003 * resamples,
        )
    });
    // A model gives its error, and how much skew and noise add to it.
    let logistic = knobs([LogReal(1e-4, 1e3), Real(0.0, 1.0), Bit], |[strength, mix, crosses]| {
        let misfit = 0.1 * log_miss(strength, 0.5 + 8.0 * crosses) + miss(mix, 0.7, 2.0);
        (15.5 - 1.8 * crosses + 5.0 * capped(misfit), 3.0, 1.0 + crosses)
    });
    let forest =
        knobs([LogReal(10.0, 1000.0), Real(0.05, 1.0), Integer(1, 40), Real(0.3, 1.0)], |x| {
            let [trees, features, leaf, rows] = x;
            let misfit = miss(features, 0.35, 0.6) + log_miss(leaf, 4.0 * rows);
            (11.6 + 30.0 / trees + 1.5 * misfit + miss(rows, 0.8, 0.8), 0.0, 1.2)
        });
    let radial = knobs([LogReal(1e-5, 10.0)], |[gamma]| {
        (0.0, 0.8 * log_miss(gamma, 0.004), 0.1 / gamma.sqrt())
    });
    let polynomial =
        knobs([Integer(2, 6), LogReal(1e-4, 1.0), Real(0.0, 4.0)], |[degree, gamma, constant]| {
            (0.5 * degree, 0.4 * log_miss(gamma, 0.05 / degree) + miss(constant, 1.2, 3.0), 1.0)
        });
    let margin = knobs([LogReal(1e-2, 1e4), LogReal(0.2, 5.0)], |[c, balance]| (c, balance));
    let kernel_machine =
        one_of([radial, polynomial]).and(margin).map(|((bias, misfit, ideal), (c, balance))| {
            let misfit = misfit + 0.3 * log_miss(c, 12.0 * ideal) + log_miss(balance, 1.6);
            (9.6 + bias + 25.0 * capped(0.5 * misfit), 6.0, 4.0)
        });
    let by_depth = knobs([Integer(1, 12), LogReal(0.1, 100.0)], |[depth, child]| {
        0.5 + 3.0 * log_miss(depth, 5.0) + 0.3 * log_miss(child, depth)
    });
    let by_leaf = knobs(
        [LogReal(4.0, 512.0), Integer(2, 100), LogReal(1e-3, 100.0)],
        |[leaves, rows, ridge]| {
            1.5 * log_miss(leaves, 40.0)
                + log_miss(rows, 0.6 * leaves)
                + 0.15 * log_miss(ridge, 3.0)
        },
    );
    let shrinkage = knobs(
        [LogReal(1e-3, 1.0), LogReal(20.0, 3000.0), Real(0.3, 1.0)],
        |[rate, rounds, rows]| {
            2.0 * log_miss(rate * rounds, 25.0) + 3.0 * rate + miss(rows, 0.7, 0.5)
        },
    );
    let boosting = shrinkage
        .and(one_of([by_depth, by_leaf]))
        .map(|(pace, shape)| (10.0 + 16.0 * capped((pace + shape) / 12.0), 0.0, 0.9));
    let momentum = knobs([LogReal(1e-4, 1.0), Real(0.0, 0.99)], |[rate, momentum]| {
        0.03 + 0.5 * log_miss(rate / (1.0 - momentum), 0.2) + miss(momentum, 0.9, 2.5)
    });
    let adam = knobs(
        [LogReal(1e-5, 0.1), LogReal(1e-4, 0.1), LogReal(1e-6, 0.1)],
        |[rate, forgetting, decay]| {
            0.5 * log_miss(rate, 2e-3)
                + 0.03 * log_miss(forgetting, 0.01)
                + 0.06 * log_miss(decay * rate, 1e-5)
        },
    );
    let layers =
        knobs([Integer(1, 6), LogReal(16.0, 1024.0), Real(0.0, 0.7)], |[depth, width, dropout]| {
            miss(depth, 3.0, 5.0)
                + 0.3 * log_miss(width, 250.0)
                + miss(dropout, 0.1 * width.log10(), 0.6)
        });
    let network = layers
        .and(one_of([momentum, adam]))
        .map(|(shape, training)| (8.3 + 22.0 * capped(0.6 * (shape + training)), 5.0, 2.5));
    let error = one_of([standard, quantile, power])
        .and(one_of([everything, components, filter, lasso]))
        .and(one_of([logistic, forest, kernel_machine, boosting, network]))
        .map(|((skew, (lost, noise)), (error, by_skew, by_noise))| {
            error + by_skew * skew + by_noise * noise + 9.0 * lost
        });
    job("classifier", 9.41916, error)
}

/// The milliseconds of a nearest-neighbour query, with a charge for each neighbour missed.
fn vector_search() -> Design {
    // An index gives the thousands of vectors that it visits, its own time, and the share missed.
    let layered = knobs([Integer(4, 64), LogReal(20.0, 800.0), LogReal(10.0, 1000.0), Bit], |x| {
        let [links, build_beam, beam, diverse] = x;
        let reach = beam * capped(links / 14.0) * capped(build_beam / 60.0) * (1.0 + 0.3 * diverse);
        (
            0.012 * beam * links.sqrt(),
            0.5 + build_beam * links / 2e4,
            1.0 / (1.0 + (reach / 6.0).powf(1.4)),
        )
    });
    let pruned =
        knobs([Integer(16, 128), Real(1.0, 1.6), LogReal(10.0, 1000.0), Integer(1, 16)], |x| {
            let [degree, slack, beam, batch] = x;
            let reach = beam * capped(degree / 30.0) / (1.0 + miss(slack, 1.2, 0.1));
            (
                0.008 * (beam + 4.0 * batch) * degree.sqrt(),
                0.15 + 0.8 / batch,
                1.0 / (1.0 + (reach / 6.0).powf(1.6)),
            )
        });
    let flat_centres = knobs([Integer(2, 40), Real(0.01, 0.5)], |[rounds, training]| {
        (1.0, 1.0 + 2.0 / rounds + 0.01 * rounds + 0.3 * log_miss(training, 0.15))
    });
    let tree_centres =
        knobs([Integer(2, 64), Integer(1, 12), Real(0.0, 0.5)], |[fan_out, paths, spill]| {
            (
                0.04 * paths + spill,
                1.05 + 0.9 / paths + 0.4 * log_miss(fan_out, 20.0) + miss(spill, 0.2, 0.5),
            )
        });
    let lists =
        knobs([LogReal(64.0, 32768.0), LogReal(1.0, 256.0)], |[lists, probes]| (lists, probes));
    let inverted = lists.and(one_of([flat_centres, tree_centres])).map(
        |((lists, probes), (routing, blur))| {
            let missed = 1.0 / (1.0 + (probes / blur * 12.0 / lists.powf(0.3)).powf(1.25));
            (300.0 * capped(probes / lists), 0.1 + routing * lists / 8000.0, missed)
        },
    );
    let hashed =
        knobs([Integer(2, 64), Integer(6, 24), LogReal(1.0, 100.0), LogReal(0.5, 20.0)], |x| {
            let [tables, bits, probes, width] = x;
            let collision = 0.86 / (1.0 + 0.1 * log_miss(width, 4.0));
            let missed = (-tables * probes.sqrt() * collision.powf(bits)).exp();
            (tables * probes * 200.0 * 0.68f64.powf(bits), 0.06 * tables, missed)
        });
    let forest = knobs(
        [Integer(2, 100), LogReal(8.0, 512.0), LogReal(0.5, 100.0)],
        |[trees, leaf, visits]| {
            let reach = visits * capped(trees / 12.0) / (1.0 + 0.4 * log_miss(leaf, 40.0));
            (visits, 0.012 * trees, 0.3 / (1.0 + 2.0 * reach))
        },
    );
    // A code gives the time of a thousand distances, and their distortion.
    let floats = knobs([Bit], |[half]| (0.9 - 0.3 * half, 0.002 * half));
    let scalar = knobs([Integer(2, 8), Real(0.9, 1.0), Bit], |[bits, quantile, per_axis]| {
        let rounding = (2.0 - per_axis) * 0.5f64.powf(bits);
        (0.1 + 0.035 * bits + 0.04 * per_axis, rounding + miss(quantile, 0.985, 0.2))
    });
    let product =
        knobs([Integer(4, 96), Integer(4, 10), Real(0.0, 1.0)], |[blocks, bits, anisotropy]| {
            let coding = (-blocks * bits / 160.0).exp() + miss(anisotropy, 0.25, 1.5);
            (0.08 + 0.001 * blocks * 1.4f64.powf(bits - 4.0), coding)
        });
    let residual =
        knobs([Integer(2, 32), Integer(1, 32), Integer(2, 8)], |[stages, beam, norm_bits]| {
            let coding = (-stages * capped(beam) / 7.0).exp() + 0.5f64.powf(norm_bits);
            (0.05 + 0.006 * stages + 0.001 * beam + 0.005 * norm_bits, coding)
        });
    let binary = knobs([LogReal(64.0, 2048.0), Bit], |[bits, asymmetric]| {
        (bits / 9000.0 * (1.0 + asymmetric), (7.0 - 2.5 * asymmetric) / bits.sqrt())
    });
    // Reranking gives its time, and the share of the distortion that remains.
    let unranked = knobs([], |[]| (0.0, 1.0));
    let exact = knobs([LogReal(10.0, 2000.0), Integer(1, 32)], |[shortlist, prefetch]| {
        (0.1 + 0.002 * shortlist * (1.0 + log_miss(prefetch, 8.0)), (10.0 / shortlist).powf(0.9))
    });
    let cascade = knobs(
        [LogReal(20.0, 4000.0), Real(0.02, 0.8), Integer(16, 256)],
        |[shortlist, kept, axes]| {
            let time = 0.15 + shortlist * (axes / 4e5 + 0.002 * kept);
            (time, (10.0 / shortlist).powf(0.9) + 0.3 * (-axes * kept / 6.0).exp())
        },
    );
    let cost = one_of([layered, pruned, inverted, hashed, forest])
        .and(one_of([floats, scalar, product, residual, binary]))
        .and(one_of([unranked, exact, cascade]))
        .map(|(((visits, walk, missed), (distance, distortion)), (rerank, remaining))| {
            let recall = (1.0 - missed) * (1.0 - capped(distortion * remaining));
            walk + visits * distance + rerank + 25.0 * (1.0 - recall)
        });
    job("vector search", 1.1678, cost)
}

/// The mean microseconds of a key-value operation, by layout, compression and cache.
fn storage_engine() -> Design {
    // A layout gives the pages that a read and a write touch.
    let b_tree = knobs(
        [LogReal(2.0, 128.0), Real(0.5, 1.0), LogReal(1.0, 600.0)],
        |[page, fill, checkpoint]| {
            let splits = 0.05 / (1.03 - fill);
            (
                0.7 + 1.5 / (page * fill).sqrt() + page / 90.0,
                1.2 + page / 20.0 + splits + 0.3 * log_miss(checkpoint, 90.0),
            )
        },
    );
    let levelled = knobs([Real(2.0, 20.0), Integer(1, 12)], |[ratio, trigger]| {
        let levels = 7.0 / ratio.ln();
        (levels + trigger, 0.035 * levels * ratio + 0.5 / trigger)
    });
    let tiered = knobs([Integer(2, 16), Real(1.1, 3.0), Bit], |[width, slack, lazy]| {
        let levels = 7.0 / width.ln();
        (levels * width * (1.0 - 0.3 * lazy), 0.07 * levels + 0.15 * lazy + miss(slack, 1.6, 1.5))
    });
    let windowed = knobs([LogReal(1.0, 200.0), Integer(2, 32)], |[hours, merges]| {
        (14.0 + 150.0 / hours, 0.4 + hours / 70.0 + 0.5 * log_miss(merges, 6.0))
    });
    let memory = knobs([LogReal(4.0, 1024.0), Real(0.0, 20.0)], |[memtable, bloom_bits]| {
        (memtable, bloom_bits)
    });
    let merge_tree = memory.and(one_of([levelled, tiered, windowed])).map(
        |((memtable, bloom_bits), (runs, merging))| {
            let crowding = memtable / 900.0 + bloom_bits / 60.0;
            (0.9 + runs * 0.62f64.powf(bloom_bits) + crowding, merging * (1.0 + 16.0 / memtable))
        },
    );
    let hash_log =
        knobs([Real(0.3, 0.98), Real(0.1, 0.9), LogReal(8.0, 2048.0), Integer(1, 8)], |x| {
            let [load, garbage, segment, cleaners] = x;
            let cleaning =
                0.2 / garbage + 0.4 * log_miss(segment, 40.0 * cleaners) + miss(cleaners, 3.0, 6.0);
            (0.5 + 0.08 / (1.0 - load) + 0.35 / load + garbage, 0.3 + cleaning)
        });
    let buffered =
        knobs([LogReal(64.0, 8192.0), Integer(4, 64), LogReal(4.0, 256.0), Real(0.1, 1.0)], |x| {
            let [node, fan_out, basement, flush] = x;
            let height = 9.0 / fan_out.ln();
            let reads = 0.5 + 0.2 * height + 0.5 * log_miss(basement, 24.0) + node / 9000.0;
            (reads, 0.25 + height * fan_out / (flush * node.sqrt() * 4.0) + 0.3 * flush * flush)
        });
    let learned = knobs([LogReal(4.0, 1024.0), Real(0.05, 0.6), LogReal(0.01, 1.0), Bit], |x| {
        let [error_bound, gaps, retraining, cubic] = x;
        let reads =
            0.6 + error_bound / 150.0 + (6.0 - 3.0 * cubic) / error_bound + gaps + retraining;
        (reads, 0.3 + 0.1 / gaps + (0.03 + 0.04 * cubic) / retraining)
    });
    // Compression gives the size that is left, and its time.
    let raw = knobs([], |[]| (1.0, 0.0));
    let fast = knobs([LogReal(1.0, 64.0), LogReal(1.0, 64.0)], |[skip, block]| {
        (0.55 + 0.06 * skip.ln() + 0.2 / block, 1.0 + 3.0 / skip + 0.12 * block)
    });
    let entropy = knobs(
        [Integer(1, 19), LogReal(1.0, 64.0), LogReal(1.0, 512.0)],
        |[level, block, dictionary]| {
            let size = 0.3 + 0.14 / level.sqrt() + 0.5 / (block + dictionary.sqrt());
            (size, 3.5 + 0.4 * 1.35f64.powf(level) + 0.3 * block + dictionary / 150.0)
        },
    );
    let packed = knobs(
        [Integer(1, 64), LogReal(16.0, 4096.0), Real(0.0, 0.3)],
        |[restarts, frame, outliers]| {
            let size =
                0.48 + 0.3 / restarts + 0.05 * log_miss(frame, 128.0) + miss(outliers, 0.08, 0.6);
            (size, 0.5 + 0.15 * restarts + 8.0 * outliers)
        },
    );
    // A cache gives its share of misses.
    let clock = knobs([Integer(1, 4), LogReal(1.0, 256.0)], |[bits, shards]| {
        0.36 + 0.02 * miss(bits, 2.0, 1.5) + 0.02 * log_miss(shards, 16.0)
    });
    let segmented =
        knobs([Real(0.05, 0.95), Real(0.0, 2.0), Integer(1, 5)], |[protected, ghosts, hits]| {
            0.3 + 0.25
                * capped(
                    miss(protected, 0.85 - 0.08 * hits, 0.5)
                        + miss(ghosts, 0.9, 2.0)
                        + miss(hits, 2.0, 4.0),
                )
        });
    let sketched = knobs(
        [LogReal(0.002, 0.8), LogReal(1.0, 100.0), Integer(1, 8)],
        |[window, ageing, hashes]| {
            let misfit =
                log_miss(window, 0.03) + 2.0 * log_miss(ageing, 9.0) + miss(hashes, 4.0, 4.0);
            0.25 + 0.45 * capped(misfit)
        },
    );
    let sampled = knobs(
        [Integer(2, 64), LogReal(0.1, 100.0), Real(0.0, 1.0)],
        |[samples, half_life, size_bias]| {
            0.28 + 0.2 / samples
                + 5e-4 * samples
                + 0.04 * log_miss(half_life, 6.0)
                + miss(size_bias, 0.6, 3.0)
        },
    );
    let micros = one_of([b_tree, merge_tree, hash_log, buffered, learned])
        .and(one_of([raw, fast, entropy, packed]))
        .and(one_of([clock, segmented, sketched, sampled]))
        .map(|(((reads, writes), (size, coding)), misses)| {
            let read = reads * misses * f64::sqrt(size) * (90.0 + coding);
            let write = writes * (60.0 * size + coding);
            0.7 * read + 0.3 * write
        });
    job("storage engine", 15.3322, micros)
}

/// The error of an image rendered in a fixed time, by integrator, sampler and denoiser.
fn renderer() -> Design {
    // An integrator gives its variance and its bias.
    let uniform_lights = knobs([Integer(1, 16)], |[shadows]| 1.0 + 3.0 / shadows + 0.2 * shadows);
    let light_tree =
        knobs([Real(0.0, 1.0), Integer(1, 32), Bit], |[splitting, cluster, oriented]| {
            1.5 - 0.25 * oriented + miss(splitting, 0.65, 0.7) + 0.3 * log_miss(cluster, 4.0)
        });
    let reservoirs = knobs(
        [LogReal(2.0, 128.0), Integer(0, 8), LogReal(2.0, 100.0)],
        |[candidates, neighbours, radius]| {
            let pool = candidates * (1.0 + neighbours / (1.0 + 3.0 * log_miss(radius, 14.0)));
            0.5 + 5.0 / pool.sqrt() + 0.012 * candidates + 0.06 * neighbours
        },
    );
    let bounces = knobs(
        [Integer(2, 24), Real(0.3, 1.0), LogReal(1.0, 1000.0)],
        |[depth, survival, clamp]| {
            let path_length = (0..depth as i32).map(|bounce| survival.powi(bounce)).sum::<f64>();
            (
                0.25 * path_length * clamp.powf(0.3) / survival.powi(3),
                3.0 * 0.6f64.powf(depth) + 2.0 / clamp,
            )
        },
    );
    let path = bounces
        .and(one_of([uniform_lights, light_tree, reservoirs]))
        .map(|((variance, bias), lights)| (variance * lights, bias));
    let bidirectional =
        knobs([Integer(2, 16), Integer(1, 16), Real(0.5, 4.0)], |[eye, light, power]| {
            (
                (3.0 + 0.06 * eye * light + 3.0 / light) * (1.0 + miss(power, 2.0, 4.0)),
                3.0 * 0.6f64.powf(eye + light),
            )
        });
    let photons =
        knobs([LogReal(0.1, 50.0), LogReal(0.1, 10.0), Real(0.3, 0.95), Integer(0, 64)], |x| {
            let [millions, radius, shrink, gather] = x;
            let variance =
                0.8 + 0.1 * millions + 3.0 / (millions * radius * radius * shrink) + gather / 30.0;
            (variance, 0.15 + radius * shrink * shrink * (0.25 + 2.0 / (2.0 + gather)))
        });
    let metropolis =
        knobs([Real(0.02, 0.9), LogReal(1e-4, 0.3), LogReal(10.0, 1e4), Integer(3, 24)], |x| {
            let [large_steps, mutation, chains, depth] = x;
            let mixing = 1.0 + miss(large_steps, 0.3, 0.15) + 4.0 * log_miss(mutation, 0.02);
            (
                mixing * (1.6 + 0.1 * depth),
                3.0 * 0.6f64.powf(depth) + 0.1 + 0.2 * log_miss(chains, 800.0),
            )
        });
    let quadtree =
        knobs([LogReal(1e-3, 0.2), LogReal(500.0, 1e5), Bit], |[flux, leaf_samples, splat]| {
            log_miss(flux, 0.01) + log_miss(leaf_samples, 12e3 - 8e3 * splat) + 0.3 * (1.0 - splat)
        });
    let mixture = knobs(
        [Integer(2, 32), Real(0.5, 1.0), LogReal(1e-3, 1.0)],
        |[lobes, step_decay, prior]| {
            0.2 + 2.0 * log_miss(lobes, 10.0)
                + miss(step_decay, 0.7, 0.25)
                + 0.3 * log_miss(prior, 0.02)
        },
    );
    let schedule = knobs(
        [Real(0.02, 0.8), Real(0.05, 0.95), Integer(2, 24)],
        |[training, guided_share, depth]| {
            let overhead = (1.0 + 0.05 * depth + 0.05 / training) / (1.0 - training);
            (overhead * (1.0 + miss(guided_share, 0.6, 0.4)), 3.0 * 0.6f64.powf(depth))
        },
    );
    let guided = schedule
        .and(one_of([quadtree, mixture]))
        .map(|((overhead, bias), misfit)| (overhead * (0.7 + 1.5 * misfit), bias));
    let virtual_lights = knobs(
        [LogReal(100.0, 1e6), LogReal(0.01, 10.0), LogReal(0.002, 0.2)],
        |[lights, clamp, cut]| {
            (
                0.4 + 0.5 * clamp + 0.01 / cut + lights / 4e5,
                0.45 + 0.1 / clamp.sqrt() + 8.0 / lights.sqrt() + 3.0 * cut,
            )
        },
    );
    let cached = knobs([Real(0.05, 1.0), LogReal(32.0, 4096.0), LogReal(1.0, 50.0), Bit], |x| {
        let [tolerance, rays, spacing, gradients] = x;
        let effort = rays / (3000.0 * tolerance * spacing.sqrt());
        (0.5 + effort + 60.0 / rays, 0.4 + tolerance * (1.2 - 0.5 * gradients) + spacing / 60.0)
    });
    // A sampler gives a factor on the variance.
    let sobol = knobs([Bit], |[scrambled]| 0.95 - 0.15 * scrambled);
    let adaptive = knobs([LogReal(1e-3, 0.3), Integer(4, 128)], |[threshold, warm_up]| {
        0.55 + 0.35 * log_miss(threshold, 0.1 / warm_up.sqrt()) + 0.4 * log_miss(warm_up, 24.0)
    });
    let blue_noise = knobs([LogReal(16.0, 512.0), Integer(2, 32)], |[tile, dimensions]| {
        0.66 + 0.1 * log_miss(tile, 128.0) + 0.2 * log_miss(dimensions, 10.0)
    });
    // A denoiser gives a factor on the variance, and its blur.
    let untouched = knobs([], |[]| (1.0, 0.0));
    let bilateral = knobs(
        [Real(0.5, 8.0), LogReal(0.01, 1.0), LogReal(0.01, 1.0)],
        |[radius, colour, normal]| {
            let support = radius * capped(8.0 * colour) * capped(10.0 * normal);
            (0.2 + 0.8 / (1.0 + support * support), radius * (0.05 + 0.3 * colour + 0.2 * normal))
        },
    );
    let wavelet = knobs([Integer(1, 6), LogReal(0.5, 32.0), Bit], |[passes, edge, albedo]| {
        let leak = log_miss(edge, 4.0);
        (0.12 + 0.6f64.powf(passes) + 0.1 * leak, passes * (0.11 - 0.04 * albedo) * (1.0 + leak))
    });
    let patches =
        knobs([Integer(1, 15), Integer(1, 5), LogReal(0.1, 2.0)], |[window, patch, strength]| {
            let support = window * capped(4.0 * strength * strength);
            (
                0.15 + 0.9 / (1.0 + support) + 0.002 * window * patch,
                strength * (0.2 + 0.4 / patch) + 0.01 * window,
            )
        });
    let regression =
        knobs([Integer(2, 20), Integer(0, 2), LogReal(1e-5, 1.0)], |[window, order, ridge]| {
            let ringing = 0.05 * order * log_miss(ridge, 3e-3);
            (
                0.1 + (0.6 + 0.7 * order) / window + ringing,
                0.08 + 0.06 * window / (1.0 + order) + ringing,
            )
        });
    let error = one_of([path, bidirectional, photons, metropolis, guided, virtual_lights, cached])
        .and(one_of([sobol, adaptive, blue_noise]))
        .and(one_of([untouched, bilateral, wavelet, patches, regression]))
        .map(|(((variance, bias), sampling), (smoothing, blur))| {
            f64::sqrt(variance * sampling * smoothing).hypot(bias + blur)
        });
    job("renderer", 0.544192, error)
}

/// The cents to treat a cubic metre of effluent in three stages, with a levy on what is left.
fn effluent_plant() -> Design {
    // Each stage gives its cost, and the share of the load that passes.
    let settler = knobs([Real(0.5, 6.0), Real(2.0, 5.0)], |[hours, depth]| {
        (0.9 * hours + 0.3 * depth, 0.6 + 0.4 * (-hours * capped(depth) / 1.2).exp())
    });
    let alum = knobs([LogReal(5.0, 300.0), Real(5.0, 9.0)], |[dose, ph]| {
        (0.04 * dose, capped(dose / 35.0) / (1.0 + miss(ph, 6.4, 0.9)))
    });
    let ferric = knobs([LogReal(5.0, 300.0), Real(4.0, 10.0)], |[dose, ph]| {
        (0.07 * dose, capped(dose / 30.0) / (1.0 + miss(ph, 7.5, 2.5)))
    });
    let coagulation =
        one_of([alum, ferric]).map(|(chemicals, capture)| (3.0 + chemicals, 1.0 - 0.8 * capture));
    let lamella = knobs(
        [Real(40.0, 70.0), Real(30.0, 120.0), Real(2.0, 15.0)],
        |[angle, spacing, loading]| {
            let capture = 400.0 * angle.to_radians().cos() / (spacing * loading);
            let sliding = capped((angle / 45.0).powi(8));
            (1.0 + 9.0 / loading + 40.0 / spacing, 1.0 - 0.5 * sliding * capped(3.0 * capture))
        },
    );
    let cyclone = knobs(
        [LogReal(0.05, 0.6), Real(0.3, 4.0), Real(0.02, 0.3)],
        |[diameter, bar, underflow]| {
            let cut_size = 3.0 * diameter.sqrt() / bar.powf(0.25);
            (
                0.6 * bar + 0.08 / diameter + 6.0 * underflow,
                1.0 - 0.6 * capped(25.0 * underflow) / (1.0 + cut_size),
            )
        },
    );
    let electrodes = knobs(
        [LogReal(5.0, 300.0), Real(2.0, 60.0), Real(5.0, 40.0)],
        |[current, minutes, gap]| {
            let charge = current * minutes / 600.0;
            let price = 4.0 + 0.08 * minutes + charge * (1.0 + current * gap / 900.0);
            (price, 1.0 - 0.8 * capped(2.0 * charge) * capped(gap / 1.5))
        },
    );
    let flotation =
        knobs([Real(2.0, 7.0), Real(0.05, 0.5), Real(3.0, 20.0)], |[bar, recycle, loading]| {
            let air = (bar - 1.5) * recycle;
            (
                1.5 + 2.5 * bar * recycle + 18.0 / loading + 0.05 * bar * bar,
                0.4 + 0.6 * (-25.0 * air / loading).exp(),
            )
        });
    let sieve = knobs([LogReal(0.05, 3.0), LogReal(1.0, 60.0)], |[mesh, washes]| {
        (0.8 + 0.05 * washes + 1.5 / (mesh * washes), 0.62 + 0.38 * capped(3.0 * mesh))
    });
    let bubbles =
        knobs([Real(3.0, 8.0), LogReal(0.5, 10.0), Real(0.05, 0.5)], |[depth, flux, coverage]| {
            1.0 + miss(depth, 5.5, 4.0)
                + 0.5 * log_miss(flux * coverage, 0.5)
                + miss(coverage, 0.25, 0.5)
        });
    let paddles = knobs([Real(20.0, 90.0), Real(0.05, 0.4)], |[rpm, immersion]| {
        1.4 + miss(rpm, 65.0 - 80.0 * immersion, 60.0) + miss(immersion, 0.2, 0.5)
    });
    let basin = knobs([LogReal(2.0, 30.0), Real(0.3, 4.0)], |[age, oxygen]| {
        let activity = age * capped(oxygen / 0.6);
        (6.5 + 0.35 * age, 36.0 / (9.0 - oxygen), 0.03 + 1.0 / (1.0 + 2.0 * activity))
    });
    let sludge = basin
        .and(one_of([bubbles, paddles]))
        .map(|((tanks, air, passing), energy)| (tanks + air * energy, passing));
    let trickling =
        knobs([Real(1.5, 10.0), LogReal(0.3, 5.0), Real(0.0, 4.0), Real(60.0, 240.0)], |x| {
            let [height, loading, recycle, packing] = x;
            let clogging = 1.0 + miss(packing, 60.0, 90.0 * (1.0 + recycle).sqrt());
            let contact = height * packing / (170.0 * loading.sqrt() * clogging);
            (
                5.0 + 1.3 * height / loading + 0.35 * height * (1.0 + recycle),
                0.13 + 0.87 * (-contact).exp(),
            )
        });
    let membrane =
        knobs([Real(8.0, 45.0), Real(4.0, 16.0), LogReal(0.1, 2.0), LogReal(2.0, 60.0)], |x| {
            let [flux, solids, scouring, cycle] = x;
            let critical_flux = 48.0 * capped(scouring / 0.25) / (1.0 + solids / 15.0);
            let fouling = (flux / critical_flux).powi(4) * (1.0 + cycle / 10.0);
            (
                6.0 + 150.0 / flux + 7.0 * scouring + 8.0 / cycle + 60.0 * capped(fouling / 40.0),
                0.16 / solids,
            )
        });
    let digester =
        knobs([Real(20.0, 58.0), LogReal(4.0, 72.0), Real(6.0, 8.5), Real(0.2, 3.0)], |x| {
            let [celsius, hours, ph, upflow] = x;
            let growth =
                (-miss(celsius, 36.0, 7.0)).exp() + 1.5 * (-miss(celsius, 54.0, 3.0)).exp();
            let rate = growth / (1.0 + miss(ph, 7.2, 0.4) + miss(upflow, 1.0, 0.8));
            let passing = 0.08 + 0.92 / (1.0 + 0.8 * rate * hours);
            (5.0 + 0.22 * celsius + 0.2 * hours - 6.0 * (1.0 - passing), passing)
        });
    let batches =
        knobs([Real(3.0, 12.0), Real(0.2, 0.8), Real(0.15, 0.6), LogReal(3.0, 30.0), Bit], |x| {
            let [cycle, aerated, exchange, age, selector] = x;
            let settling = cycle * (1.0 - aerated) * (1.0 + 0.5 * selector);
            let carry_over = (-settling / (1.5 * exchange + 0.02 * age)).exp();
            let passing = 0.03 + 1.0 / (1.0 + 0.25 * age * cycle * aerated / exchange) + carry_over;
            (
                7.0 + 0.25 * cycle / exchange + 6.0 * aerated + 0.2 * age + 0.6 * selector,
                capped(passing),
            )
        });
    let moving_bed =
        knobs([Real(0.2, 0.7), LogReal(1.0, 12.0), Real(2.0, 7.0), Integer(1, 4)], |x| {
            let [fill, hours, oxygen, stages] = x;
            let biofilm = fill * (1.0 - (fill / 0.8).powi(4)) * hours * oxygen.sqrt();
            let price = 4.0 + hours * (0.5 + 1.2 * fill) + 30.0 / (9.5 - oxygen) + 0.7 * stages;
            (price, 0.06 + 0.94 * (1.0 + biofilm / stages).powf(-stages))
        });
    let discs = knobs([Real(0.5, 5.0), LogReal(2.0, 40.0), Integer(1, 6), Real(0.25, 0.8)], |x| {
        let [rpm, loading, shafts, submerged] = x;
        let uptake = 30.0 / loading * capped(2.0 * rpm) / (1.0 + miss(submerged, 0.4, 0.3));
        (
            6.0 + 55.0 / loading + 0.3 * rpm * rpm + 0.5 * shafts,
            0.08 + 0.92 * (1.0 + uptake / shafts).powf(-shafts),
        )
    });
    let lagoon =
        knobs([LogReal(2.0, 40.0), Real(1.5, 5.0), LogReal(0.5, 8.0)], |[days, depth, mixing]| {
            let rate = 0.8 * capped(3.0 * mixing / depth);
            (3.0 + days * (0.9 / depth + 0.15 * mixing), 0.17 + 0.83 / (1.0 + rate * days))
        });
    let outfall = knobs([], |[]| (0.0, 1.0));
    let sand = knobs([Real(0.4, 2.0), Real(0.4, 2.0), Real(3.0, 20.0)], |[grain, depth, speed]| {
        let head_loss = 0.04 * depth * speed / (grain * grain);
        (
            0.8 + 12.0 / speed + depth + head_loss,
            0.55 + 0.45 * (-6.0 * depth / (grain * speed.sqrt())).exp(),
        )
    });
    let ozone = knobs(
        [LogReal(1.0, 40.0), Real(2.0, 40.0), Real(0.0, 1.5)],
        |[dose, minutes, peroxide]| {
            let exposure = dose * capped(minutes / 6.0) / (1.0 + miss(peroxide, 0.5, 0.6));
            (
                1.5 + dose * (0.25 + 0.1 * peroxide) + 0.05 * minutes,
                0.15 + 0.85 * (-exposure / 5.0).exp(),
            )
        },
    );
    let carbon = knobs(
        [Real(5.0, 60.0), LogReal(2.0, 60.0), Integer(1, 4)],
        |[minutes, bed_life, columns]| {
            let breakthrough = capped((bed_life / (18.0 * columns.sqrt())).powi(3));
            (
                0.9 * columns + 0.1 * minutes + 45.0 / bed_life,
                capped((-minutes / 9.0).exp() + breakthrough + 0.1),
            )
        },
    );
    let wetland = knobs([LogReal(0.5, 12.0), Real(0.2, 1.2)], |[days, depth]| {
        (0.5 + 0.5 * days / depth, 0.4 + 0.6 * (-0.5 * days / (1.0 + miss(depth, 0.4, 0.5))).exp())
    });
    let ultraviolet = knobs(
        [LogReal(50.0, 2000.0), LogReal(1.0, 40.0), Real(1.0, 10.0)],
        |[fluence, peroxide, path]| {
            let radicals = fluence / 300.0 * capped(peroxide / 6.0) / (1.0 + miss(path, 0.0, 6.0));
            (2.0 + fluence / 200.0 + 0.12 * peroxide + 2.0 / path, 0.2 + 0.8 * (-radicals).exp())
        },
    );
    let nanofilter = knobs(
        [Real(3.0, 20.0), Real(0.5, 0.95), Real(0.0, 8.0)],
        |[bar, recovery, antiscalant]| {
            let scaling = 0.4 / ((1.0 - recovery) * (1.0 + antiscalant));
            let price = 3.0 + 0.3 * bar / recovery + 20.0 / bar + 12.0 * (1.0 - recovery);
            (price + scaling + 0.3 * antiscalant, 0.03 + 0.5 * recovery / bar)
        },
    );
    let cents = one_of([settler, coagulation, lamella, cyclone, electrodes, flotation, sieve])
        .and(one_of([sludge, trickling, membrane, digester, batches, moving_bed, discs, lagoon]))
        .and(one_of([outfall, sand, ozone, carbon, wetland, ultraviolet, nanofilter]))
        .map(|(((primary, settled), (secondary, digested)), (tertiary, polished))| {
            primary + secondary * (0.5 + settled) + tertiary + 260.0 * settled * digested * polished
        });
    job("effluent plant", 25.9469, cents)
}
