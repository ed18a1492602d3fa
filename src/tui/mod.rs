//! The terminal screens: `play`, `watch` and `scores`.

pub(crate) mod play;
pub(crate) mod scores;
pub(crate) mod screen;
pub(crate) mod user_file;
pub(crate) mod watch;
