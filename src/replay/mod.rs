//! Playing a saved game again.
