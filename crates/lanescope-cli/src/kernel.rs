//! What `run`, `compile` and `reflect` share: choosing one of a module's kernels, and the forms of flags.

use lanescope::KernelChoice;

#[derive(clap::Args)]
pub(crate) struct KernelArguments {
    /// The kernel, if there are several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The size of a workgroup, if the module states none
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = workgroup_size)]
    local: Option<[u32; 3]>,
    /// Set a specialization constant, a Metal function constant or a WGSL override, by id or by name
    #[arg(long, value_name = "ID=VALUE[,...]", value_delimiter = ',', value_parser = assignment)]
    spec: Vec<(String, String)>,
    /// Treat every function of the source as `optnone`: calls stay calls, and no arithmetic is fused
    #[arg(long)]
    optnone: bool,
}

impl KernelArguments {
    pub(crate) fn choice(&self) -> KernelChoice {
        let mut choice = KernelChoice::default();
        choice.entry.clone_from(&self.entry);
        choice.constants.clone_from(&self.spec);
        (choice.workgroup_size, choice.optnone) = (self.local, self.optnone);
        choice
    }
}

/// Splits `KEY=VALUE` at the first `=`.
pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it has no `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// One to three numbers. Those that are left out are 1.
pub(crate) fn dimensions(text: &str) -> Result<[u32; 3], String> {
    let mut sizes = [1; 3];
    for (axis, part) in text.split(',').enumerate() {
        let size = sizes.get_mut(axis).ok_or("there are at most three dimensions")?;
        *size = part.trim().parse().map_err(|_| format!("`{part}` is not a whole number below 2^32"))?;
    }
    Ok(sizes)
}

fn workgroup_size(text: &str) -> Result<[u32; 3], String> {
    let size = dimensions(text)?;
    if size.contains(&0) { Err("a workgroup cannot be empty".to_owned()) } else { Ok(size) }
}

pub(crate) fn subgroup_size(text: &str) -> Result<u32, &'static str> {
    let size = text.trim().parse().ok().filter(|size: &u32| size.is_power_of_two() && (4..=128).contains(size));
    size.ok_or("the subgroup sizes are 4, 8, 16, 32, 64 and 128")
}
