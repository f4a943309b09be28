//! The client APIs that `--target-env` names.

use std::fmt;
use std::str::FromStr;

use crate::module::Version;

/// A client API in one version, or a version of SPIR-V alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    name: &'static str,
    newest: Version,
}

/// Each name, with the minor version of the newest SPIR-V that it takes.
#[rustfmt::skip]
const ENVIRONMENTS: [(&str, u8); 26] = [
    ("spv1.0", 0), ("spv1.1", 1), ("spv1.2", 2), ("spv1.3", 3), ("spv1.4", 4), ("spv1.5", 5), ("spv1.6", 6),
    ("vulkan1.0", 0), ("vulkan1.1", 3), ("vulkan1.1spv1.4", 4), ("vulkan1.2", 5), ("vulkan1.3", 6), ("vulkan1.4", 6),
    ("opencl1.2", 0), ("opencl2.0", 0), ("opencl2.1", 0), ("opencl2.2", 2),
    ("opencl1.2embedded", 0), ("opencl2.0embedded", 0), ("opencl2.1embedded", 0), ("opencl2.2embedded", 2),
    ("opengl4.0", 0), ("opengl4.1", 0), ("opengl4.2", 0), ("opengl4.3", 0), ("opengl4.5", 0),
];

impl Environment {
    /// The newest SPIR-V that the environment takes.
    pub fn version(self) -> Version {
        self.newest
    }

    pub(crate) fn is_vulkan(self) -> bool {
        self.name.starts_with("vulkan")
    }

    pub(crate) fn is_opencl(self) -> bool {
        self.name.starts_with("opencl")
    }
}

impl FromStr for Environment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = ENVIRONMENTS.into_iter().find(|&(name, _)| name == text);
        found.map(|(name, minor)| Self { name, newest: Version::new(1, minor) }).ok_or_else(|| {
            format!("unknown environment `{text}`; there are {}", ENVIRONMENTS.map(|(name, _)| name).join(", "))
        })
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
