//! An optimizer, which proposes points and learns from their ranking. It knows nothing about Tetris.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::gaussian::{Gaussian, Sample, dot};
use super::{cma, cross_entropy};
use crate::engine::Random;
use crate::input::{InputError, name};

/// On the sphere, a larger step size would only sample random directions.
const MAX_STEP_SIZE_ON_SPHERE: f64 = 1.0;
/// Off the sphere, this prevents overflow when a larger value of a parameter is always better.
const MAX_STEP_SIZE: f64 = 1e3;
/// The cross-entropy method adds its noise in every generation, so it needs less for the same step size.
const ADDED_NOISE: f64 = 0.6;

/// The optimization algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The covariance matrix adaptation evolution strategy, which learns which parameters should change together.
    #[default]
    CmaEs,
    /// The noisy cross-entropy method, which fits a mean and a variance to each parameter.
    CrossEntropy,
}

impl Method {
    pub(crate) const ALL: [Self; 2] = [Self::CmaEs, Self::CrossEntropy];

    /// Its name on the command line and in files: `cma-es` or `cross-entropy`.
    pub fn name(self) -> &'static str {
        match self {
            Method::CmaEs => "cma-es",
            Method::CrossEntropy => "cross-entropy",
        }
    }
}

/// Reads a [`name`](Method::name) in any letter case, or one of the abbreviations `cma`, `ce` and `cem`.
impl FromStr for Method {
    type Err = InputError;

    fn from_str(typed: &str) -> Result<Self, InputError> {
        let names = Self::ALL.map(|method| (method.name(), method));
        let short = [("cma", Self::CmaEs), ("ce", Self::CrossEntropy), ("cem", Self::CrossEntropy)];
        name::choose("method", typed, short).or_else(|_| name::choose("method", typed, names))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Optimizer {
    gaussian: Gaussian,
    /// Only CMA-ES has them.
    paths: Option<cma::EvolutionPaths>,
    /// Whether the length of a point makes no difference. The mean then keeps a root mean square of 1, and
    /// steps are perpendicular to it. Otherwise the mean would drift outwards, which shrinks the relative step size.
    on_sphere: bool,
}

impl Optimizer {
    pub fn new(method: Method, mean: Vec<f64>, step_size: f64, on_sphere: bool) -> Self {
        let paths = (method == Method::CmaEs).then(|| cma::EvolutionPaths::new(mean.len()));
        Self { gaussian: Gaussian::isotropic(mean, step_size), paths, on_sphere }
    }

    /// Replaces the covariance, scaled so that the step size stays the same.
    pub fn set_covariance(&mut self, covariance: Vec<Vec<f64>>) {
        let step_size = self.step_size();
        self.gaussian.covariance = covariance;
        let size = (self.step_size() / step_size).powi(2);
        self.gaussian.covariance.iter_mut().flatten().for_each(|entry| *entry /= size);
    }

    pub fn mean(&self) -> &[f64] {
        &self.gaussian.mean
    }

    pub fn step_size(&self) -> f64 {
        self.gaussian.step_size()
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.gaussian.has_dimensions(n) && self.paths.as_ref().is_none_or(|paths| paths.has_dimensions(n))
    }

    pub fn sample(&self, count: usize, random: &mut Random) -> Vec<Sample> {
        self.gaussian.sample(count, random)
    }

    pub fn point(&self, sample: &Sample) -> Vec<f64> {
        self.moved_by(&sample.y.iter().map(|y| self.gaussian.sigma * y).collect::<Vec<_>>())
    }

    /// Moves towards the samples with the highest `fitness`, and keeps the step size at about `noise` or more.
    /// With noisy fitness values, both methods would otherwise converge prematurely.
    pub fn update(&mut self, samples: &[Sample], fitness: &[f64], noise: f64) {
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
        let ranked: Vec<&Sample> = order.iter().map(|&i| &samples[i]).collect();
        let (moved, min) = match &mut self.paths {
            Some(paths) => (paths.update(&mut self.gaussian, &ranked), noise),
            None => (cross_entropy::update(&mut self.gaussian, &ranked, ADDED_NOISE * noise), 0.0),
        };
        self.gaussian.mean = self.moved_by(&moved);
        let (step_size, max) =
            (self.step_size(), if self.on_sphere { MAX_STEP_SIZE_ON_SPHERE } else { MAX_STEP_SIZE });
        self.gaussian.sigma *= step_size.min(max).max(min) / step_size;
    }

    fn moved_by(&self, offset: &[f64]) -> Vec<f64> {
        let mean = self.mean();
        let square = dot(mean, mean);
        let radial = if self.on_sphere && square > 0.0 { dot(offset, mean) / square } else { 0.0 };
        let mut point: Vec<f64> = mean.iter().zip(offset).map(|(x, dx)| x + dx - radial * x).collect();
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

    fn maximize(
        mut optimizer: Optimizer,
        generations: usize,
        noise: f64,
        mut objective: impl FnMut(&[f64]) -> f64,
    ) -> Optimizer {
        let mut random = Random::new(7);
        for _ in 0..generations {
            let samples = optimizer.sample(60, &mut random);
            let fitness: Vec<f64> =
                samples.iter().map(|sample| objective(&optimizer.point(sample))).collect();
            optimizer.update(&samples, &fitness, noise);
        }
        optimizer
    }

    #[test]
    fn cma_es_solves_the_rosenbrock_function() {
        let valley = |x: &[f64]| {
            -x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum::<f64>()
        };
        let optimizer = maximize(Optimizer::new(Method::CmaEs, vec![0.0; 6], 0.5, false), 200, 0.0, valley);
        assert!(optimizer.mean().iter().all(|x| (x - 1.0).abs() < 1e-4), "{optimizer:?}");
    }

    #[test]
    fn both_methods_handle_scales_that_differ_by_a_factor_of_1000() {
        let bowl = |x: &[f64]| -(0..4).map(|i| (10_f64.powi(i as i32) * (x[i] - 0.5)).powi(2)).sum::<f64>();
        for (method, noise) in [(Method::CmaEs, 0.0), (Method::CrossEntropy, 0.01)] {
            let optimizer = maximize(Optimizer::new(method, vec![0.0; 4], 1.0, false), 600, noise, bowl);
            assert!(optimizer.mean().iter().all(|x| (x - 0.5).abs() < 0.2), "{optimizer:?}");
        }
    }

    #[test]
    fn both_methods_find_a_direction_in_thirty_dimensions_from_zero_under_noise() {
        let target: Vec<f64> = (0..30).map(|i| f64::from(i % 5 - 2)).collect();
        let cosine = |x: &[f64]| dot(x, &target) / (dot(x, x) * dot(&target, &target)).sqrt();
        for method in [Method::CmaEs, Method::CrossEntropy] {
            let mut random = Random::new(3);
            let noisy = |x: &[f64]| cosine(x) + 0.01 * normal(&mut random);
            let optimizer = maximize(Optimizer::new(method, vec![0.0; 30], 1.0, true), 60, 0.2, noisy);
            assert!(cosine(optimizer.mean()) > 0.97, "{method:?}: {}", cosine(optimizer.mean()));
            assert!((dot(optimizer.mean(), optimizer.mean()) - 30.0).abs() < 1e-9);
            assert!(optimizer.step_size() > 0.12);
        }
    }
}
