//! Where training runs.

use std::sync::LazyLock;

use burn::prelude::*;
use dejabug_core::index::dot;
use dejabug_core::network::unit;
use dejabug_core::network::weights::values;
use dejabug_core::transformer::{Sequence, Sequences, Transformer};

use crate::{Error, Result};

/// The least cosine between a GPU's vector and the CPU's.
const AGREEMENT: f32 = 0.999;

/// The user's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Hardware {
    /// A pretrained encoder, whose large products are most of the work, runs on a discrete GPU if there
    /// is one that gives the CPU's numbers. The student's steps are thousands of small ones, and stay on the CPU.
    #[default]
    Auto,
    /// All on the CPU.
    Cpu,
    /// Teacher and student on whatever adapter wgpu finds, even one in software.
    Gpu,
}

/// The GPU, and whether it is a discrete one. Burn lets it be set up only once.
static GPU: LazyLock<Result<(Device, bool), String>> = LazyLock::new(find_gpu);

#[cfg(feature = "gpu")]
fn find_gpu() -> Result<(Device, bool), String> {
    let (device, setup) = Device::wgpu_options().init_with_setup().map_err(|cause| cause.to_string())?;
    Ok((device, setup.adapter.get_info().device_type == burn::tensor::wgpu::wgpu::DeviceType::DiscreteGpu))
}

#[cfg(not(feature = "gpu"))]
fn find_gpu() -> Result<(Device, bool), String> {
    Err("this dejabug was built without --features gpu, which the release archives have".to_owned())
}

impl Hardware {
    /// Where a pretrained encoder runs. A GPU must give the CPU's numbers, since a shader that fails to
    /// compile can give wrong ones without any error.
    pub(crate) fn for_encoder(self, encoder: &Transformer) -> Result<Device> {
        let cpu = Device::flex();
        let gpu = match self {
            Self::Gpu => self.for_student()?,
            Self::Auto if let Ok((gpu, true)) = &*GPU => gpu.clone(),
            _ => return Ok(cpu),
        };
        let probe = [Sequence { tokens: (0..8).collect(), segments: vec![0; 8] }];
        let [expected, found] = [&cpu, &gpu].map(|device| {
            let states = encoder.clone().to_device(device).forward(&Sequences::new(&probe, 1, device));
            values(unit(states.mean_dim(1)))
        });
        match self {
            _ if dot(&expected, &found) >= AGREEMENT => Ok(gpu),
            Self::Auto => Ok(cpu),
            _ => Err(Error::Gpu("its numbers differ from the CPU's".to_owned())),
        }
    }

    /// Where a network that is trained from nothing runs.
    pub fn for_student(self) -> Result<Device> {
        if self == Self::Gpu { Ok(GPU.clone().map_err(Error::Gpu)?.0) } else { Ok(Device::flex()) }
    }
}
