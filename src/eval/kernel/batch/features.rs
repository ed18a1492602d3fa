//! The features of many placements, as one table.

use super::boards::Boards;
use super::packed::{PackedBoard, PackedDrops};
use super::whole_board::Measures;
use super::{PLANES, ROWS};
use crate::engine::{Board, Move};
use crate::eval::kernel::vector::Bytes;
use crate::eval::{Evaluator, Feature, scalar};

/// How many packed boards are measured per call: few enough to stay in the fastest cache.
const CHUNK: usize = 256;

impl Evaluator {
    /// Appends a row of `features` for each move on each board.
    ///
    /// A placement that overlaps the stack has no features, and gets a row of zeros. The scoring features are 0 too,
    /// until [`complete_table`](crate::eval::complete_table) sets them.
    pub(crate) fn append_features(
        self,
        boards: &mut dyn Iterator<Item = (&Board, &[Move])>,
        features: &[Feature],
        out: &mut Vec<f32>,
    ) {
        let kernel = self.batch_kernel();
        let (mut waiting, mut height) = (Vec::with_capacity(CHUNK), 0);
        let flush = |waiting: &mut Vec<PackedBoard>, height, out: &mut Vec<f32>| {
            if let Some(kernel) = kernel.filter(|_| !waiting.is_empty()) {
                kernel.append_features(waiting, height, features, out);
                waiting.clear();
            }
        };
        for (board, moves) in boards {
            let packed = kernel.and_then(|_| PackedBoard::pack(board));
            if board.height() != height {
                flush(&mut waiting, height, out);
                height = board.height();
            }
            for placement in moves.iter().map(|chosen| chosen.placement()) {
                if !board.fits(placement) {
                    flush(&mut waiting, height, out);
                    out.resize(out.len() + features.len(), 0.0);
                } else if let (Some(packed), Some(drop)) = (&packed, PackedDrops::find(placement)) {
                    let mut after = PackedBoard::EMPTY;
                    after.lay(packed, drop);
                    waiting.push(after);
                    if waiting.len() == CHUNK {
                        flush(&mut waiting, height, out);
                    }
                } else {
                    flush(&mut waiting, height, out);
                    let all = scalar::features(board, placement);
                    out.extend(features.iter().map(|&feature| all.get(feature) as f32));
                }
            }
        }
        flush(&mut waiting, height, out);
    }
}

/// See [`BatchBackend::append_features`](super::BatchBackend::append_features).
pub(super) fn append_rows<const N: usize, V: Bytes<N>>(
    packed: &[PackedBoard],
    height: usize,
    features: &[Feature],
    out: &mut Vec<f32>,
) {
    V::out_of_line(
        #[inline(always)]
        move || {
            let (mut boards, mut measures) = (Boards::<N, V>::new(), Measures::new(features));
            for group in packed.chunks(N) {
                boards.load(PLANES, move |lane| &group[lane.min(group.len() - 1)]);
                let planes = boards.planes_in_use();
                measures.measure_drops(&mut boards, planes);
                let start = out.len();
                out.resize(start + group.len() * features.len(), 0.0);
                for (column, &feature) in features.iter().enumerate() {
                    let cells = out[start + column..].iter_mut().step_by(features.len());
                    for (cell, value) in cells.zip(&values(&measures, feature, height)) {
                        *cell = *value;
                    }
                }
            }
        },
    );
}

/// A feature of each lane, in the units of [`Features::get`](crate::Features::get).
#[inline(always)]
fn values<const N: usize, V: Bytes<N>>(
    measures: &Measures<N, V>,
    feature: Feature,
    height: usize,
) -> [f32; N] {
    let high = if feature == Feature::CumulativeWells { measures.wells_high_byte } else { V::splat(0) };
    // Each empty row has two transitions.
    let offset = if feature == Feature::RowTransitions { 2 * (height as i32 - ROWS as i32) } else { 0 };
    let (low, high) = (measures.get(feature).to_array(), high.to_array());
    let (unit, mut values) = (1.0 / feature.steps_per_unit() as f32, [0.0; N]);
    for lane in 0..N {
        values[lane] = (i32::from(low[lane]) + 256 * i32::from(high[lane]) + offset) as f32 * unit;
    }
    values
}
