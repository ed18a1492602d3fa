//! The start menu, and what the pages behind it share.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::arcade::Next;
use super::setup::{Mode, Setup};
use crate::engine::{Piece, Rules};
use crate::tui::screen::{Button, Room, Sheet, Tile, hints, solid, wrapped};

const ITEMS: [&str; 6] = ["One player", "Two players", "Against a bot", "Ranking", "Options", "Quit"];
/// Each letter is drawn in the colour of that piece.
const LOGO: [&str; 2] = ["..L.OO..T........SS.ZZ..J..", "LLL.OO.TTT.IIII.SS...ZZ.JJJ"];

pub(super) struct Menu {
    chosen: usize,
    /// The rules that were given, and then the other presets.
    rule_sets: Vec<Rules>,
    rule_set: usize,
}

impl Menu {
    pub(super) fn new(given: &Rules, fixed: bool) -> Self {
        let mut presets: Vec<Rules> = Rules::presets().filter(|_| !fixed).collect();
        let rule_set = presets.iter().position(|preset| preset == given).unwrap_or_else(|| {
            presets.insert(0, given.clone());
            0
        });
        Self { chosen: 0, rule_sets: presets, rule_set }
    }

    pub(super) fn press(&mut self, button: Button, setup: &mut Setup) -> Next {
        self.chosen = moved(self.chosen, ITEMS.len(), button, [Button::UP, Button::DOWN]);
        self.rule_set = moved(self.rule_set, self.rule_sets.len(), button, [Button::LEFT, Button::RIGHT]);
        setup.rules = self.rule_sets[self.rule_set].clone();
        match (button, button.letter()) {
            (Button::QUIT, _) => return Next::Quit,
            (Button::ENTER | Button::SPACE, _) => {}
            (_, Some(digit @ '1'..='6')) => self.chosen = digit as usize - '1' as usize,
            _ => return Next::Stay,
        }
        match self.chosen {
            0 => Next::Play(Mode::Alone),
            1 => Next::Play(Mode::TwoPlayers),
            2 => Next::Play(Mode::AgainstBot),
            3 => Next::Ranking(Vec::new()),
            4 => Next::Options,
            _ => Next::Quit,
        }
    }

    pub(super) fn sheet(&self, setup: &Setup, room: Room) -> Sheet {
        let choice = if self.rule_sets.len() > 1 { &[("← →", "rules")][..] } else { &[] };
        let mut sheet =
            page(60, "", &[&[("↑ ↓", "choose"), ("enter", "open")], choice, &[("q", "quit")]].concat());
        let cell =
            |letter| Piece::from_letter(letter).map_or(Span::raw("  "), |of| solid(Tile::Of(of), room.look));
        for (y, row) in LOGO.into_iter().enumerate() {
            sheet.centre(y + 1, row.chars().map(cell).collect::<Line<'_>>());
        }
        sheet.centre(4, "t e t r i s - s i m".bold());
        for (i, item) in ITEMS.into_iter().enumerate() {
            sheet.centre(6 + i, marked(format!("{}  {item:<14}", i + 1), i == self.chosen));
        }
        let rules = setup.ranked_rules();
        sheet.centre(
            13,
            "Rules  ".dim() + format!("{}, {}x{}", rules.name(), rules.width(), rules.height()).bold(),
        );
        (14..16).zip(wrapped(rules.description(), 56)).for_each(|(y, line)| sheet.centre(y, line.dim()));
        sheet
    }
}

/// An empty page, with its title above and its keys below.
pub(super) fn page(width: usize, title: &str, keys: &[(&str, &str)]) -> Sheet {
    let mut sheet = Sheet::new(width, 20);
    sheet.centre(0, title.bold());
    sheet.centre(sheet.height() - 1, hints(keys));
    sheet
}

/// An entry of a list. The mark says which is chosen, also where styles do not show.
pub(super) fn marked(text: String, chosen: bool) -> Span<'static> {
    if chosen { format!("> {text} ").reversed() } else { format!("  {text} ").into() }
}

/// A place among `count`, after `button` if it is the key for back or forward. The ends meet.
pub(super) fn moved(at: usize, count: usize, button: Button, [back, forward]: [Button; 2]) -> usize {
    (at + count + usize::from(button == forward) - usize::from(button == back)) % count
}
