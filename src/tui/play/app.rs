//! The pages of `play`, and navigation between them.

use std::ops::ControlFlow;
use std::time::Instant;

use super::game_page::{GamePage, Phase};
use super::keys_page::KeysPage;
use super::menu::Menu;
use super::options_page::OptionsPage;
use super::ranking_page::RankingPage;
use super::setup::{Mode, Setup};
use crate::tui::scores::Score;
use crate::tui::screen::{App, Canvas, Input, Viewport, wrapped};

/// The page that a key press opens.
pub(super) enum Next {
    Stay,
    Menu,
    Play(Mode),
    /// The ranking, with these scores highlighted.
    Ranking(Vec<Score>),
    Options,
    Keys,
    Quit,
}

enum Page {
    Menu,
    Game(Box<GamePage>),
    Ranking(RankingPage),
    Options(OptionsPage),
    Keys(KeysPage),
}

pub(super) struct PlayApp {
    setup: Setup,
    menu: Menu,
    page: Page,
    warnings: Vec<String>,
    /// How many of the warnings have been shown and dismissed with a key.
    seen: usize,
}

impl PlayApp {
    /// Starts a game if there is a `mode`. If `rules_locked` is set, the menu offers no other rules.
    pub(super) fn new(setup: Setup, mode: Option<Mode>, rules_locked: bool, warnings: Vec<String>) -> Self {
        let page = mode.map_or(Page::Menu, |mode| Page::Game(Box::new(GamePage::new(&setup, mode))));
        Self { menu: Menu::new(&setup.rules, rules_locked), setup, page, warnings, seen: 0 }
    }

    /// Every warning, to be printed after the screen has closed.
    pub(super) fn into_warnings(mut self) -> Vec<String> {
        self.open_page(Page::Menu);
        self.warnings.dedup();
        self.warnings
    }

    fn open_page(&mut self, page: Page) {
        if let Page::Game(closed) = std::mem::replace(&mut self.page, page)
            && let Some(opponent) = &closed.session.opponent
        {
            self.warnings.extend(opponent.warning());
        }
    }
}

impl App for PlayApp {
    fn draw(&self, viewport: Viewport) -> Canvas {
        let mut canvas = match &self.page {
            Page::Game(page) => return page.draw(&self.setup, viewport),
            Page::Menu => self.menu.draw(&self.setup, viewport),
            Page::Ranking(page) => page.draw(),
            Page::Options(page) => page.draw(&self.setup),
            Page::Keys(page) => page.draw(&self.setup),
        };
        let unseen = self.warnings[self.seen..].iter();
        let lines: Vec<_> = unseen.flat_map(|warning| wrapped(warning, canvas.width() - 4)).collect();
        if !lines.is_empty() {
            canvas.popup((canvas.width() / 2, canvas.height()), lines);
        }
        canvas
    }

    fn due(&self) -> Option<Instant> {
        if let Page::Game(page) = &self.page { page.due() } else { None }
    }

    fn advance(&mut self, now: Instant) {
        if let Page::Game(page) = &mut self.page {
            page.advance(now);
        }
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        let (setup, warnings) = (&mut self.setup, &mut self.warnings);
        let pressed = if let Input::Key(event) = input { event.pressed().first().copied() } else { None };
        if pressed.is_some() && !matches!(self.page, Page::Game(_)) {
            self.seen = warnings.len();
        }
        let next = match (&mut self.page, pressed) {
            (Page::Game(page), _) => page.handle(input, setup, warnings),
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
            Next::Play(mode) => Page::Game(Box::new(GamePage::new(setup, mode))),
            Next::Ranking(highlighted) => Page::Ranking(RankingPage::new(setup, highlighted, warnings)),
            Next::Options => Page::Options(OptionsPage::default()),
            Next::Keys => Page::Keys(KeysPage::default()),
        };
        self.open_page(page);
        ControlFlow::Continue(())
    }

    fn pause(&mut self) {
        if let Page::Game(page) = &mut self.page {
            page.pause();
        }
    }

    fn wants_releases(&self) -> bool {
        matches!(&self.page, Page::Game(page) if matches!(page.phase, Phase::Playing(_) | Phase::Paused))
    }

    fn take_bell(&mut self) -> bool {
        let Page::Game(page) = &mut self.page else { return false };
        page.session.take_bell() && self.setup.options.bell
    }
}
