//! `lanescope devices`

use lanescope::run::vulkan::{self, Device};
use serde_json::json;

use crate::failure::Failure;
use crate::{files, json, shield};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lanescope devices\n  lanescope run blur.comp --bind 0=x.npy --on cpu,vulkan --device 1"
)]
pub(crate) struct Arguments {
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    shield::from_driver(|| {
        let devices = vulkan::devices()?;
        if arguments.json {
            let object = json!({ "devices": devices.iter().map(object).collect::<Vec<_>>() });
            return files::print_with(|out| json::write_line(out, &object));
        }
        files::print(&devices.iter().enumerate().map(|(index, device)| line(index, device)).collect::<String>())
    })
}

fn object(Device { name, kind, driver, version, subgroup_size, subgroup_sizes, .. }: &Device) -> serde_json::Value {
    json!({
        "name": name, "kind": kind, "driver": driver, "version": version,
        "subgroup_size": subgroup_size, "subgroup_sizes": subgroup_sizes,
    })
}

fn line(index: usize, Device { name, kind, driver, version, subgroup_size, subgroup_sizes, .. }: &Device) -> String {
    let others: Vec<_> = subgroup_sizes.iter().filter(|&size| size != subgroup_size).map(u32::to_string).collect();
    let others = if others.is_empty() { String::new() } else { format!(" (or {})", others.join(", ")) };
    format!("{index}: {name}: {kind}, Vulkan {version}, {driver}, subgroups of {subgroup_size}{others}\n")
}
