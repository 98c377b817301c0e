//! Sizes, times and numbers of things for people to read.

/// A size to three figures, in powers of 1000: `2.29 GB`.
pub fn bytes(bytes: u64) -> String {
    let mut size = bytes as f64;
    for unit in ["B", "kB", "MB", "GB", "TB", "PB"] {
        if size < 999.5 {
            let decimals = if unit == "B" || size >= 99.95 {
                0
            } else if size >= 9.995 {
                1
            } else {
                2
            };
            return format!("{size:.decimals$} {unit}");
        }
        size /= 1000.0;
    }
    format!("{size:.1} EB{}", if bytes == u64::MAX { " or more" } else { "" })
}

/// A size to two figures, as suits a forecast: `2.3 GB`.
pub fn rough_bytes(size: u64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|&(unit, _)| size as f64 >= 0.995 * unit) {
        Some((unit, name)) if size as f64 / unit < 995.0 => {
            format!("{} {name}", two_figures(size as f64 / unit))
        }
        _ => bytes(size),
    }
}

/// The least number of two figures that is no smaller.
pub(crate) fn rounded_up(number: u64) -> u64 {
    let unit = 10u64.pow(number.max(10).ilog10() - 1);
    number.div_ceil(unit).saturating_mul(unit)
}

/// A time to two figures, in the largest unit that it fills twice: `3.5 min`.
pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min")];
    let (length, unit) =
        units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "s"));
    format!("{} {unit}", two_figures(seconds / length))
}

/// `0.62`, `12000` or `1.2e7`, with at most three decimals.
fn two_figures(number: f64) -> String {
    let scientific = format!("{number:.1e}");
    let rounded: f64 = scientific.parse().unwrap_or(number);
    let decimals = [10.0, 1.0, 0.1].into_iter().filter(|&power| rounded < power).count();
    if rounded < 1e6 { format!("{rounded:.decimals$}") } else { scientific }
}

/// A number with its noun: `1 vertex`, `2 vertices`.
pub(crate) fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    match (number.to_string(), noun) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (many, "vertex") => format!("{many} vertices"),
        (many, "entry") => format!("{many} entries"),
        (many, _) => format!("{many} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forecast_has_two_figures() {
        let times = [0.0004, 0.617, 9.96, 110.06, 212.0, 12114.9 * 31_557_600.0, 1e20];
        let written =
            ["0.000 s", "0.62 s", "10 s", "110 s", "3.5 min", "12000 years", "3.2e12 years"];
        assert_eq!(times.map(duration), written);
        let sizes = [0, 994_000, 996_000, 2_290_000_000, 485_100_000_000];
        assert_eq!(sizes.map(rough_bytes), ["0 B", "990 kB", "1.0 MB", "2.3 GB", "490 GB"]);
        assert_eq!([0, 99, 101, 2_200, u64::MAX].map(rounded_up), [0, 99, 110, 2_200, u64::MAX]);
    }
}
