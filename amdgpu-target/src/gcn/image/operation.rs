//! The operands of an image intrinsic, from its row in `image.td`.

use crate::gcn::{Family, Generation, ImageDim, ImageForm, Subtarget, image_call};
use isel_runtime::Opcode;

/// An operation, such as `sample.c.l`, on images of one dimension.
pub(super) struct Operation {
    pub form: ImageForm,
    pub dimension: &'static ImageDim,
}

impl Operation {
    pub fn of(intrinsic: Opcode) -> Option<Self> {
        image_call(intrinsic).map(|call| Self { form: *call.form, dimension: call.dim })
    }

    pub fn has_lwe(&self, subtarget: &Subtarget) -> bool {
        subtarget.generation < Generation::Gfx12
            || self.form.samples
            || self.form.family == Family::ReadsChannel
    }

    /// The offset, the bias and the depth to compare, as far as it has them.
    pub fn extra_count(&self) -> usize {
        [self.form.has_offset, self.form.has_bias, self.form.has_depth]
            .map(usize::from)
            .iter()
            .sum()
    }

    pub fn gradient_count(&self) -> usize {
        if self.form.has_gradients { 2 * self.dimension.axes as usize } else { 0 }
    }

    /// The address is the extras, the gradients, the coordinates, then a level or a clamp.
    pub fn address_count(&self) -> usize {
        let coordinates =
            if self.form.has_coordinates { self.dimension.coordinates as usize } else { 0 };
        self.extra_count() + self.gradient_count() + coordinates + usize::from(self.form.has_level)
    }
}
