//! The few bytes that stand for a sample, and the arithmetic on them.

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
    std::array::from_fn(|axis| {
        // The cast cuts towards zero, so half a step outwards makes it round. It is faster than `round`.
        let nearest = (point[axis] + 0.5f32.copysign(point[axis])) as i8;
        nearest.max(-i8::MAX)
    })
}

pub fn squared_distance(a: &Code, b: &Code) -> f32 {
    let mut sum = 0;
    for (&a, &b) in a.iter().zip(b) {
        let difference = i32::from(i16::from(a) - i16::from(b));
        sum += difference * difference;
    }
    sum as f32
}

/// Adds `weight` times each of `values` to the sum at the same position.
pub fn add_scaled<T: Copy + Into<f32>>(sums: &mut [f32], weight: f32, values: &[T]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += weight * value.into();
    }
}
