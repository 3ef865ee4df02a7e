//! Shortens features to a code by principal component analysis (PCA).

use faer::{ColRef, Mat, MatRef};

use super::features::{EdgeFeatures, FEATURES};
use crate::model::Result;
use crate::similar::code::{Code, DIMENSIONS, add_scaled, rounded, scale_for};
use crate::similar::matrix::PrincipalAxes;

pub struct Encoder {
    mean: EdgeFeatures,
    /// The leading principal axes as rows, scaled so that the results fill a byte.
    projection: Mat<f32>,
}

impl Encoder {
    /// Finds the principal components from the features of some of the images.
    pub fn fit(mut pca_sample: Vec<EdgeFeatures>) -> Result<Self> {
        let count = pca_sample.len();
        let mut mean = [0.0; FEATURES];
        for features in &pca_sample {
            add_scaled(&mut mean, 1.0 / count as f32, features);
        }
        for features in &mut pca_sample {
            add_scaled(features, -1.0, &mean);
        }
        let centred = MatRef::from_column_major_slice(pca_sample.as_flattened(), FEATURES, count);
        let PrincipalAxes { axes, variances } = PrincipalAxes::of(centred)?;
        Ok(Self { mean, projection: axes.subrows(0, DIMENSIONS) * faer::Scale(scale_for(variances[0])) })
    }

    pub fn encode(&self, mut features: EdgeFeatures) -> Code {
        add_scaled(&mut features, -1.0, &self.mean);
        let point = &self.projection * ColRef::from_slice(&features).as_mat();
        rounded(point.col_as_slice(0))
    }
}
