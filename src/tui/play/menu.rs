//! The main menu, and helpers that the other pages share.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::app::Next;
use super::setup::{Mode, Setup};
use crate::engine::{Piece, Rules};
use crate::tui::screen::{Button, Canvas, Tile, Viewport, block, hints, wrapped};

const ITEMS: [&str; 6] = ["One player", "Two players", "Against a bot", "Ranking", "Options", "Quit"];
/// Each letter is drawn in the colour of that piece.
const LOGO: [&str; 2] = ["..L.OO..T........SS.ZZ..J..", "LLL.OO.TTT.IIII.SS...ZZ.JJJ"];

pub(super) struct Menu {
    selected: usize,
    /// The rules that were given, and then the other presets.
    rule_sets: Vec<Rules>,
    rule_set: usize,
}

impl Menu {
    pub(super) fn new(given: &Rules, rules_locked: bool) -> Self {
        let mut presets: Vec<Rules> = if rules_locked { Vec::new() } else { Rules::presets().collect() };
        let rule_set = presets.iter().position(|preset| preset == given).unwrap_or_else(|| {
            presets.insert(0, given.clone());
            0
        });
        Self { selected: 0, rule_sets: presets, rule_set }
    }

    pub(super) fn press(&mut self, button: Button, setup: &mut Setup) -> Next {
        self.selected = move_selection(self.selected, ITEMS.len(), button, [Button::UP, Button::DOWN]);
        self.rule_set =
            move_selection(self.rule_set, self.rule_sets.len(), button, [Button::LEFT, Button::RIGHT]);
        setup.rules = self.rule_sets[self.rule_set].clone();
        match (button, button.letter()) {
            (Button::QUIT, _) => return Next::Quit,
            (Button::ENTER | Button::SPACE, _) => {}
            (_, Some(digit @ '1'..='6')) => self.selected = digit as usize - '1' as usize,
            _ => return Next::Stay,
        }
        match self.selected {
            0 => Next::Play(Mode::Alone),
            1 => Next::Play(Mode::TwoPlayers),
            2 => Next::Play(Mode::AgainstBot),
            3 => Next::Ranking(Vec::new()),
            4 => Next::Options,
            _ => Next::Quit,
        }
    }

    pub(super) fn draw(&self, setup: &Setup, viewport: Viewport) -> Canvas {
        let choice = if self.rule_sets.len() > 1 { &[("← →", "rules")][..] } else { &[] };
        let mut canvas =
            page(60, "", &[&[("↑ ↓", "select"), ("enter", "open")], choice, &[("q", "quit")]].concat());
        let cell = |letter| {
            Piece::from_letter(letter).map_or(Span::raw("  "), |of| block(Tile::Of(of), viewport.colour_mode))
        };
        for (y, row) in LOGO.into_iter().enumerate() {
            canvas.centre(y + 1, row.chars().map(cell).collect::<Line<'_>>());
        }
        canvas.centre(4, "t e t r i s - s i m".bold());
        for (i, item) in ITEMS.into_iter().enumerate() {
            canvas.centre(6 + i, highlighted(format!("{}  {item:<14}", i + 1), i == self.selected));
        }
        let rules = setup.ranked_rules();
        canvas.centre(
            13,
            "Rules  ".dim() + format!("{}, {}x{}", rules.name(), rules.width(), rules.height()).bold(),
        );
        for (y, line) in (14..16).zip(wrapped(rules.description(), 56)) {
            canvas.centre(y, line.dim());
        }
        canvas
    }
}

/// An empty page, with its title above and its keys below.
pub(super) fn page(width: usize, title: &str, keys: &[(&str, &str)]) -> Canvas {
    let mut canvas = Canvas::new(width, 20);
    canvas.centre(0, title.bold());
    canvas.centre(canvas.height() - 1, hints(keys));
    canvas
}

/// An entry of a list. The selected one also has a `>`, for terminals that do not show styles.
pub(super) fn highlighted(text: String, selected: bool) -> Span<'static> {
    if selected { format!("> {text} ").reversed() } else { format!("  {text} ").into() }
}

/// Moves an index among `count` entries if `button` is the key for back or forward. It wraps around.
pub(super) fn move_selection(at: usize, count: usize, button: Button, [back, forward]: [Button; 2]) -> usize {
    (at + count + usize::from(button == forward) - usize::from(button == back)) % count
}
