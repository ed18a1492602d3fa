//! `watch`, on a screen and as an SVG.

#[cfg(unix)]
mod screen;
mod svg;
