//! Whether a bot has become slower than the baseline.

use serde::Serialize;

use super::{BotSummary, Warning};
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::results::TimePerMove;
use crate::results::manifest::Host;

/// A shorter measurement than this is easily changed by a tenth, by whatever else the machine is doing.
const RELIABLE_SECONDS: f64 = 1.0;

/// Each bot's mean time per move against the baseline's. [`Options::max_slowdown`](super::Options::max_slowdown)
/// asks for it.
///
/// ```
/// use tetris_sim::compare::{Comparison, Options};
/// use tetris_sim::{Registry, Rules, Run};
///
/// let (rules, bots) = (Rules::default(), Registry::builtin());
/// let run = Run::new(&rules).player(bots.find("dt10")?).player(bots.find("dt20")?).games(2).max_pieces(Some(50));
/// let comparison = Comparison::from_run(&run, Options::new().max_slowdown(0.1))?;
/// for bot in &comparison.speed_check().expect("it was asked for").slower {
///     println!("{bot} is over 10% slower than dt10");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpeedCheck {
    /// The share by which a bot's time may exceed the baseline's: 0.1 for 10%.
    pub max_slowdown: f64,
    /// Each bot's time over the baseline's, in the order of [`Comparison::bots`](super::Comparison::bots).
    pub time_ratios: Vec<f64>,
    /// The names of the bots that exceed the limit. The check passes if there are none.
    pub slower: Vec<String>,
}

/// A bot's time per move, and where it was measured.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    pub(super) time: TimePerMove,
    /// Empty if all the bots played in one run, in this process.
    pub(super) machines: Vec<Host>,
}

impl Timing {
    /// The timing of several files of one bot. A file that is given twice counts once.
    pub(super) fn join<'a>(parts: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut parts: Vec<_> = parts.collect();
        parts.sort_by(|a, b| a.time.mean_seconds.total_cmp(&b.time.mean_seconds));
        parts.dedup();
        let time = parts.iter().map(|part| part.time).reduce(TimePerMove::join)?;
        let mut machines: Vec<_> = parts.iter().flat_map(|part| part.machines.clone()).collect();
        machines.sort_by(|a, b| a.name.cmp(&b.name));
        machines.dedup_by(|a, b| a.is_same_machine(b));
        Some(Self { time, machines })
    }
}

/// Whether two bots are known to have been timed on different machines.
pub(crate) fn on_different_machines(a: &BotSummary, b: &BotSummary) -> bool {
    let has_other = |a: &BotSummary, b: &BotSummary| {
        let is_shared = |machine: &Host| b.machines.iter().any(|other| machine.is_same_machine(other));
        !b.machines.is_empty() && !a.machines.iter().all(is_shared)
    };
    has_other(a, b) || has_other(b, a)
}

impl SpeedCheck {
    /// Fails if there is nothing to check, since a gate must not pass for lack of data.
    pub(super) fn new(
        bots: &[BotSummary],
        max_slowdown: f64,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, InputError> {
        if bots.len() < 2 {
            return Err(InputError::new(format!(
                "cannot compare speed: {} is the only bot. Play the baseline's seeds again, or use another label",
                quoted(&bots[0].name)
            )));
        }
        let times = bots.iter().map(known_time).collect::<Result<Vec<_>, _>>()?;
        let time_ratios: Vec<_> =
            times.iter().map(|time| time.mean_seconds / times[0].mean_seconds).collect();
        let names_where = |applies: &dyn Fn(usize) -> bool| -> Vec<_> {
            (0..bots.len()).filter(|&bot| applies(bot)).map(|bot| bots[bot].name.clone()).collect()
        };
        warnings.extend(bots[1..].iter().filter_map(|bot| unequal_conditions(&bots[0], bot)));
        let brief = names_where(&|bot| times[bot].total_seconds() < RELIABLE_SECONDS);
        if !brief.is_empty() {
            warnings.push(Warning::BriefTiming(brief));
        }
        let slower = names_where(&|bot| time_ratios[bot] > 1.0 + max_slowdown);
        Ok(Self { max_slowdown, time_ratios, slower })
    }
}

fn known_time(bot: &BotSummary) -> Result<TimePerMove, InputError> {
    // No move takes less than a picosecond, and this keeps every ratio finite.
    bot.time_per_move.filter(|time| time.mean_seconds > 1e-12).ok_or_else(|| {
        InputError::new(format!(
            "cannot compare speed: {} has no time per move. It is in the manifest that a run writes beside \
             its CSV, so keep the two files together, or play the games again",
            quoted(&bot.name)
        ))
    })
}

fn unequal_conditions(baseline: &BotSummary, bot: &BotSummary) -> Option<Warning> {
    let both = [baseline, bot];
    let bots = both.map(|bot| bot.name.clone());
    if on_different_machines(baseline, bot) {
        return Some(Warning::DifferentMachines { bots, machines: both.map(describe_machines) });
    }
    let [first, second] = both.map(|bot| bot.time_per_move.is_some_and(|time| time.is_batched()));
    let difference = match baseline.machines.first().zip(bot.machines.first()) {
        Some((a, b)) if a.backend != b.backend => {
            printable(&format!("the back ends were {} and {}", a.backend, b.backend))
        }
        Some((a, b)) if a.threads != b.threads => format!("they had {} and {} threads", a.threads, b.threads),
        _ if first != second => "only one of them played in batches".to_owned(),
        _ => return None,
    };
    Some(Warning::DifferentTiming { bots, difference })
}

/// As in `build-7, AMD EPYC 7763`.
fn describe_machines(bot: &BotSummary) -> String {
    match &bot.machines[..] {
        [Host { name, cpu: Some(cpu), .. }] => printable(&format!("{name}, {cpu}")),
        [Host { name, os, arch, .. }] => printable(&format!("{name}, {os} on {arch}")),
        _ => "several machines".to_owned(),
    }
}
