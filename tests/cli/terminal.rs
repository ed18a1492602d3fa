//! Running the real program in a pseudo-terminal, and reading its screen.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::harness::Sandbox;

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
/// This form cannot be mistaken for the start of another escape sequence.
pub const ESC: &str = "\x1b[27u";

/// Only a test that fails waits this long.
const TIMEOUT: Duration = Duration::from_secs(50);

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The line settings before the program started.
    settings: String,
    /// All that the program has written so far.
    pub written: Vec<u8>,
}

fn size(cols: u16, rows: u16) -> (PtySize, NonZeroU16, NonZeroU16) {
    (PtySize { rows, cols, ..PtySize::default() }, rows.try_into().unwrap(), cols.try_into().unwrap())
}

impl Sandbox {
    /// The program at 80x24 under NO_COLOR, where the text shows everything. Arguments are split at spaces.
    pub fn terminal(&self, arguments: &str) -> Terminal {
        self.terminal_with(&arguments.split_whitespace().collect::<Vec<_>>(), "1")
    }

    /// A subcommand with an external bot that becomes ready, and runs `afterwards` in a shell once a game starts.
    pub fn with_mock(&self, subcommand: &str, afterwards: &str) -> Terminal {
        let info = r#"{"type":"info","name":"mock","version":"1","author":"","features":[]}"#;
        let ready = r#"{"type":"ready"}"#;
        self.write("bot.sh", format!("echo '{info}'\nread rules\necho '{ready}'\nread start\n{afterwards}"));
        self.terminal_with(
            &[subcommand, "--rules", "guideline", "--bot", "tbp:sh bot.sh", "--timeout", "600000"],
            "1",
        )
    }

    pub fn terminal_with(&self, arguments: &[&str], no_color: &str) -> Terminal {
        self.terminal_of_kind("xterm-256color", arguments, no_color)
    }

    pub fn terminal_of_kind(&self, kind: &str, arguments: &[&str], no_color: &str) -> Terminal {
        let (size, rows, columns) = size(80, 24);
        let pair = native_pty_system().openpty(size).unwrap();
        let settings = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_tetris-sim"));
        command.args(arguments);
        command.cwd(self.path(""));
        command.env("XDG_DATA_HOME", self.path("data"));
        command.env("TERM", kind);
        command.env("NO_COLOR", no_color);
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let _ = sender.send(chunk[..count].to_vec());
            }
        });
        let (keyboard, parser) = (pair.master.take_writer().unwrap(), vt100::Parser::new(rows, columns, 0));
        Terminal { master: pair.master, keyboard, child, output, parser, settings, written: Vec::new() }
    }
}

impl Terminal {
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        let (size, rows, columns) = size(columns, rows);
        self.parser.set_size(rows, columns);
        self.master.resize(size).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let id = self.child.process_id().unwrap().to_string();
        let kill = std::process::Command::new("sh").args(["-c", "kill -s $0 $1", name, &id]).status();
        assert!(kill.unwrap().success());
        self
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The screen, with no spaces at the ends of its lines.
    pub fn text(&self) -> String {
        self.screen()
            .rows(0, self.screen().size().1.get())
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }

    /// Waits until the screen passes a test.
    #[track_caller]
    pub fn until(&mut self, what: &str, passes: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        while !passes(&self.text()) {
            assert!(self.read(deadline).is_ok(), "waited for\n{what}\nbut saw\n{}", self.text());
        }
        self
    }

    /// Waits for some text, in which one space matches any amount of white space.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |screen| squeezed(screen).contains(text))
    }

    /// Waits until the screen is as in `tests/data/screens/`. With `WRITE_SCREENS` set, it writes the file instead.
    #[track_caller]
    pub fn matches(&mut self, snapshot: &str) -> &mut Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/screens/{snapshot}.txt"));
        if std::env::var_os("WRITE_SCREENS").is_some() {
            while self.read(Instant::now() + Duration::from_secs(2)).is_ok() {}
            std::fs::write(&path, self.text()).unwrap();
        }
        let expected = std::fs::read_to_string(path).unwrap().replace('\r', "");
        self.until(&expected, |screen| screen == expected)
    }

    /// Waits for the program to end with this status, and to have left the terminal as it found it.
    #[track_caller]
    pub fn ends(&mut self, status: u32) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        while self.read(deadline).is_ok() {}
        assert!(Instant::now() < deadline, "it is still running:\n{}", self.text());
        assert_eq!(self.child.wait().unwrap().exit_code(), status, "{}", self.text());
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(self.count("\x1b[>15u"), self.count("\x1b[<1u"), "the keyboard protocol is left on");
        // Other systems forget the settings once the program has closed its end.
        if cfg!(target_os = "linux") {
            assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
        }
        self
    }

    /// How often the program has written some text.
    pub fn count(&self, text: &str) -> usize {
        self.written.windows(text.len()).filter(|&window| window == text.as_bytes()).count()
    }

    fn read(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?;
        let chunk = self.output.recv_timeout(left)?;
        // The parser can lose what follows a character that is split between two calls, so the rest of such a character is
        // processed separately.
        let (rest_of_one, others) =
            chunk.split_at(chunk.iter().take_while(|&byte| byte >> 6 == 0b10).count());
        self.parser.process(rest_of_one);
        self.parser.process(others);
        self.written.extend(chunk);
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The cells that are drawn as `mark` in the `index`th well from the left, by row from the floor.
pub fn cells(screen: &str, index: usize, mark: &str) -> Vec<(usize, usize)> {
    let rows: Vec<Vec<char>> = screen.lines().map(|line| line.chars().collect()).collect();
    let Some(floor) = rows.iter().rposition(|row| row.contains(&'╰')) else { return Vec::new() };
    let corner = |corner| (0..rows[floor].len()).filter(|&x| rows[floor][x] == corner).nth(index);
    let Some((left, right)) = corner('╰').zip(corner('╯')) else { return Vec::new() };
    let is_marked = |&(x, y): &(usize, usize)| {
        rows[floor - 1 - y].iter().copied().skip(left + 1 + 2 * x).take(2).eq(mark.chars())
    };
    (0..floor).flat_map(|y| (0..(right - left) / 2).map(move |x| (x, y))).filter(is_marked).collect()
}

/// The filled cells of a board, in the same order.
pub fn filled(board: &tetris_sim::Board) -> Vec<(usize, usize)> {
    let all = (0..board.height() + 2).flat_map(|y| (0..board.width()).map(move |x| (x, y)));
    all.filter(|&(x, y)| board.is_filled(x, y)).collect()
}
