//! The published least and greatest values of statistics, and their counts.

use super::row::{Comparison, Row};
use crate::base::units::duration;
use crate::sequence::published::{Published, StoredOptimum};
use crate::sequence::recount::{Outcome, excuse};
use crate::tour::Tours;
use crate::{BigUint, Error, Options, Result, distribution};

/// The name of their check.
pub(super) const NAME: &str = "extremes";

pub(super) fn compare(published: &Published, options: &Options, limit: f64) -> Result<Row> {
    let mut values = Vec::new();
    for stored in &published.optima {
        let [value, count] = match prove(stored, options, limit) {
            Ok(found) => found.map(|number| Outcome::Counted(options.reduce(number))),
            Err(why) => {
                let missed = Outcome::Missed(excuse(why)?);
                [missed.clone(), missed]
            }
        };
        values.push(Comparison::new(stored.label.clone(), &stored.value, value, options));
        if let Some(expected) = &stored.count {
            let label = format!("tours with the {}", stored.label);
            values.push(Comparison::new(label, expected, count, options));
        }
    }
    let what = "least and greatest values of statistics, and their counts".into();
    Ok(Row { name: NAME.into(), what, source: published.source_of_optima.clone(), values })
}

/// The value and its count. If no count is stored, one tour is enough, and the count is left at 0.
fn prove(stored: &StoredOptimum, options: &Options, limit: f64) -> Result<[BigUint; 2]> {
    let StoredOptimum { subject, question, statistic, extreme, .. } = stored.clone();
    if stored.seconds > limit {
        return Err(Error::Limit(format!("it would take about {}", duration(stored.seconds))));
    }
    let found = if stored.count.is_some() {
        distribution(subject, &question, &statistic.only(extreme), options)?.counts.pop_first()
    } else {
        let tour = Tours::new(subject, &question)?.best(statistic, extreme)?.find(options)?;
        tour.ok().and_then(|tour| tour.value()).map(|value| (value, BigUint::ZERO))
    };
    let (value, count) = found.ok_or_else(|| Error::Limit("there is no such tour".into()))?;
    let value = value.try_into().map_err(|_| Error::Limit("its value is negative".into()))?;
    Ok([value, count])
}
