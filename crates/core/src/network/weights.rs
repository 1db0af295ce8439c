//! Burn modules as bytes, and tensors as numbers.

use burn::module::{ModuleMapper, Param, ParamId};
use burn::prelude::*;
use burn::store::ModuleRecord;
use burn::tensor::quantization::{QuantScheme, QuantStore, QuantValue, ScaleDtype};
use burn::tensor::{Bytes, DType};

use crate::{Error, Result};

/// The values from which a tensor is stored in eight bits. Such tensors are most of a model.
const LARGE: usize = 100_000;

/// Values that share a scale in [`save_in_blocks`].
const BLOCK: u8 = 32;

/// A module's weights as a Burnpack, in half precision or less. Equal weights give equal bytes.
pub fn save(module: impl Module) -> Result<Vec<u8>> {
    pack(module, |_| Some(QuantScheme::default()))
}

/// [`save`] for a pretrained encoder, whose few huge weights would flatten the others under one scale.
pub fn save_in_blocks(module: impl Module) -> Result<Vec<u8>> {
    pack(module, |row| {
        row.is_multiple_of(BLOCK.into()).then(|| QuantScheme::default().per_block([BLOCK], ScaleDtype::F32))
    })
}

/// `scales` says how to quantise a large tensor with rows of a given length, if at all.
fn pack(module: impl Module, scales: fn(usize) -> Option<QuantScheme>) -> Result<Vec<u8>> {
    struct Pack(u64, fn(usize) -> Option<QuantScheme>);
    impl ModuleMapper for Pack {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            // Burn draws each parameter's id at random, and stores it.
            self.0 += 1;
            let tensor = param.val();
            let packed =
                match self.1(tensor.dims()[D - 1]).filter(|_| tensor.shape().num_elements() >= LARGE) {
                    Some(it) => tensor
                        .quantize_dynamic(&it.with_value(QuantValue::Q8S).with_store(QuantStore::Native)),
                    None => tensor.cast(DType::F16),
                };
            Param::initialized(ParamId::from(self.0), packed)
        }
    }
    Ok(module.valid().map(&mut Pack(0, scales)).into_record().into_bytes()?.to_vec())
}

/// Fills a module on the CPU with saved weights, widened to single precision there, since many
/// GPUs have no half.
pub fn load<M: Module>(module: M, bytes: &[u8]) -> Result<M> {
    struct Unpack;
    impl ModuleMapper for Unpack {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            param.map(|tensor| tensor.dequantize().cast(DType::F32))
        }
    }
    let record = ModuleRecord::from_bytes(Bytes::from_bytes_vec(bytes.to_vec()))?;
    Ok(module.try_load_record(record)?.map(&mut Unpack))
}

/// Waits for a tensor, and returns its values in row order.
pub(crate) async fn read_back<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    tensor.into_data_async().await.map_err(Error::device)?.try_into_vec_as().map_err(Error::device)
}

/// Brings matrices to the CPU, in one read-back.
pub async fn to_cpu<const N: usize>(matrices: [Tensor<2>; N]) -> Result<[Tensor<2>; N]> {
    let cpu = Device::flex();
    if matrices[0].device() == cpu {
        return Ok(matrices);
    }
    let shapes = matrices.each_ref().map(Tensor::dims);
    let mut flat: Vec<Tensor<1>> = matrices.into_iter().map(|matrix| matrix.flatten(0, 1)).collect();
    let values = read_back(if N == 1 { flat.remove(0) } else { Tensor::cat(flat, 0) }).await?;
    let mut values = values.into_iter();
    Ok(shapes.map(|[rows, columns]| matrix(values.by_ref().take(rows * columns).collect(), columns, &cpu)))
}

/// The values of a tensor on the CPU, in row order.
pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec_as().expect("a float tensor converts to floats")
}

/// A matrix with `width` columns from its values in row order.
pub fn matrix(values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / width, width];
    Tensor::from_data(TensorData::new(values, shape), device)
}
