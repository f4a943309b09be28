//! What `run` and `test` share: where a kernel runs, and which faults are looked for.

use std::num::NonZeroUsize;
use std::time::Duration;

use lanescope::AgxCode;
use lanescope::run::{Allowance, Launch, Runner, vulkan};

use crate::failure::Failure;
use crate::kernel::subgroup_size;

#[derive(clap::Args)]
#[command(next_help_heading = "Finding faults")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub(crate) struct FaultArguments {
    /// cpu, agx (our code for an Apple GPU, emulated) or vulkan; several run one after another [default: cpu, or agx for Apple GPU code]
    #[arg(long, value_name = "RUNNER[,...]", value_delimiter = ',')]
    pub on: Vec<Runner>,
    /// Lanes in a subgroup, a power of two from 4 to 128; several run one after another [default: what the module demands, else 32 or the device's]
    #[arg(long, value_name = "N[,N...]", value_delimiter = ',', value_parser = subgroup_size)]
    subgroup: Vec<u32>,
    /// Fill only N lanes of each subgroup, while the kernel is told the whole size
    #[arg(long, value_name = "N")]
    fill: Option<u32>,
    /// Also find data races, uninitialized reads and reads of inactive lanes
    #[arg(long)]
    pub check: bool,
    /// Name the first operation that makes a NaN or an infinity
    #[arg(long)]
    pub nan: bool,
    /// Name operations whose result is undefined, such as a division by zero
    #[arg(long)]
    pub undefined: bool,
    /// Let a load outside a buffer give 0 and drop such a store, with no finding
    #[arg(long)]
    robust: bool,
    /// Drop findings of this kind, or only those on this line
    #[arg(long, value_name = "KIND[:[FILE:]LINE]")]
    allow: Vec<Allowance>,
    /// The limit on steps, which ends an endless loop
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Threads to spread the workgroups over [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The Vulkan device, by its index or a part of its name in `lanescope devices` [default: the first real GPU]
    #[arg(long, value_name = "DEVICE")]
    device: Option<String>,
    /// How long a Vulkan device may take for a dispatch [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

/// One run of a sweep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variant {
    pub runner: Runner,
    pub subgroup_size: Option<u32>,
}

impl FaultArguments {
    /// With no data yet.
    pub(crate) fn launch(&self) -> Launch {
        let mut launch = Launch::default();
        launch.filled_lanes = self.fill;
        (launch.check, launch.find_not_finite, launch.find_undefined) = (self.check, self.nan, self.undefined);
        (launch.robust, launch.max_steps, launch.threads) = (self.robust, self.max_steps, self.threads);
        (launch.allowed, launch.device, launch.timeout) = (self.allow.clone(), self.device.clone(), self.timeout);
        launch
    }

    /// Each runner at each size. What is sure to be refused is refused before the first of them runs.
    pub(crate) fn variants(&self, default: Runner, launch: &Launch) -> Result<Vec<Variant>, Failure> {
        let runners = if self.on.is_empty() { vec![default] } else { self.on.clone() };
        runners.iter().try_for_each(|&runner| launch.clone().suit(runner, &runners)).map_err(Failure::Usage)?;
        let mut sizes: Vec<_> = self.subgroup.iter().copied().map(Some).collect();
        if sizes.len() * runners.len() > 1
            && runners.contains(&Runner::Agx)
            && sizes.iter().any(|&it| it != Some(AgxCode::LANES))
        {
            return Err(Failure::usage(format!(
                "`--on agx` has subgroups of {} lanes only, so sweep sizes without it",
                AgxCode::LANES
            )));
        }
        if sizes.is_empty() {
            // Runners are compared at one size where they can be, or a difference would say little about them.
            let follows_device =
                runners.contains(&Runner::Vulkan) && runners.contains(&Runner::Cpu) && !runners.contains(&Runner::Agx);
            sizes.push(
                follows_device.then(|| vulkan::device(self.device.as_deref())).transpose()?.map(|it| it.subgroup_size),
            );
        }
        let mut variants = Vec::new();
        for variant in
            runners.iter().flat_map(|&runner| sizes.iter().map(move |&subgroup_size| Variant { runner, subgroup_size }))
        {
            if !variants.contains(&variant) {
                variants.push(variant);
            }
        }
        Ok(variants)
    }
}

impl Variant {
    /// The launch without the choices that are for the other runners of its sweep.
    pub(crate) fn suited(self, mut launch: Launch, sweep: &[Self]) -> Result<Launch, Failure> {
        let runners: Vec<_> = sweep.iter().map(|variant| variant.runner).collect();
        launch.kernel.subgroup_size = self.subgroup_size;
        launch.suit(self.runner, &runners).map_err(Failure::Usage)?;
        Ok(launch)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it is no number of seconds above 0")
}
