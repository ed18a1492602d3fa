//! Names that other commands still import from here.

pub(crate) use crate::compare::{Metric, Tally};
pub(crate) use crate::report::table::{INTERVAL, Table};

pub(crate) mod html {
    pub(crate) fn escape(text: &str) -> String {
        maud::html! { (text) }.into_string()
    }
}

impl clap::ValueEnum for Metric {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}
