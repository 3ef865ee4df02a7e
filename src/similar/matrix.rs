//! The linear algebra that describing and ranking share. A point is a column of a matrix.

use faer::linalg::matmul::matmul;
use faer::{Accum, ColRef, Mat, MatRef, Par, Side};

use super::code::{Code, add_scaled};
use crate::model::{Result, refuse};

/// A matrix with the first `dimensions` of each code as a column.
pub fn matrix_of<'a>(codes: impl ExactSizeIterator<Item = &'a Code>, dimensions: usize) -> Mat<f32> {
    let mut matrix = Mat::zeros(dimensions, codes.len());
    for (column, code) in codes.enumerate() {
        add_scaled(matrix.col_as_slice_mut(column), 1.0, code);
    }
    matrix
}

pub fn squared_length(point: &[f32]) -> f32 {
    ColRef::from_slice(point).squared_norm_l2()
}

/// The covariance of points whose mean is zero.
pub fn covariance(points: MatRef<'_, f32>) -> Mat<f32> {
    let mut covariance = Mat::zeros(points.nrows(), points.nrows());
    let share = 1.0 / points.ncols().max(1) as f32;
    matmul(&mut covariance, Accum::Replace, points, points.transpose(), share, Par::Seq);
    covariance
}

/// The directions in which some points vary, the widest first.
pub struct PrincipalAxes {
    /// One axis in each row.
    pub axes: Mat<f32>,
    /// The variance along each axis.
    pub variances: Vec<f32>,
}

impl PrincipalAxes {
    /// Of points whose mean is zero.
    pub fn of(points: MatRef<'_, f32>) -> Result<Self> {
        let covariance = covariance(points);
        let size = covariance.nrows();
        let precise = Mat::from_fn(size, size, |row, column| f64::from(covariance[(row, column)]));
        let Ok(eigen) = precise.self_adjoint_eigen(Side::Lower) else {
            refuse!("The samples could not be compared")
        };
        // faer gives the smallest eigenvalue first, and the eigenvectors as columns.
        Ok(Self {
            axes: Mat::from_fn(size, size, |axis, dimension| eigen.U()[(dimension, size - 1 - axis)] as f32),
            variances: (0..size).rev().map(|axis| eigen.S()[axis].max(0.0) as f32).collect(),
        })
    }
}
