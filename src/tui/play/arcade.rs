//! The pages of `play`, and the ways between them.

use std::ops::ControlFlow;
use std::time::Instant;

use super::keys_page::KeysPage;
use super::menu::Menu;
use super::options_page::OptionsPage;
use super::ranking_page::RankingPage;
use super::round_page::{Phase, RoundPage};
use super::setup::{Mode, Setup};
use crate::input::printable::{printable, quoted};
use crate::tbp;
use crate::tui::scores::Score;
use crate::tui::screen::{App, Input, Room, Sheet, wrapped};

/// Where a key leads.
pub(super) enum Next {
    Stay,
    Menu,
    Play(Mode),
    /// With these scores marked.
    Ranking(Vec<Score>),
    Options,
    Keys,
    Quit,
}

enum Page {
    Menu,
    Round(Box<RoundPage>),
    Ranking(RankingPage),
    Options(OptionsPage),
    Keys(KeysPage),
}

pub(super) struct Arcade {
    setup: Setup,
    menu: Menu,
    page: Page,
    warnings: Vec<String>,
    /// How many of the warnings have been on the screen until a key was pressed.
    seen: usize,
}

impl Arcade {
    /// With a `mode` it starts in a game. `fixed` keeps the menu from offering other rules.
    pub(super) fn new(setup: Setup, mode: Option<Mode>, fixed: bool, warnings: Vec<String>) -> Self {
        let page = mode.map_or(Page::Menu, |mode| Page::Round(Box::new(RoundPage::new(&setup, mode))));
        Self { menu: Menu::new(&setup.rules, fixed), setup, page, warnings, seen: 0 }
    }

    /// All that went wrong, to be printed once the screen has closed.
    pub(super) fn into_warnings(mut self) -> Vec<String> {
        self.turn_to(Page::Menu);
        self.warnings.dedup();
        self.warnings
    }

    fn turn_to(&mut self, page: Page) {
        if let Page::Round(left) = std::mem::replace(&mut self.page, page)
            && let Some(failure) = left.round.bot_failure().filter(|_| !tbp::was_interrupted())
        {
            self.warnings.push(format!(
                "bot {} failed: {}",
                quoted(self.setup.bot.name()),
                printable(failure)
            ));
        }
    }
}

impl App for Arcade {
    fn sheet(&self, room: Room) -> Sheet {
        let mut sheet = match &self.page {
            Page::Round(page) => return page.sheet(&self.setup, room),
            Page::Menu => self.menu.sheet(&self.setup, room),
            Page::Ranking(page) => page.sheet(),
            Page::Options(page) => page.sheet(&self.setup),
            Page::Keys(page) => page.sheet(&self.setup),
        };
        let unseen = self.warnings[self.seen..].iter();
        let lines: Vec<_> = unseen.flat_map(|warning| wrapped(warning, sheet.width() - 4)).collect();
        if !lines.is_empty() {
            sheet.card((sheet.width() / 2, sheet.height()), lines);
        }
        sheet
    }

    fn due(&self) -> Option<Instant> {
        if let Page::Round(page) = &self.page { page.due() } else { None }
    }

    fn advance(&mut self, now: Instant) {
        if let Page::Round(page) = &mut self.page {
            page.advance(now);
        }
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        let (setup, warnings) = (&mut self.setup, &mut self.warnings);
        let pressed = if let Input::Key(stroke) = input { stroke.pressed().first().copied() } else { None };
        if pressed.is_some() && !matches!(self.page, Page::Round(_)) {
            self.seen = warnings.len();
        }
        let next = match (&mut self.page, pressed) {
            (Page::Round(page), _) => page.handle(input, setup, warnings),
            (_, None) => Next::Stay,
            (Page::Menu, Some(button)) => self.menu.press(button, setup),
            (Page::Ranking(page), Some(button)) => page.press(button),
            (Page::Options(page), Some(button)) => page.press(button, setup, warnings),
            (Page::Keys(page), Some(button)) => page.press(button, setup, warnings),
        };
        let page = match next {
            Next::Stay => return ControlFlow::Continue(()),
            Next::Quit => return ControlFlow::Break(()),
            Next::Menu => Page::Menu,
            Next::Play(mode) => Page::Round(Box::new(RoundPage::new(setup, mode))),
            Next::Ranking(marked) => Page::Ranking(RankingPage::new(setup, marked, warnings)),
            Next::Options => Page::Options(OptionsPage::default()),
            Next::Keys => Page::Keys(KeysPage::default()),
        };
        self.turn_to(page);
        ControlFlow::Continue(())
    }

    fn pause(&mut self) {
        if let Page::Round(page) = &mut self.page {
            page.pause();
        }
    }

    fn wants_releases(&self) -> bool {
        matches!(&self.page, Page::Round(page) if matches!(page.phase, Phase::Playing(_) | Phase::Paused))
    }

    fn take_bell(&mut self) -> bool {
        let Page::Round(page) = &mut self.page else { return false };
        page.round.take_bell() && self.setup.options.bell
    }
}
