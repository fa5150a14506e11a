//! Typed images of one, two and three dimensions.

mod format;
mod sampler;
mod transfer;

pub use format::{ChannelOrder, ChannelType, ImageFormat, Texel};
pub use sampler::{Addressing, Coordinates, Filter, Sampler};

use crate::driver::{Called, Handle, number};
use crate::{Device, Error, Extents, Feature, Queue, Result, f16};
use cl3::device::*;
use cl3::memory::{self as driver, CL_MEM_READ_WRITE};
use cl3::types::cl_image_desc;
use std::marker::PhantomData;
use std::{fmt, ptr};

/// Texels of type `T` in `N` dimensions: a kernel's `image1d_t`, `image2d_t` or `image3d_t`.
///
/// On the host, texels lie row by row and then slice by slice, without gaps. An image belongs to
/// one [`Queue`], but takes nothing from its pool.
///
/// ```
/// use cl_core::{ImageFormat, Queue};
///
/// let queue = Queue::best()?;
/// let mut image = queue.zeroed_image(ImageFormat::of::<[u8; 4]>(), [3, 2])?;
/// image.write([1, 1], [2, 1], &[[1u8; 4], [2; 4]])?;
/// assert_eq!(image.to_vec()?[3..], [[0; 4], [1; 4], [2; 4]]);
/// # Ok::<(), cl_core::Error>(())
/// ```
pub struct Image<T, const N: usize> {
    pub(crate) handle: Handle,
    queue: Queue,
    format: ImageFormat,
    extents: Extents<N>,
    texel: PhantomData<T>,
}

impl<T: Texel, const N: usize> Image<T, N> {
    /// The width, height and depth in texels, as far as it has them.
    pub fn extents(&self) -> Extents<N> {
        self.extents
    }

    /// The layout of its texels.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// The queue that it belongs to.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The caller must write it whole before anything reads it.
    fn uninitialized(queue: &Queue, format: ImageFormat, extents: Extents<N>) -> Result<Self> {
        let device = queue.device();
        Self::check(device, format, extents)?;
        let size = |axis: usize| extents.as_slice().get(axis).copied().unwrap_or(0);
        let description = cl_image_desc {
            image_type: object_type::<N>(),
            image_width: size(0),
            image_height: size(1),
            image_depth: size(2),
            image_array_size: 0,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: ptr::null_mut(),
        };
        let (context, flags) = (device.context()?, CL_MEM_READ_WRITE);
        // SAFETY: the structs outlive the call, there is no host pointer, and the new image's one
        // reference is ours.
        let handle = queue.with_room(|| unsafe {
            let raw =
                driver::create_image(context, flags, &format.raw(), &description, ptr::null_mut());
            Handle::created(raw, "clCreateImage", driver::release_mem_object)
        })?;
        Ok(Self { handle, queue: queue.clone(), format, extents, texel: PhantomData })
    }

    fn check(device: Device, format: ImageFormat, extents: Extents<N>) -> Result<()> {
        let invalid = |name, problem| Err(Error::InvalidArgument { name, problem });
        if format.texel_size() != size_of::<T>() {
            let (name, wanted) = (std::any::type_name::<T>(), format.texel_size());
            let problem = format!(
                "{format} has texels of {wanted} bytes, but `{name}` has {}",
                size_of::<T>()
            );
            return invalid("format", problem);
        }
        if !device.image_formats::<N>()?.contains(&format) {
            let problem = format!(
                "{device} has no {N}-D images of {format}; `Device::image_formats` lists those it has"
            );
            return invalid("format", problem);
        }
        if extents.iter().any(|&size| size == 0) {
            return invalid("extents", format!("an image cannot be empty, as {extents} is"));
        }
        let axes = ["texels of image width", "texels of image height", "texels of image depth"];
        for ((needed, limit), what) in extents.into_iter().zip(device.max_image::<N>()?).zip(axes) {
            if needed > limit {
                return Err(Error::LimitExceeded {
                    what,
                    needed: needed as u64,
                    limit: limit as u64,
                });
            }
        }
        let needed = (extents.linear()? as u64).saturating_mul(size_of::<T>() as u64);
        let limit = device.max_allocation();
        if needed > limit {
            return Err(Error::LimitExceeded { what: "bytes in one image", needed, limit });
        }
        Ok(())
    }
}

impl Queue {
    /// An image that holds a copy of `texels`. `T` must have the size of a texel of `format`.
    pub fn upload_image<T: Texel, const N: usize>(
        &self,
        format: ImageFormat,
        extents: impl Into<Extents<N>>,
        texels: &[T],
    ) -> Result<Image<T, N>> {
        let mut image = Image::uninitialized(self, format, extents.into())?;
        image.write([0; N], image.extents, texels)?;
        Ok(image)
    }

    /// An image whose bytes are all 0. `T` must have the size of a texel of `format`.
    pub fn zeroed_image<T: Texel, const N: usize>(
        &self,
        format: ImageFormat,
        extents: impl Into<Extents<N>>,
    ) -> Result<Image<T, N>> {
        let mut image = Image::uninitialized(self, format, extents.into())?;
        image.zero()?;
        Ok(image)
    }
}

impl Device {
    /// The formats of the `N`-dimensional images that it can make. One that the driver
    /// lists but its kernels cannot read is left out.
    pub fn image_formats<const N: usize>(self) -> Result<Vec<ImageFormat>> {
        self.require(Feature::Images)?;
        let formats = driver::get_supported_image_formats(
            self.context()?,
            CL_MEM_READ_WRITE,
            object_type::<N>(),
        )
        .called("clGetSupportedImageFormats")?;
        let is_garbled = |format: &ImageFormat| {
            self.quirks().garbles_lone_half_channels && *format == ImageFormat::of::<f16>()
        };
        Ok(formats.iter().filter_map(ImageFormat::from_raw).filter(|f| !is_garbled(f)).collect())
    }

    /// The extents of its largest `N`-dimensional image.
    pub fn max_image<const N: usize>(self) -> Result<Extents<N>> {
        self.require(Feature::Images)?;
        let queries: &[u32] = match object_type::<N>() {
            driver::CL_MEM_OBJECT_IMAGE3D => &[
                CL_DEVICE_IMAGE3D_MAX_WIDTH,
                CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                CL_DEVICE_IMAGE3D_MAX_DEPTH,
            ],
            _ => &[CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT],
        };
        let mut sizes = [0; N];
        for (size, &query) in sizes.iter_mut().zip(queries) {
            *size = number(get_device_data(self.id(), query).called("clGetDeviceInfo")?);
        }
        Ok(sizes.into())
    }
}

fn object_type<const N: usize>() -> u32 {
    const { assert!(N >= 1 && N <= 3, "an image has one, two or three dimensions") };
    [driver::CL_MEM_OBJECT_IMAGE1D, driver::CL_MEM_OBJECT_IMAGE2D, driver::CL_MEM_OBJECT_IMAGE3D]
        [N - 1]
}

impl<T, const N: usize> fmt::Debug for Image<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} of {} on {})", self.extents, self.format, self.queue.device())
    }
}
