//! Runs a launch on a Vulkan driver. The loader is opened at run time, so nothing is needed to build this.
//!
//! - `driver` finds the devices, and `features` has what they may or may not be able to do.
//! - `needs` refuses a kernel that the chosen device cannot run, which a driver need not do.
//! - A `device` owns every object that is made on it, among them each `buffer`, `image` and `sampler`, the
//!   `descriptors` and the `pipeline`. `bindings` picks which of them a launch needs.
//!
//! A driver trusts its caller and the module. So the module must be valid, and a kernel that follows a wild buffer
//! reference can still take the process down.

#![expect(unsafe_code, reason = "every call of Vulkan is")]

mod bindings;
mod buffer;
mod descriptors;
mod device;
mod driver;
mod features;
mod image;
mod matrices;
mod needs;
mod pipeline;
mod sampler;
mod uses;

use std::time::Duration;

use ash::vk;
pub use driver::{Adapter, adapters, choose};
use lanescope_ir::interface::Holds;
pub use pipeline::Pipeline;

/// One entry point, with what Vulkan must be told of it.
pub struct Kernel<'m> {
    pub module: &'m lanescope_spirv::Module,
    pub entry: String,
    pub workgroup_size: [u32; 3],
    pub shared_bytes: u64,
    /// The id and the bytes of each specialization constant that is set.
    pub constants: Vec<(u32, Vec<u8>)>,
    /// One for each resource that a launch may bind.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// An array whose length the launch decides has no `count`.
    Descriptor {
        set: u32,
        binding: u32,
        count: Option<u32>,
        is_uniform: bool,
        holds: Holds,
    },
    PushConstants {
        size: u32,
    },
    /// A buffer whose address goes into the push constants.
    Reference {
        offset: u32,
    },
    Unused,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// By default the device's own.
    pub subgroup_size: Option<u32>,
    /// Whether a load outside a buffer must give 0. Such an access is always kept from other memory.
    pub robust: bool,
    /// How long a dispatch may take.
    pub timeout: Duration,
}

/// Why a kernel cannot be run here, and perhaps what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Turns the result of a call into an error that says what could not be done.
fn failed(task: &str) -> impl Fn(vk::Result) -> Error {
    move |result| Error::new(format!("the Vulkan driver could not {task}: {result:?}"))
}
