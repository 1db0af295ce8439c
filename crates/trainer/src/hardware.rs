//! Where training runs.

use std::str::FromStr;
use std::sync::LazyLock;

use dejabug_core::Device;

use crate::{Error, Result};

/// The user's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hardware {
    /// The teacher, whose large products are most of the work, runs on a discrete GPU if there is one
    /// that gives the CPU's numbers. The student's steps are thousands of small ones, and stay on the CPU.
    #[default]
    Auto,
    /// All on the CPU.
    Cpu,
    /// Teacher and student on whatever adapter wgpu finds, even one in software.
    Gpu,
}

impl FromStr for Hardware {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err("write auto, cpu or gpu"),
        }
    }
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
    /// The GPU that the teacher should try, if any.
    pub(crate) fn for_teacher(self) -> Result<Option<Device>> {
        Ok(match self {
            Self::Auto => GPU.clone().ok().filter(|&(_, is_discrete)| is_discrete).map(|(device, _)| device),
            Self::Cpu => None,
            Self::Gpu => Some(self.for_student()?),
        })
    }

    pub(crate) fn for_student(self) -> Result<Device> {
        if self == Self::Gpu { Ok(GPU.clone().map_err(Error::Gpu)?.0) } else { Ok(Device::flex()) }
    }
}
