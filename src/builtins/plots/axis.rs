//! An axis, with ticks at round numbers.

pub(super) struct Axis {
    low: f64,
    high: f64,
    step: f64,
    /// Whether its values are the logarithms of what it shows.
    pub is_log: bool,
    pub unit: String,
}

/// A range that is not empty, nor so narrow that doubles cannot divide it.
pub(super) fn widened((low, high): (f64, f64)) -> (f64, f64) {
    let size = low.abs().max(high.abs());
    let room = if size < 1e-290 { 1.0 } else { size / 10.0 };
    if high - low > (size * 1e-12).max(1e-290) { (low, high) } else { (low - room, high + room) }
}

/// 1, 2 or 5 times a power of ten, which cuts a range into at most so many parts.
pub(super) fn round_step((low, high): (f64, f64), parts: f64) -> f64 {
    let least = (high - low) / parts;
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|&it| it >= least * 0.999)
        .unwrap_or(10.0 * power)
}

impl Axis {
    pub fn exactly(low: f64, high: f64) -> Self {
        let (low, high) = widened((low, high));
        Self { low, high, step: round_step((low, high), 8.0), is_log: false, unit: String::new() }
    }

    /// One that starts and ends at a tick.
    pub fn around(range: (f64, f64)) -> Self {
        let (low, high) = widened(range);
        let step = round_step((low, high), 6.0);
        Self {
            low: (low / step + 1e-6).floor() * step,
            high: (high / step - 1e-6).ceil() * step,
            step,
            is_log: false,
            unit: String::new(),
        }
    }

    /// For logarithms, from one power of ten to another.
    pub fn decades((low, high): (f64, f64)) -> Self {
        let (low, high) = ((low + 1e-9).floor(), (high - 1e-9).ceil());
        let step = round_step((low, high.max(low + 1.0)), 8.0).max(1.0);
        let (low, high) = ((low / step).floor() * step, (high.max(low + 1.0) / step).ceil() * step);
        Self { low, high, step, is_log: true, unit: String::new() }
    }

    /// How far along a value lies: from 0 to 1, if it is on the axis.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(-100.0, 100.0)
    }

    /// Each tick's share and label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let last_place = (self.step.log10() + 1e-9).floor();
        let label = |value: f64| match value.abs().log10() {
            _ if self.is_log && value.abs() <= 4.0 => {
                format!("{:.*}", (-value).max(0.0) as usize, 10_f64.powf(value))
            }
            _ if self.is_log => format!("1e{value}"),
            _ if value == 0.0 => "0".to_owned(),
            size if size >= 7.0 || last_place < -6.0 => {
                format!("{value:.*e}", ((size + 1e-9).floor() - last_place).max(0.0) as usize)
            }
            _ => format!("{value:.*}", (-last_place).max(0.0) as usize),
        };
        let [first, last] =
            [(self.low / self.step - 1e-6).ceil(), (self.high / self.step + 1e-6).floor()]
                .map(|it| it as i64);
        (first..=last)
            .map(|index| index as f64 * self.step)
            .map(|value| (self.share(value), label(value)))
            .collect()
    }
}
