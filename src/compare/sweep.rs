//! Finds the one numeric parameter in which the bots differ, if there is one.

use std::collections::{BTreeMap, BTreeSet};

use super::identity::Identity;
use crate::bot::spec::{external_command, pairs, python_target, split};
use crate::input::number::parse_count;
use crate::input::printable::printable;

/// Two points show nothing that their ratio does not.
const MIN_POINTS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sweep {
    /// Safe to print.
    pub parameter: String,
    /// Each bot's index and value, by rising value. A bot of another kind, such as a reference, is left out.
    pub points: Vec<(usize, f64)>,
}

impl Sweep {
    /// Looks at the specs, and then at the names, which may be labels such as `depth=3`.
    pub(super) fn find(bots: &[&Identity]) -> Option<Self> {
        let among = |text: fn(&Identity) -> &str| {
            let specs: Vec<_> = bots.iter().map(|bot| Spec::parse(text(bot), &bot.parameters)).collect();
            let of_kind = |kind: &str| specs.iter().filter(|spec| spec.kind == kind).count();
            let usual = specs.iter().max_by_key(|spec| of_kind(&spec.kind))?;
            Self::among(
                &specs.iter().enumerate().filter(|(_, spec)| spec.kind == usual.kind).collect::<Vec<_>>(),
            )
        };
        among(|bot| &bot.spec).or_else(|| among(|bot| &bot.name))
    }

    fn among(specs: &[(usize, &Spec<'_>)]) -> Option<Self> {
        let keys: BTreeSet<_> = specs.iter().flat_map(|(_, spec)| spec.typed.keys()).collect();
        let mut varied = keys.into_iter().filter(|key| {
            let values: Vec<_> = specs.iter().map(|(_, spec)| spec.get(key)).collect();
            values.iter().any(|&value| !is_same(value, values[0]))
        });
        let (Some(key), None) = (varied.next(), varied.next()) else { return None };
        let mut points: Vec<_> =
            specs.iter().filter_map(|&(bot, spec)| Some((bot, number(spec.get(key)?)?))).collect();
        points.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_distinct = points.windows(2).all(|pair| pair[0].1 < pair[1].1);
        (is_distinct && points.len() >= MIN_POINTS).then(|| Self { parameter: printable(key), points })
    }
}

/// A spec, split into its parameters and everything else.
struct Spec<'a> {
    kind: String,
    typed: BTreeMap<String, &'a str>,
    defaults: &'a BTreeMap<String, String>,
}

impl<'a> Spec<'a> {
    fn parse(spec: &'a str, defaults: &'a BTreeMap<String, String>) -> Self {
        let key = |word: &str| word.trim().trim_start_matches('-').to_lowercase().replace('-', "_");
        let (mut kind, mut typed) = (String::new(), BTreeMap::new());
        if let Some(command) = external_command(spec) {
            // In a command, a number is named by the word before it, as in `--depth 3` or `depth=3`.
            let mut name = String::new();
            for word in command.split([' ', '=']).filter(|word| !word.is_empty()) {
                if number(word).is_some() {
                    typed.insert(name.clone(), word);
                    name += " (next)";
                } else {
                    kind = kind + " " + word;
                    name = key(word);
                }
            }
        } else {
            let unnamed = if spec.contains('=') { ("", spec) } else { (spec, "") };
            let (bot, parameters) = match python_target(spec) {
                Some(_) => split(spec),
                None => spec.rsplit_once(':').unwrap_or(unnamed),
            };
            kind += bot.trim();
            let assigned = pairs(parameters).filter_map(|pair| pair.split_once('='));
            typed.extend(assigned.map(|(name, value)| (key(name), value.trim())));
        }
        Self { kind, typed, defaults }
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.typed.get(key).copied().or_else(|| self.defaults.get(key).map(String::as_str))
    }
}

/// Numbers that are too large to plot count as text.
fn number(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| Some(parse_count(text).ok()? as f64));
    number.filter(|number| number.abs() < 1e30)
}

fn is_same(a: Option<&str>, b: Option<&str>) -> bool {
    a == b || a.and_then(number).is_some_and(|a| Some(a) == b.and_then(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The parameter and its points, for bots whose `nodes` is 500 by default.
    fn sweep(names: &[&str]) -> Option<(String, Vec<(usize, f64)>)> {
        let parameters = BTreeMap::from([("nodes".to_owned(), "500".to_owned())]);
        let identity = |name: &&str| Identity {
            name: (*name).to_owned(),
            parameters: parameters.clone(),
            ..Identity::default()
        };
        let bots: Vec<_> = names.iter().map(identity).collect();
        Sweep::find(&bots.iter().collect::<Vec<_>>()).map(|sweep| (sweep.parameter, sweep.points))
    }

    #[test]
    fn the_parameter_is_found_in_specs_commands_and_labels() {
        for names in [
            ["a:holes=2,x=1", "a:x=1.0,Holes=-1", "a: holes = 0.5; x=1"],
            ["tbp:./a --holes 2 -x 1", "tbp:./a --holes -1 -x 1", "tbp:./a --holes=0.5 -x 1"],
            ["holes=2", "holes=-1", "holes=0.5"],
        ] {
            assert_eq!(sweep(&names), Some(("holes".to_owned(), vec![(1, -1.0), (2, 0.5), (0, 2.0)])));
        }
    }

    #[test]
    fn a_default_is_a_point_and_another_bot_is_not() {
        let python = sweep(&["py:a.py:make", "py:a.py:make:nodes=1", "py:a.py:make:nodes=2"]);
        assert_eq!(python.unwrap().1, [(1, 1.0), (2, 2.0), (0, 500.0)]);
        let points = vec![(3, 100.0), (1, 500.0), (2, 2000.0)];
        assert_eq!(
            sweep(&["lee", "beam", "beam:nodes=2k", "beam:nodes=100"]),
            Some(("nodes".to_owned(), points))
        );
    }

    #[test]
    fn bots_that_differ_in_any_other_way_are_no_sweep() {
        for names in [
            ["a:x=1,y=1", "a:x=2,y=1", "a:x=3,y=2"],
            ["a:x=1", "b:x=2", "c:x=3"],
            ["a:x=on", "a:x=off", "a:x=nan"],
            ["a:x=1", "a:x=1.0", "a:x=2"],
            ["dt10", "dt20", "dt30"],
        ] {
            assert_eq!(sweep(&names), None, "{names:?}");
        }
    }
}
