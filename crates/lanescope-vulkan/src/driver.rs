//! The loader, and the devices that it offers.

use std::ffi::{CStr, CString};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use ash::vk;

use crate::{Error, failed};

/// The version that we ask for. A device may have a lower one.
const API_VERSION: u32 = vk::API_VERSION_1_3;

const NO_DRIVER: &str =
    "install your GPU's Vulkan driver, or Mesa's lavapipe, which needs no GPU; `--on cpu` needs neither";

/// A physical device.
#[derive(Clone)]
pub struct Adapter {
    pub name: String,
    /// Such as `discrete GPU` or `CPU`.
    pub kind: &'static str,
    pub driver: String,
    pub subgroup_size: u32,
    /// The sizes that a kernel may ask for. They are the powers of two in this range.
    pub subgroup_sizes: RangeInclusive<u32>,
    pub(crate) entry: &'static ash::Entry,
    pub(crate) instance: &'static ash::Instance,
    pub(crate) handle: vk::PhysicalDevice,
    pub(crate) api_version: u32,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) extensions: Vec<CString>,
    pub(crate) subgroup_operations: vk::SubgroupFeatureFlags,
    /// 0 if a kernel cannot ask for a subgroup size.
    pub(crate) most_sized_subgroups: u32,
    /// For 16, 32 and 64 bits: keeping signed zeros, keeping and flushing subnormals, rounding to even and to zero.
    pub(crate) float_controls: [[vk::Bool32; 3]; 5],
}

/// The kinds of device, from the one that is the best default.
const KINDS: [(vk::PhysicalDeviceType, &str); 4] = [
    (vk::PhysicalDeviceType::DISCRETE_GPU, "discrete GPU"),
    (vk::PhysicalDeviceType::INTEGRATED_GPU, "integrated GPU"),
    (vk::PhysicalDeviceType::VIRTUAL_GPU, "virtual GPU"),
    (vk::PhysicalDeviceType::CPU, "CPU"),
];

/// In the loader's order. There is at least one.
pub fn adapters() -> Result<Vec<Adapter>, Error> {
    // Both stay until the process ends, since a dispatch that was given up on may still be running the driver's code.
    static LOADED: OnceLock<Result<(ash::Entry, ash::Instance), Error>> = OnceLock::new();
    let (entry, instance) = LOADED.get_or_init(load).as_ref().map_err(Error::clone)?;
    // SAFETY: The instance is never destroyed.
    let handles = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
    if handles.is_empty() {
        return Err(Error::new("Vulkan finds no device on this machine").with_help(NO_DRIVER));
    }
    handles.into_iter().map(|handle| Adapter::new(entry, instance, handle)).collect()
}

/// By its index or a part of its name, and by default the first of the best kind.
pub fn choose(wanted: Option<&str>) -> Result<Adapter, Error> {
    let all = adapters()?;
    let rank = |adapter: &&Adapter| KINDS.iter().position(|kind| kind.1 == adapter.kind).unwrap_or(KINDS.len());
    let Some(wanted) = wanted else { return Ok(all.iter().min_by_key(rank).unwrap_or(&all[0]).clone()) };
    let fitting: Vec<_> = match wanted.parse::<usize>().ok().and_then(|index| all.get(index)) {
        Some(numbered) => vec![numbered],
        // A digit is a part of nearly every name.
        None if wanted.len() == 1 => Vec::new(),
        None => all.iter().filter(|adapter| adapter.name.to_lowercase().contains(&wanted.to_lowercase())).collect(),
    };
    let names: Vec<_> = all.iter().enumerate().map(|(index, adapter)| format!("{index} ({})", adapter.name)).collect();
    let how_many = match fitting[..] {
        [only] => return Ok(only.clone()),
        [] => "no",
        _ => "more than one",
    };
    Err(Error::new(format!("`{wanted}` names {how_many} Vulkan device"))
        .with_help(format!("there is {}", names.join(", "))))
}

fn load() -> Result<(ash::Entry, ash::Instance), Error> {
    // SAFETY: This opens the system's own loader, whose start-up code is taken to be sound.
    let entry = unsafe { ash::Entry::load() }
        .map_err(|error| Error::new(format!("the Vulkan loader cannot be opened: {error}")).with_help(NO_DRIVER))?;
    // SAFETY: The loader is open.
    let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    // Without this, the loader hides MoltenVK.
    let portability = ash::khr::portability_enumeration::NAME;
    let is_offered = offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(portability));
    let (application, extensions) = (vk::ApplicationInfo::default().api_version(API_VERSION), [portability.as_ptr()]);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if is_offered {
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&extensions);
    }
    // SAFETY: All that `info` points to outlives the call.
    match unsafe { entry.create_instance(&info, None) } {
        Ok(instance) => Ok((entry, instance)),
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
            Err(Error::new("there is no Vulkan driver on this machine").with_help(NO_DRIVER))
        }
        Err(result) => Err(failed("start")(result)),
    }
}

impl Adapter {
    fn new(
        entry: &'static ash::Entry,
        instance: &'static ash::Instance,
        handle: vk::PhysicalDevice,
    ) -> Result<Self, Error> {
        // SAFETY: The handle is the instance's.
        let (properties, extensions) = unsafe {
            (instance.get_physical_device_properties(handle), instance.enumerate_device_extension_properties(handle))
        };
        let extensions = extensions.map_err(failed("list a device's extensions"))?;
        let mut adapter = Self {
            name: text(properties.device_name_as_c_str().ok()),
            kind: KINDS.iter().find(|kind| kind.0 == properties.device_type).map_or("other", |kind| kind.1),
            driver: String::new(),
            subgroup_size: 1,
            subgroup_sizes: 1..=1,
            entry,
            instance,
            handle,
            api_version: properties.api_version,
            limits: properties.limits,
            extensions: extensions.iter().filter_map(|it| Some(it.extension_name_as_c_str().ok()?.into())).collect(),
            subgroup_operations: vk::SubgroupFeatureFlags::empty(),
            most_sized_subgroups: 0,
            float_controls: [[vk::FALSE; 3]; 5],
        };
        if adapter.has_version(2) {
            adapter.read_later_properties();
        }
        Ok(adapter)
    }

    fn read_later_properties(&mut self) {
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut more = vk::PhysicalDeviceVulkan12Properties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups).push_next(&mut more);
        if self.has_version(3) || self.has_extension(ash::ext::subgroup_size_control::NAME) {
            chain = chain.push_next(&mut sizes);
        }
        // SAFETY: The device knows each structure of the chain, and they outlive the call.
        unsafe { self.instance.get_physical_device_properties2(self.handle, &mut chain) };
        self.driver = format!("{} {}", text(more.driver_name_as_c_str().ok()), text(more.driver_info_as_c_str().ok()));
        (self.subgroup_size, self.subgroup_operations) = (subgroups.subgroup_size, subgroups.supported_operations);
        self.subgroup_sizes = self.subgroup_size..=self.subgroup_size;
        if sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE) {
            self.subgroup_sizes = sizes.min_subgroup_size..=sizes.max_subgroup_size;
            self.most_sized_subgroups = sizes.max_compute_workgroup_subgroups;
        }
        self.float_controls = [
            [
                more.shader_signed_zero_inf_nan_preserve_float16,
                more.shader_signed_zero_inf_nan_preserve_float32,
                more.shader_signed_zero_inf_nan_preserve_float64,
            ],
            [
                more.shader_denorm_preserve_float16,
                more.shader_denorm_preserve_float32,
                more.shader_denorm_preserve_float64,
            ],
            [
                more.shader_denorm_flush_to_zero_float16,
                more.shader_denorm_flush_to_zero_float32,
                more.shader_denorm_flush_to_zero_float64,
            ],
            [
                more.shader_rounding_mode_rte_float16,
                more.shader_rounding_mode_rte_float32,
                more.shader_rounding_mode_rte_float64,
            ],
            [
                more.shader_rounding_mode_rtz_float16,
                more.shader_rounding_mode_rtz_float32,
                more.shader_rounding_mode_rtz_float64,
            ],
        ];
    }

    /// The minor version of Vulkan.
    pub fn version(&self) -> u32 {
        vk::api_version_minor(self.api_version)
    }

    /// Whether what that minor version brings may be used.
    pub(crate) fn has_version(&self, minor: u32) -> bool {
        minor <= self.version().min(vk::api_version_minor(API_VERSION))
    }

    pub(crate) fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| **extension == *name)
    }

    /// An error that starts with the device's name.
    pub(crate) fn refusal(&self, rest: &str) -> Error {
        Error::new(format!("the Vulkan device `{}` {rest}", self.name))
    }
}

fn text(string: Option<&CStr>) -> String {
    string.unwrap_or_default().to_string_lossy().into_owned()
}
