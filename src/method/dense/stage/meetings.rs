//! Taking a [shortcut](crate::method::dense::schedule::shortcut): which block of a far half meets which
//! of the near state, and the readouts that they give.
//!
//! A cell with degree d in one half has 2 − d in the other. The terms for a pattern and for its mirror
//! image are equal, so one of them is computed and doubled. Where a state meets its own image, so are
//! the terms for a pattern and for its partner.

use super::completions::Completions;
use super::couples::{Couple, Survey, complete, limb_step, prefetch_block};
use super::far_half::{Claim, FarHalf, map_tasks};
use super::sweep::{Sweep, state_changed};
use crate::arith::modular::Modular;
use crate::arith::weight::{WeightKind, Word};
use crate::method::dense::cost::shortcut::{COUPLE_BYTES, OWN_COUPLE_BYTES};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::products::{ProductSum, limb_bits};
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::schedule::shortcut::{Meeting, Shortcut};
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::ends::EndOrder;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Block, Pool};
use crate::method::dense::store::jobs::Bucket;
use crate::{Error, Result};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// A readout's place, and its count in the sweep's weight.
type Readout = (usize, BigUint);

pub(crate) struct Meetings<'a> {
    shortcut: &'a Shortcut,
    /// Those that have begun and are not over.
    begun: Vec<(&'a Meeting, Completions)>,
}

impl<'a> Meetings<'a> {
    /// None if the sweep cannot take the shortcut: it has resumed beyond a far half, or with limbs that
    /// the stages of one could overflow. A sweep that has not begun gets narrower limbs instead.
    pub fn new(shortcut: &'a Shortcut, sweep: &mut Sweep) -> Result<Option<Self>> {
        // A far half that is kept is made as its last stage ends, and the other once the sweep has.
        let is_missed = |meeting: &Meeting| {
            let stage = shortcut.strip.last_stage(meeting.far);
            sweep.position.boundary > stage + usize::from(meeting.is_own_image)
        };
        if shortcut.meetings.iter().any(is_missed) {
            return Ok(None);
        }
        let setup = sweep.setup;
        for meeting in &shortcut.meetings {
            let WeightKind::Limbs { bits } = sweep.weight_kind else { break };
            let inner = setup.for_far_half(shortcut.inner_stages(&setup.schedule, meeting));
            match inner.limbs(sweep.context) {
                Ok(WeightKind::Limbs { bits: most }) if bits <= most => {}
                Ok(narrower) if sweep.position.boundary == 0 => sweep.weight_kind = narrower,
                Ok(_) | Err(Error::Limit(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        Ok(Some(Self { shortcut, begun: Vec::new() }))
    }

    /// The readouts that the sweep's state gives with the far halves that are kept, if it ends a column.
    pub fn readouts(&mut self, sweep: &mut Sweep) -> Result<Vec<Readout>> {
        let shortcut = self.shortcut;
        let schedule = &sweep.setup.schedule;
        let columns = sweep.columns();
        if !schedule.ends_column(sweep.position.boundary - 1) {
            return Ok(Vec::new());
        }
        if columns == shortcut.columns {
            // No later stage checks the last state, but a product with the store does.
            sweep.end_replay()?;
        }
        let mut readouts = Vec::new();
        let mut meet = |meeting: &Meeting, completions: &mut Completions, sweep: &Sweep| {
            if meeting.nears.binary_search(&columns).is_ok() {
                let count = reduced(completions.times(sweep)?, sweep.weight_kind);
                readouts.push((shortcut.readout(schedule, columns, meeting.far), count));
            }
            Ok::<_, Error>(())
        };
        for (meeting, completions) in &mut self.begun {
            meet(meeting, completions, sweep)?;
        }
        self.begun.retain(|(meeting, _)| meeting.last_near() > columns);
        for meeting in shortcut.meetings.iter().filter(|it| it.far == columns && !it.is_own_image) {
            let mut completions = completions(shortcut, meeting, sweep)?;
            meet(meeting, &mut completions, sweep)?;
            if meeting.last_near() > columns {
                self.begun.push((meeting, completions));
            }
        }
        Ok(readouts)
    }

    /// The readout in which the last state meets its own image, if there is one. It uses the state up.
    pub fn last_readout(self, sweep: &mut Sweep) -> Result<Option<Readout>> {
        let shortcut = self.shortcut;
        let Some(meeting) = shortcut.meetings.iter().find(|meeting| meeting.is_own_image) else {
            return Ok(None);
        };
        let setup = sweep.setup;
        let inner = shortcut.inner_stages(&setup.schedule, meeting);
        let doublings = 2 * inner.shared_edges;
        sweep.end_replay()?;
        let half = FarHalf::taking(sweep, &setup.for_far_half(inner))?;
        let sum = with_own_image(&half, &Partners::new(setup, shortcut, meeting), sweep)?;
        let count = halved(sum, doublings, sweep.weight_kind)?;
        Ok(Some((shortcut.readout(&setup.schedule, meeting.far, meeting.far), count)))
    }
}

fn reduced(count: BigUint, weight_kind: WeightKind) -> BigUint {
    if let WeightKind::Modulo(modulus) = weight_kind { count % modulus } else { count }
}

/// The count of which a `sum` is 2^`doublings` times as much. With any, a modulus must be odd.
fn halved(sum: BigUint, doublings: usize, weight_kind: WeightKind) -> Result<BigUint> {
    if let WeightKind::Modulo(modulus) = weight_kind {
        let half = Modular::new(modulus).power(modulus.div_ceil(2) as u64, doublings as i64);
        return Ok(sum * half % modulus);
    }
    if sum.trailing_zeros().is_some_and(|zeros| zeros < doublings as u64) {
        let why = "the two halves of the strip make a fraction of a tour, so a bit has flipped";
        return Err(Error::CheckFailed(format!("{why}; test the machine and count again")));
    }
    Ok(sum >> doublings)
}

/// How the patterns of a far half meet those of a near state.
struct Partners<'a> {
    /// The stage that makes the near state, and the slots that tell its next jobs apart.
    near: &'a StageShape,
    passive: Pattern,
    /// The far slot that each near slot meets, and that its mirror image meets.
    slots_met: [Vec<u8>; 2],
}

impl<'a> Partners<'a> {
    fn new(setup: &'a SweepSetup, shortcut: &Shortcut, meeting: &Meeting) -> Self {
        let schedule = &setup.schedule;
        let stage = shortcut.strip.last_stage(meeting.last_near());
        let near = schedule.shape(stage);
        let met = shortcut.strip.slots_met(schedule, meeting.last_near(), meeting.far);
        let mirrored = match near.images_after() {
            Some(images) => images.iter().map(|&slot| met[usize::from(slot)]).collect(),
            None => met.clone(),
        };
        Self { near, passive: schedule.passive(stage + 1), slots_met: [met, mirrored] }
    }

    /// The near pattern that a far one completes, and its mirror image.
    fn of(&self, far: Pattern) -> [Pattern; 2] {
        let full = Pattern(2 * Pattern::mask(0..self.slots_met[0].len()).all_ends().0);
        let near = Pattern(full.0 - far.pick(&self.slots_met[0]).0);
        [near, self.near.image(near)]
    }
}

/// The completions by the sweep's present state.
fn completions(shortcut: &Shortcut, meeting: &Meeting, sweep: &mut Sweep) -> Result<Completions> {
    let setup = sweep.setup;
    let inner = setup.for_far_half(shortcut.inner_stages(&setup.schedule, meeting));
    let FarHalf { pool, blocks, checksum } = FarHalf::copying(sweep, &inner)?;
    let partners = Partners::new(setup, shortcut, meeting);
    let _lists = Claim::new(&pool.budget, blocks.blocks() * COUPLE_BYTES)?;
    let couples_in = |bucket: Bucket| {
        let mut found = BucketCouples::default();
        for (key, far) in bucket.into_entries() {
            found.pass_over(key.0);
            // Without ends, the half would be a cycle by itself.
            if key.ends() == 0 {
                found.pass_over(pool.sum(&far));
                continue;
            }
            // The near state holds the one whose job is the lesser, or else both.
            let nears = partners.of(key);
            let side = usize::from(nears[1] & partners.passive < nears[0] & partners.passive);
            let order = EndOrder::new(key, &partners.slots_met[side]);
            let doublings = u8::from(nears[0] != nears[1]);
            found.couples.push(Couple { far, near: nears[side], order, doublings });
        }
        found
    };
    let found =
        BucketCouples::merged(map_tasks(sweep, blocks.blocks(), blocks.buckets, couples_in)?);
    let checksum = checksum.wrapping_sub(found.passed_over);
    Completions::new(sweep, pool, found.couples, checksum, partners.passive)
}

/// Some couples, and the sum of the keys and words that their pairing will not read.
struct BucketCouples<Far, Near> {
    couples: Vec<Couple<Far, Near>>,
    passed_over: u64,
}

impl<Far, Near> Default for BucketCouples<Far, Near> {
    fn default() -> Self {
        Self { couples: Vec::new(), passed_over: 0 }
    }
}

impl<Far, Near> BucketCouples<Far, Near> {
    fn pass_over(&mut self, sum: u64) {
        self.passed_over = self.passed_over.wrapping_add(sum);
    }

    fn merged(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        all.couples.reserve_exact(parts.iter().map(|part| part.couples.len()).sum());
        for part in parts {
            all.pass_over(part.passed_over);
            all.couples.extend(part.couples);
        }
        all
    }
}

/// The pairing of a half with its own image.
fn with_own_image(half: &FarHalf, partners: &Partners, sweep: &mut Sweep) -> Result<BigUint> {
    let FarHalf { pool, blocks, checksum } = half;
    let _lists = Claim::new(&pool.budget, blocks.blocks() * OWN_COUPLE_BYTES)?;
    let mut held = HashMap::with_capacity(blocks.blocks());
    held.extend(blocks.entries().map(|(key, block)| (*key, block)));
    let couples_in = |index: usize| {
        let mut found = BucketCouples::default();
        for (key, far) in blocks.buckets[index].entries() {
            found.pass_over(key.0);
            let nears = partners.of(*key);
            let near = (0..2).find_map(|side| Some((side, *held.get(&nears[side])?)));
            let Some((side, near)) = near.filter(|_| key.ends() > 0) else {
                found.pass_over(pool.sum(far));
                continue;
            };
            // Of two blocks that are each other's partners, the one with the lesser key is the far one.
            if *key <= nears[side] {
                let order = EndOrder::new(*key, &partners.slots_met[side]);
                let doublings = u8::from(nears[0] != nears[1]) + u8::from(*key != nears[side]);
                found.couples.push(Couple { far, near, order, doublings });
            }
        }
        found
    };
    let parts = map_tasks(sweep, blocks.blocks(), 0..blocks.buckets.len(), couples_in)?;
    drop(held);
    let mut found = BucketCouples::merged(parts);

    let arch = sweep.setup.tuning.arch;
    let step = limb_step(sweep.weight_kind);
    let multiply =
        |out: &mut (ProductSum, u64), couple: &mut Couple<&Block, &Block>, limbs: &[u64]| {
            let mut read = 0;
            vectorised(
                arch,
                #[inline(always)]
                |_| match pool.word_bytes() {
                    4 => read = add_products::<u32>(&mut out.0, limbs, pool, couple.near, step),
                    _ => read = add_products::<u64>(&mut out.0, limbs, pool, couple.near, step),
                },
            );
            // A block that is its own partner was read as the far one already.
            if !std::ptr::eq(couple.far, couple.near) {
                out.1 = out.1.wrapping_add(read);
            }
        };
    let glance = |near: &&Block| prefetch_block(pool, near);
    let (results, far_read) = complete(sweep, pool, &mut found.couples, &glance, &multiply)?;
    let near_read = results.iter().fold(0, |sum, (_, read)| read.wrapping_add(sum));
    if found.passed_over.wrapping_add(far_read).wrapping_add(near_read) != *checksum {
        return Err(state_changed(sweep.columns()));
    }
    Ok(results.iter().map(|(sum, _)| sum.value()).sum())
}

/// Adds the scalar product of a block and the `limbs` of its completions. Returns the sum of its words.
#[inline(always)]
fn add_products<W: Word>(
    sum: &mut ProductSum,
    limbs: &[u64],
    pool: &Pool,
    block: &Block,
    step: usize,
) -> u64 {
    let survey = Survey::of::<W>(pool, block, step);
    let bits = limb_bits(block.pairs());
    for (limb, row) in limbs.chunks_exact(size(block.pairs())).enumerate() {
        for plane in 0..survey.planes {
            sum.add(row, pool.read::<W>(block, plane), limb * bits + plane * step);
        }
    }
    survey.sum
}
