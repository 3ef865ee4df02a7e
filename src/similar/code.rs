//! The few bytes that stand for a sample, and the arithmetic on them.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par, Side};

use crate::error::Result;
use crate::message::msg;

pub const DIMENSIONS: usize = 160;

/// A point in a space where near means alike. Its leading dimensions tell the most.
pub type Code = [i8; DIMENSIONS];

/// The factor that makes good use of a byte where the widest dimension has this `variance`.
pub fn scale_for(variance: f32) -> f32 {
    const DEVIATIONS_THAT_FIT: f32 = 4.0;
    f32::from(i8::MAX) / (DEVIATIONS_THAT_FIT * variance.max(1e-6).sqrt())
}

/// The nearest code to `point`. It never holds `i8::MIN`.
pub fn rounded(point: &[f32]) -> Code {
    std::array::from_fn(|axis| ((point[axis] + 0.5f32.copysign(point[axis])) as i8).max(-i8::MAX))
}

pub fn squared_distance(a: &Code, b: &Code) -> f32 {
    let difference = |(&a, &b): (&i8, &i8)| i32::from(i16::from(a) - i16::from(b));
    a.iter().zip(b).map(difference).map(|difference| difference * difference).sum::<i32>() as f32
}

pub fn add_scaled<T: Copy + Into<f32>>(sums: &mut [f32], weight: f32, values: &[T]) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += weight * value.into());
}

/// A matrix with the first `dimensions` of each code as a column.
pub fn columns<'a>(codes: impl ExactSizeIterator<Item = &'a Code>, dimensions: usize) -> Mat<f32> {
    let mut matrix = Mat::zeros(dimensions, codes.len());
    for (column, code) in codes.enumerate() {
        add_scaled(matrix.col_as_slice_mut(column), 1.0, code);
    }
    matrix
}

/// The mean outer product of the columns: their covariance, if they are centred.
pub fn scatter(columns: MatRef<'_, f32>) -> Mat<f32> {
    let mut scatter = Mat::zeros(columns.nrows(), columns.nrows());
    let share = 1.0 / columns.ncols().max(1) as f32;
    matmul(&mut scatter, Accum::Replace, columns, columns.transpose(), share, Par::Seq);
    scatter
}

/// The variances along the principal axes of `covariance`, largest first, and those axes as rows.
pub fn principal_axes(covariance: &Mat<f32>) -> Result<(Vec<f32>, Mat<f32>)> {
    let size = covariance.nrows();
    let precise = Mat::from_fn(size, size, |row, column| f64::from(covariance[(row, column)]));
    let eigen =
        precise.self_adjoint_eigen(Side::Lower).map_err(|_| msg!("The samples could not be compared"))?;
    let variances = (0..size).rev().map(|axis| eigen.S()[axis].max(0.0) as f32).collect();
    Ok((variances, Mat::from_fn(size, size, |axis, place| eigen.U()[(place, size - 1 - axis)] as f32)))
}
