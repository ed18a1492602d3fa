//! The workloads, timed by criterion: `cargo bench --bench timing`.

mod workloads;

use criterion::{Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    macro_rules! time {
        ($($file:ident::$name:ident,)*) => {$(
            let mut workload = workloads::$file::$name();
            let mut group = criterion.benchmark_group(stringify!($file));
            group.throughput(Throughput::Elements(workload.operations));
            group.bench_function(stringify!($name), |bencher| bencher.iter(&mut workload.run));
            group.finish();
        )*};
    }
    workloads::with_workloads!(time);
    criterion.final_summary();
}
