//! Guiding a walk across the plateaus of a soft `largest`.
//!
//! Most moves leave the largest input as it is, so its cost cannot tell the good ones from the bad. A weighted
//! annealing therefore walks on the smooth maximum, `width * ln(sum(exp(input / width)))`. That exceeds the
//! largest by `width * ln(size)`, where the *size* of the crowd is about how many inputs are near the largest.
//! The width falls with the temperature, so the two agree in the end.

use crate::objective::Slope;

/// The width, in temperatures for each input. The inputs of an annealing differ by about one such unit.
const WIDTH: f64 = 4.0;

/// An input that is this many widths below the largest counts for nothing.
const FAR: f64 = 30.0;

/// What each change of the largest leaves of the earlier ones, in the estimate of the slope.
const SLOPE_MEMORY: f64 = 0.99;

/// The largest input, and what the search loses by it.
#[derive(Clone, Copy)]
pub struct Peak {
    pub height: f64,
    pub loss: f64,
}

/// How a crowd guides the walk.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// There is no temperature yet.
    Probing,
    /// A lower peak does not pay, or is not known to.
    Idle,
    Smoothing {
        width: f64,
    },
}

pub struct Crowd {
    peak: Peak,
    inputs: f64,
    size: f64,
    mode: Mode,
    /// What the search loses if the logarithm of the size rises by 1.
    price: f64,
    /// What a rise of the peak loses. It is learnt, as a `then` may scale the peak's cost or change its sign.
    pub slope: Slope,
    /// The old and the new value of each input that the trial changes. An absent one is at minus infinity.
    moved: Vec<[f64; 2]>,
    /// The inputs that trials have changed since the crowd was last counted.
    moved_since_count: usize,
    /// The peak and the size before the first trial that is staged.
    unstaged: Option<(Peak, f64)>,
}

impl Crowd {
    pub fn new(peak: Peak, inputs: usize, slope: Slope) -> Self {
        Self {
            peak,
            inputs: inputs.max(1) as f64,
            size: 1.0,
            mode: Mode::Probing,
            price: 0.0,
            slope,
            moved: Vec::new(),
            moved_since_count: 0,
            unstaged: None,
        }
    }

    /// Fits the width to a `temperature`, and counts the crowd among these `inputs`. A count reads every
    /// input, so it waits until trials have changed as many.
    pub fn tune(&mut self, temperature: f64, inputs: impl ExactSizeIterator<Item = f64>) {
        if self.mode != Mode::Probing && self.moved_since_count < inputs.len() {
            return;
        }
        self.moved_since_count = 0;
        self.price = WIDTH * self.inputs * temperature;
        let width = self.price * self.slope.rise / self.slope.loss;
        if !(width.is_finite() && width > 0.0) {
            self.mode = Mode::Idle;
            return;
        }
        self.mode = Mode::Smoothing { width };
        let size: f64 = inputs.map(|input| presence(self.peak.height - input, width)).sum();
        self.size = size.max(1.0);
    }

    pub fn is_moved(&self) -> bool {
        !self.moved.is_empty()
    }

    /// Notes that the trial changes an input.
    pub fn note(&mut self, old: f64, new: f64) {
        self.moved.push([old, new]);
        self.moved_since_count += 1;
    }

    /// The size of the crowd after the trial, whose largest input has this `height`.
    fn size_after(&self, height: f64, width: f64) -> f64 {
        // Depths are measured from the higher of the two peaks, so that no power overflows.
        let top = height.max(self.peak.height);
        let mut size = self.size * presence(top - self.peak.height, width);
        for &[old, new] in &self.moved {
            size += presence(top - new, width) - presence(top - old, width);
        }
        if height < top {
            size *= libm::exp(((top - height) / width).min(FAR));
        }
        size.clamp(1.0, self.inputs)
    }

    /// Ends a trial that leads to this `peak`, and says what a walk should add to its loss.
    pub fn undo(&mut self, peak: Peak) -> f64 {
        let (rise, loss) = (peak.height - self.peak.height, peak.loss - self.peak.loss);
        if rise != 0.0 {
            self.slope = Slope {
                loss: SLOPE_MEMORY * self.slope.loss + loss * rise.signum(),
                rise: SLOPE_MEMORY * self.slope.rise + rise.abs(),
            };
        }
        let guidance = match self.mode {
            // A probe finds the temperature, and so must see that each input has only its share of a crowd.
            Mode::Probing => loss / self.inputs - loss,
            Mode::Idle => 0.0,
            Mode::Smoothing { width } => {
                self.price * libm::log(self.size_after(peak.height, width) / self.size)
            }
        };
        self.moved.clear();
        guidance
    }

    /// Follows a trial that leads to this `peak`.
    pub fn keep(&mut self, peak: Peak) {
        if let Mode::Smoothing { width } = self.mode {
            self.size = self.size_after(peak.height, width);
        }
        self.peak = peak;
        self.moved.clear();
    }

    /// Follows a trial until [`unstage`](Self::unstage).
    pub fn stage(&mut self, peak: Peak) {
        self.unstaged.get_or_insert((self.peak, self.size));
        self.keep(peak);
    }

    pub fn unstage(&mut self) {
        if let Some(before) = self.unstaged.take() {
            (self.peak, self.size) = before;
        }
    }
}

/// How much an input adds to a crowd if it is at this `depth` below the peak.
fn presence(depth: f64, width: f64) -> f64 {
    if depth <= 0.0 {
        1.0
    } else if depth < FAR * width {
        libm::exp(-depth / width)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_loss_with_its_guidance_is_the_change_in_the_smooth_maximum() {
        let (rng, slope, temperature) = (&mut Rng::new(1), 3.0, 0.2);
        let width = WIDTH * 12.0 * temperature / slope;
        let smooth = |inputs: &[f64]| {
            slope * width * inputs.iter().map(|input| (input / width).exp()).sum::<f64>().ln()
        };
        let peak = |inputs: &[f64]| {
            let height = inputs.iter().copied().fold(f64::MIN, f64::max);
            Peak { height, loss: slope * height }
        };
        let mut inputs = Vec::from_iter((0..12).map(|_| 20.0 * rng.unit()));
        let mut crowd = Crowd::new(peak(&inputs), 12, Slope { loss: slope, rise: 1.0 });
        crowd.tune(temperature, inputs.iter().copied());
        for step in 0..1_000 {
            let mut after = inputs.clone();
            for _ in 0..3 {
                let (at, new) = (rng.below(12), 20.0 * rng.unit());
                crowd.note(std::mem::replace(&mut after[at], new), new);
            }
            if step % 3 == 0 {
                crowd.keep(peak(&after));
                inputs = after;
                continue;
            }
            let loss = peak(&after).loss - peak(&inputs).loss + crowd.undo(peak(&after));
            assert!((loss - (smooth(&after) - smooth(&inputs))).abs() < 1e-6, "step {step}");
        }
    }
}
