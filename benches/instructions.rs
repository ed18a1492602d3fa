//! The workloads, counted in instructions by Callgrind. `scripts/instruction_gate.py` runs this.
#![allow(missing_docs, reason = "gungraun generates public items")]

mod workloads;

use std::hint::black_box;

use gungraun::{library_benchmark, library_benchmark_group, main};
use workloads::Workload;

macro_rules! count {
    ($($file:ident::$name:ident,)*) => {
        // The workload is handed back so that freeing it is not counted.
        #[library_benchmark]
        $(#[bench::$name(workloads::$file::$name())])*
        fn workload(mut workload: Workload) -> (u64, Workload) {
            (black_box((workload.run)()), workload)
        }
    };
}
workloads::with_workloads!(count);

library_benchmark_group!(name = all, benchmarks = workload);
main!(library_benchmark_groups = all);
