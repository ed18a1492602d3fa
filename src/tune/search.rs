//! An optimiser: it proposes points and learns from their ranking. It knows nothing of Tetris.

use serde::{Deserialize, Serialize};

use super::gaussian::{Draw, Gaussian, dot};
use super::{cma, cross_entropy};
use crate::engine::Random;

/// On the sphere, a wider spread than this would only draw directions at random.
const WIDEST_ON_SPHERE: f64 = 1.0;
/// Elsewhere, this keeps a number that is always better larger from overflowing.
const WIDEST: f64 = 1e3;
/// The cross-entropy method adds its noise in every generation, so it needs less to stay as wide.
const ADDED_NOISE: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Cma,
    CrossEntropy,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Cma => "cma-es",
            Method::CrossEntropy => "cross-entropy",
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Search {
    gaussian: Gaussian,
    /// Only CMA-ES has them.
    paths: Option<cma::Paths>,
    /// Whether a point's length makes no difference. The centre then keeps a root mean square of 1
    /// and candidates step sideways from it, or else the search would narrow by drifting outwards.
    on_sphere: bool,
}

impl Search {
    pub fn new(method: Method, centre: Vec<f64>, spread: f64, on_sphere: bool) -> Self {
        let paths = (method == Method::Cma).then(|| cma::Paths::new(centre.len()));
        Self { gaussian: Gaussian::round(centre, spread), paths, on_sphere }
    }

    /// Gives the first candidates the shape of this covariance, and keeps their spread.
    pub fn shape(&mut self, covariance: Vec<Vec<f64>>) {
        let spread = self.spread();
        self.gaussian.covariance = covariance;
        let size = (self.spread() / spread).powi(2);
        self.gaussian.covariance.iter_mut().flatten().for_each(|entry| *entry /= size);
    }

    pub fn centre(&self) -> &[f64] {
        &self.gaussian.centre
    }

    pub fn spread(&self) -> f64 {
        self.gaussian.spread()
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.gaussian.has_dimensions(n) && self.paths.as_ref().is_none_or(|paths| paths.has_dimensions(n))
    }

    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Draw> {
        self.gaussian.draw(count, random)
    }

    pub fn point(&self, draw: &Draw) -> Vec<f64> {
        self.moved_by(&draw.shaped.iter().map(|y| self.gaussian.step * y).collect::<Vec<_>>())
    }

    /// Moves towards the draws with the highest `merits`, and keeps a spread of about `noise` or more:
    /// under noisy merits either method would otherwise narrow before it has arrived.
    pub fn learn(&mut self, draws: &[Draw], merits: &[f64], noise: f64) {
        let mut order: Vec<usize> = (0..draws.len()).collect();
        order.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
        let ranked: Vec<&Draw> = order.iter().map(|&i| &draws[i]).collect();
        let (moved, least) = match &mut self.paths {
            Some(paths) => (paths.update(&mut self.gaussian, &ranked), noise),
            None => (cross_entropy::update(&mut self.gaussian, &ranked, ADDED_NOISE * noise), 0.0),
        };
        self.gaussian.centre = self.moved_by(&moved);
        let (spread, widest) = (self.spread(), if self.on_sphere { WIDEST_ON_SPHERE } else { WIDEST });
        self.gaussian.step *= spread.min(widest).max(least) / spread;
    }

    fn moved_by(&self, offset: &[f64]) -> Vec<f64> {
        let centre = self.centre();
        let square = dot(centre, centre);
        let outwards = if self.on_sphere && square > 0.0 { dot(offset, centre) / square } else { 0.0 };
        let mut point: Vec<f64> = centre.iter().zip(offset).map(|(x, dx)| x + dx - outwards * x).collect();
        let size = (dot(&point, &point) / point.len() as f64).sqrt();
        if self.on_sphere && size > 0.0 {
            point.iter_mut().for_each(|x| *x /= size);
        }
        point
    }
}

#[cfg(test)]
mod tests {
    use super::super::gaussian::normal;
    use super::*;

    fn climb(
        mut search: Search,
        generations: usize,
        noise: f64,
        mut merit: impl FnMut(&[f64]) -> f64,
    ) -> Search {
        let mut random = Random::new(7);
        for _ in 0..generations {
            let draws = search.draw(60, &mut random);
            let merits: Vec<f64> = draws.iter().map(|draw| merit(&search.point(draw))).collect();
            search.learn(&draws, &merits, noise);
        }
        search
    }

    #[test]
    fn cma_follows_rosenbrocks_curved_valley_to_its_end() {
        let valley = |x: &[f64]| {
            -x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum::<f64>()
        };
        let search = climb(Search::new(Method::Cma, vec![0.0; 6], 0.5, false), 200, 0.0, valley);
        assert!(search.centre().iter().all(|x| (x - 1.0).abs() < 1e-4), "{search:?}");
    }

    #[test]
    fn both_methods_cope_with_scales_a_thousandfold_apart() {
        let bowl = |x: &[f64]| -(0..4).map(|i| (10_f64.powi(i as i32) * (x[i] - 0.5)).powi(2)).sum::<f64>();
        for (method, noise) in [(Method::Cma, 0.0), (Method::CrossEntropy, 0.01)] {
            let search = climb(Search::new(method, vec![0.0; 4], 1.0, false), 600, noise, bowl);
            assert!(search.centre().iter().all(|x| (x - 0.5).abs() < 0.2), "{search:?}");
        }
    }

    #[test]
    fn both_methods_find_a_direction_in_thirty_dimensions_from_zero_under_noise() {
        let target: Vec<f64> = (0..30).map(|i| f64::from(i % 5 - 2)).collect();
        let cosine = |x: &[f64]| dot(x, &target) / (dot(x, x) * dot(&target, &target)).sqrt();
        for method in [Method::Cma, Method::CrossEntropy] {
            let mut luck = Random::new(3);
            let noisy = |x: &[f64]| cosine(x) + 0.01 * normal(&mut luck);
            let search = climb(Search::new(method, vec![0.0; 30], 1.0, true), 60, 0.2, noisy);
            assert!(cosine(search.centre()) > 0.97, "{method:?}: {}", cosine(search.centre()));
            assert!((dot(search.centre(), search.centre()) - 30.0).abs() < 1e-9);
            assert!(search.spread() > 0.12);
        }
    }
}
