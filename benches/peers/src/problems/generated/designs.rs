//! Problems on bit strings: designs, fits and plans; all minimised, shuffled and masked.

use std::array::from_fn;
use std::f64::consts::PI;

use super::super::Problem;
use super::super::generate::{Draws, disguised};

/// The number whose binary digits are `bits`, the highest first.
fn number(bits: &[bool]) -> u32 {
    bits.iter().fold(0, |number, &bit| number << 1 | u32::from(bit))
}

/// The highest sidelobe, as a share of the main beam, of a symmetric line of antennas half a
/// wavelength apart. Each bit switches a pair on.
pub fn antenna_thinning(pairs: usize) -> Problem {
    const DIRECTIONS: usize = 192;
    let amplitude = f64::from(i16::MAX / pairs as i16);
    let beam_edge = 1.25 / pairs as f64;
    let field_of = |pair: usize| -> [i16; DIRECTIONS] {
        from_fn(|direction| {
            let sine = beam_edge + (1.0 - beam_edge) * direction as f64 / DIRECTIONS as f64;
            (amplitude * (PI * (pair as f64 + 0.5) * sine).cos()).round() as i16
        })
    };
    let fields: Vec<_> = (0..pairs).map(field_of).collect();
    disguised(format!("antenna-{pairs}"), pairs, move |on| {
        let (mut total, mut beam) = ([0_i16; DIRECTIONS], 0.0);
        for (field, _) in fields.iter().zip(on).filter(|&(_, &bit)| bit) {
            total.iter_mut().zip(field).for_each(|(total, field)| *total += field);
            beam += amplitude;
        }
        let sidelobe = total.into_iter().map(i16::abs).fold(0, i16::max);
        if beam > 0.0 { f64::from(sidelobe) / beam } else { 1.0 }
    })
}

/// The squared error of Lorentzian peaks fitted to a noisy spectrum. The centre, width and height
/// of each peak are eight bits of Gray code.
pub fn spectrum_fit(peaks: usize) -> Problem {
    const CHANNELS: usize = 96;
    const PEAK_BITS: usize = 24;
    fn spectrum(bits: &[bool]) -> [f32; CHANNELS] {
        let mut spectrum = [0.0; CHANNELS];
        for peak in bits.as_chunks::<PEAK_BITS>().0 {
            let [centre, width, height] = from_fn(|parameter| {
                let gray = number(&peak[8 * parameter..][..8]);
                (0..8).fold(0, |level, shift| level ^ gray >> shift) as f32 / 255.0
            });
            let sharpness = 1.0 / (1.0 + 11.0 * width);
            for (channel, signal) in (0..).zip(&mut spectrum) {
                let offset = (channel as f32 - centre * CHANNELS as f32) * sharpness;
                *signal += 100.0 * height / (1.0 + offset * offset);
            }
        }
        spectrum
    }
    let (mut draws, size) = (Draws::new(57), peaks * PEAK_BITS);
    let truth: Vec<bool> = draws.integers(size, 0..=1).iter().map(|&bit| bit == 1).collect();
    let (clean, noise) = (spectrum(&truth), draws.integers(CHANNELS, -100..=100));
    let measured: [f64; CHANNELS] =
        from_fn(|at| f64::from(clean[at]) + f64::from(noise[at]) / 100.0);
    disguised(format!("spectrum-{size}"), size, move |bits| {
        let errors = spectrum(bits).into_iter().zip(&measured).map(|(fit, y)| f64::from(fit) - y);
        errors.map(|error| error * error).sum::<f64>()
    })
}

/// The pairs of people still linked by a chain of contacts, plus a price for each one vaccinated.
/// There are at most 128 people.
pub fn critical_nodes(people: usize) -> Problem {
    const PRICE: u32 = 25;
    let mut contacts = vec![0_u128; people];
    for (a, b) in Draws::new(58).edges(5 * people / 2, people) {
        contacts[a] |= 1 << b;
        contacts[b] |= 1 << a;
    }
    disguised(format!("criticalnodes-{people}"), people, move |vaccinated| {
        let mut unseen = vaccinated.iter().rfold(0, |all, &bit| all << 1 | u128::from(!bit));
        let mut cost = PRICE * (people as u32 - unseen.count_ones());
        while unseen != 0 {
            let (mut frontier, mut linked) = (1_u128 << unseen.trailing_zeros(), 0);
            while frontier != 0 {
                let person = frontier.trailing_zeros() as usize;
                unseen &= !(1 << person);
                frontier = (frontier | contacts[person]) & unseen;
                cost += linked;
                linked += 1;
            }
        }
        f64::from(cost)
    })
}

/// The setup and storage costs of a product and its tree of parts. A bit allows a batch, which
/// lasts until the next; the first week always allows one, and an empty batch is free.
pub fn lot_sizing<const PARTS: usize, const WEEKS: usize>() -> Problem {
    let mut draws = Draws::new(59);
    let (orders, setups) = (draws.integers(WEEKS, 10..=150), draws.integers(PARTS, 300..=2500));
    let mut storage = draws.integers(PARTS, 1..=2);
    let assembly_of = |part: usize| (part - 1) / 2;
    for part in (1..PARTS).rev() {
        storage[assembly_of(part)] += storage[part];
    }
    disguised(format!("lotsizing-{PARTS}x{WEEKS}"), PARTS * WEEKS, move |allowed| {
        let (mut batches, mut cost) = ([[0; WEEKS]; PARTS], 0);
        for (part, allowed) in allowed.as_chunks::<WEEKS>().0.iter().enumerate() {
            let demand =
                if part == 0 { from_fn(|w| orders[w]) } else { batches[assembly_of(part)] };
            let mut stock = 0;
            for week in (0..WEEKS).rev() {
                let needed = stock + demand[week];
                let batch = needed * i32::from(allowed[week] | (week == 0));
                cost += storage[part] * stock + setups[part] * i32::from(batch > 0);
                (batches[part][week], stock) = (batch, needed - batch);
            }
        }
        f64::from(cost)
    })
}

/// The squared error of a square image's sums along rows, columns and both diagonals, against those
/// of a hidden image. The side is at most 32.
pub fn tomography(side: usize) -> Problem {
    let project = move |image: &[bool]| {
        let mut sums = [[0_i8; 64]; 4];
        let [rows, columns, rising, falling] = &mut sums;
        for (y, row) in image.chunks(side).enumerate() {
            rows[y] = row.iter().map(|&pixel| i8::from(pixel)).sum();
            for rays in [&mut columns[..], &mut rising[y..], &mut falling[side - y..]] {
                rays.iter_mut().zip(row).for_each(|(sum, &pixel)| *sum += i8::from(pixel));
            }
        }
        sums
    };
    let shades = Draws::new(60).integers(side * side, 0..=99);
    let measured = project(&shades.iter().map(|&shade| shade < 40).collect::<Vec<_>>());
    let error = move |image: &[bool]| {
        let sums = project(image);
        let pairs = sums.as_flattened().iter().zip(measured.as_flattened());
        f64::from(pairs.map(|(a, b)| i32::from(a - b).pow(2)).sum::<i32>())
    };
    disguised(format!("tomography-{side}x{side}"), side * side, error).optimum(0.0)
}

/// Four weeks of working days for nurses, with fines for missing staff, days off contract, six days
/// running, lone days on or off, split weekends and refused leave.
pub fn shift_roster(nurses: usize) -> Problem {
    const DAYS: usize = 28;
    const INNER_DAYS: u32 = (1 << (DAYS - 1)) - 2;
    const SUNDAYS: u32 = 1 | 1 << 7 | 1 << 14 | 1 << 21;
    let mut draws = Draws::new(61);
    let needed = draws.integers(DAYS, nurses as i32 / 2..=3 * nurses as i32 / 4);
    let contracts = draws.integers(nurses, 14..=20);
    let days_asked = |_| draws.distinct(4, DAYS).iter().map(|day| 1 << day).sum();
    let leave: Vec<u32> = (0..nurses).map(days_asked).collect();
    disguised(format!("roster-{nurses}x{DAYS}"), nurses * DAYS, move |working| {
        let (mut present, mut fines) = ([0_u8; DAYS], 0);
        for (nurse, days) in working.as_chunks::<DAYS>().0.iter().enumerate() {
            present.iter_mut().zip(days).for_each(|(count, &on)| *count += u8::from(on));
            let on = number(days);
            let sixth_days = (1..6).fold(on, |run, shift| run & on >> shift);
            let changes = on ^ on >> 1;
            fines += 8 * on.count_ones().abs_diff(contracts[nurse] as u32)
                + 10 * sixth_days.count_ones()
                + 3 * (changes & changes << 1 & INNER_DAYS).count_ones()
                + 4 * (changes & SUNDAYS).count_ones()
                + 2 * (on & leave[nurse]).count_ones();
        }
        let missing =
            needed.iter().zip(present).map(|(need, have)| (need - i32::from(have)).max(0));
        f64::from(fines) + f64::from(20 * missing.sum::<i32>())
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::plain_value;
    use super::*;

    #[test]
    fn a_full_antenna_has_the_textbook_sidelobe() {
        // The sampled directions just miss the top of the lobe.
        assert!((plain_value(&antenna_thinning(50), &[true; 50]) - 0.217).abs() < 0.01);
        assert_eq!(plain_value(&antenna_thinning(50), &[false; 50]), 1.0);
    }

    #[test]
    fn the_true_peaks_leave_only_noise() {
        let truth: Vec<_> = Draws::new(57).integers(96, 0..=1).iter().map(|&b| b == 1).collect();
        assert!(plain_value(&spectrum_fit(4), &truth) < 96.0);
    }

    #[test]
    fn five_friends_make_ten_pairs() {
        assert_eq!(plain_value(&critical_nodes(5), &[false; 5]), 10.0);
        assert_eq!(plain_value(&critical_nodes(5), &[true, false, true, false, false]), 53.0);
    }

    #[test]
    fn weekly_batches_pay_only_setups() {
        let mut draws = Draws::new(59);
        let (_orders, setups) = (draws.integers(4, 10..=150), draws.integers(3, 300..=2500));
        let weekly = f64::from(setups.iter().sum::<i32>());
        assert_eq!(plain_value(&lot_sizing::<3, 4>(), &[true; 12]), 4.0 * weekly);
    }

    #[test]
    fn a_wrong_pixel_spoils_four_sums() {
        let shades = Draws::new(60).integers(36, 0..=99);
        let mut image: Vec<_> = shades.iter().map(|&shade| shade < 40).collect();
        assert_eq!(plain_value(&tomography(6), &image), 0.0);
        image[8] ^= true;
        assert_eq!(plain_value(&tomography(6), &image), 4.0);
    }

    #[test]
    fn a_nurse_who_never_rests_breaks_contract_runs_and_leave() {
        let mut draws = Draws::new(61);
        let (_needed, contract) = (draws.integers(28, 0..=0), draws.integers(1, 14..=20)[0]);
        let fines = 8 * (28 - contract) + 10 * 23 + 2 * 4;
        assert_eq!(plain_value(&shift_roster(1), &[true; 28]), f64::from(fines));
    }
}
