//! The lines of garbage that one locked piece earns.

use super::levels::FRAMES_PER_SECOND;
use super::rules::{Decimal, Settings};
use super::scoring::entry;
use super::{Clear, Spin};

/// What the attack of a clear depends on, besides the clear itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Circumstances {
    /// The length of the back-to-back chain that the clear broke, or 0.
    pub(super) broken_chain: u16,
    pub(super) clears_garbage: bool,
    /// The frames since the margin time.
    pub(super) overtime: u32,
}

/// Fills in the attack of `clear`.
pub(super) fn add_attack(settings: &Settings, clear: &mut Clear, circumstances: Circumstances) {
    if !settings.attack || clear.lines == 0 {
        return;
    }
    let factor = 1.0
        + settings.margin_rate.to_f64() * f64::from(circumstances.overtime) / f64::from(FRAMES_PER_SECOND);
    let scaled = |lines: f64| (lines * factor) as u16;

    // The first clear of a chain is not back-to-back.
    let back_to_back_clears = u32::from(circumstances.broken_chain.saturating_sub(1));
    if settings.surge.is_some_and(|least| back_to_back_clears >= least) {
        clear.surge = scaled(back_to_back_clears.into());
    }
    let mut own = scaled(lines_before_scaling(settings, clear));
    if circumstances.clears_garbage && (clear.lines == 4 || clear.spin != Spin::None) {
        own = own.saturating_add(settings.garbage_clear_attack as u16);
    }
    if clear.perfect && settings.perfect_clear_attack > 0 {
        clear.perfect_clear_attack = scaled(settings.perfect_clear_attack.into());
        own = if settings.perfect_clear_adds { own } else { 0 };
    }
    clear.attack = own.saturating_add(clear.surge).saturating_add(clear.perfect_clear_attack);
}

fn lines_before_scaling(settings: &Settings, clear: &Clear) -> f64 {
    let by_lines: &[u32] = match clear.spin {
        Spin::Full => &settings.t_spin_attack,
        Spin::Mini => &settings.mini_t_spin_attack,
        Spin::None => &settings.line_attack,
    };
    let back_to_back = if clear.back_to_back { settings.back_to_back_attack } else { 0 };
    let from_table = entry(&settings.combo_attack, clear.combo.into());
    let lines = f64::from(entry(by_lines, usize::from(clear.lines - 1)) + back_to_back + from_table);
    if settings.combo_multiplier == Decimal::ZERO {
        return lines;
    }
    let combo = f64::from(clear.combo);
    // Without this minimum, a long combo of singles would send nothing.
    let least = if clear.combo >= 2 { libm::log1p(1.25 * combo) } else { 0.0 };
    (lines * (1.0 + settings.combo_multiplier.to_f64() * combo)).max(least)
}

impl Clear {
    /// Its attack as the separate attacks that are sent, in order: three of a surge, its own, and that of a
    /// perfect clear.
    pub(super) fn attacks(&self) -> [u32; 5] {
        // `attack` is a public field, so it may no longer be the sum of its parts.
        let surge = self.surge.min(self.attack);
        let bonus = self.perfect_clear_attack.min(self.attack - surge);
        let third = surge / 3 + surge % 3 / 2;
        [third, third, surge - 2 * third, self.attack - surge - bonus, bonus].map(u32::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;
    use crate::engine::scoring::Chains;

    /// `scripts/attack_vectors.js` wrote the file, with halp1/triangle.
    #[test]
    fn tetrio_sends_the_attacks_that_triangle_sends() {
        let rules = Rules::preset("tetrio").unwrap();
        let (mut chains, mut checked) = (Chains::default(), 0);
        for line in include_str!("../../tests/data/tetrio-attacks.txt").lines() {
            let Some((given, sent)) = line.split_once(':').filter(|_| !line.starts_with('#')) else {
                chains = Chains::default();
                continue;
            };
            let numbers =
                |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<u32>>();
            let [frame, lines, spin, perfect, garbage] = numbers(given)[..] else { panic!("{line}") };
            let spin = [Spin::None, Spin::Mini, Spin::Full][spin as usize];
            let mut clear = Clear { lines: lines as u8, spin, perfect: perfect == 1, ..Clear::default() };
            let circumstances = Circumstances {
                broken_chain: chains.extend(rules.settings(), &mut clear),
                clears_garbage: garbage == 1,
                overtime: frame.saturating_sub(180 * 60),
            };
            add_attack(rules.settings(), &mut clear, circumstances);
            let attacks: Vec<u32> = clear.attacks().into_iter().filter(|&lines| lines > 0).collect();
            assert_eq!(attacks, numbers(sent), "{line}");
            checked += u32::from(lines > 0);
        }
        assert!(checked > 4000);
    }
}
