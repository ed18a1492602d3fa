//! How near a board is to a death: a weighted sum of a few cheap measures, fitted to the bot.
//!
//! The sum only steers the effort. A poor one widens the interval, and does not move the mean.

use crate::engine::Game;

pub(super) const MEASURES: usize = 9;

/// A constant, and then the measures of a board. All but the constant grow as a count of rows does.
pub(super) type Measures = [f32; MEASURES];

#[inline]
pub(super) fn measure(game: &Game<'_>) -> Measures {
    let (board, totals) = (game.board(), game.totals());
    let (width, top, heights) = (board.width(), board.stack_height(), board.padded_heights());
    let cells = 4 * totals.pieces - width as u64 * totals.lines;
    let under_surface: u16 = heights.iter().map(|&height| u16::from(height)).sum();
    let (mut steps, mut cliffs) = (0, 0);
    for pair in board.heights().windows(2) {
        let step = u16::from(pair[0].abs_diff(pair[1]));
        steps += step;
        cliffs += step.saturating_sub(2);
    }
    let (mut cover, mut holed_rows, mut roofed_rows, mut above) = (0, 0u16, 0u16, 0);
    for &row in board.rows()[..top].iter().rev() {
        holed_rows += u16::from(cover & !row != 0);
        roofed_rows += u16::from(above & !row != 0);
        (cover, above) = (cover | row, row);
    }
    let per_column = 1.0 / width as f32;
    [
        1.0,
        top as f32,
        cells as f32 * per_column,
        f32::from(under_surface) * per_column,
        f32::from(steps) * per_column,
        f32::from(cliffs) * per_column,
        f32::from(holed_rows),
        f32::from(roofed_rows),
        (top * top) as f32 / board.height() as f32,
    ]
}

/// The weight of each measure. The sum is in rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Danger(Measures);

impl Danger {
    /// What serves until a pilot has been run: the mean of the stack's height and its cells a column.
    pub const UNFITTED: Danger = Danger([0.0, 0.5, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);

    #[inline]
    pub fn of(&self, measures: &Measures) -> f32 {
        self.0.iter().zip(measures).map(|(weight, measure)| weight * measure).sum()
    }

    /// The sum that best predicts each board's outcome, by least squares, scaled to span the rows that
    /// the boards do. `None` if they say nothing about it.
    pub fn fit(samples: &[(Measures, f32)]) -> Option<Danger> {
        let fitted = Danger(least_squares(samples));
        let spread = |danger: &Danger| {
            let values = || samples.iter().map(|(measures, _)| f64::from(danger.of(measures)));
            let mean = values().sum::<f64>() / samples.len() as f64;
            (mean, values().map(|value| (value - mean) * (value - mean)).sum::<f64>().sqrt())
        };
        let ((mean, deviation), (usual_mean, usual_deviation)) = (spread(&fitted), spread(&Self::UNFITTED));
        let scale = usual_deviation / deviation;
        let mut weights = fitted.0.map(|weight| weight * scale as f32);
        weights[0] += (usual_mean - mean * scale) as f32;
        // An outcome that hardly depends on the board would have its noise blown up.
        (scale > 0.0 && scale < 10.0).then_some(Danger(weights))
    }
}

/// Solves the normal equations by Gauss-Jordan elimination. A slight ridge makes them positive
/// definite, so no pivoting is needed, even where two measures are the same on every board.
fn least_squares(samples: &[(Measures, f32)]) -> Measures {
    let mut rows = [[0.0; MEASURES + 1]; MEASURES];
    for (measures, outcome) in samples {
        for (row, &factor) in rows.iter_mut().zip(measures) {
            for (sum, &other) in row.iter_mut().zip(measures.iter().chain([outcome])) {
                *sum += f64::from(factor) * f64::from(other);
            }
        }
    }
    for i in 0..MEASURES {
        rows[i][i] += 1e-3 * (samples.len() + 1) as f64;
        let pivot = rows[i].map(|entry| entry / rows[i][i]);
        for row in &mut rows {
            *row = std::array::from_fn(|j| row[j] - row[i] * pivot[j]);
        }
        rows[i] = pivot;
    }
    rows.map(|row| row[MEASURES] as f32)
}
