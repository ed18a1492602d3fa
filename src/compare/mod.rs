//! Comparing bots by their results.
