//! One dispatch, with every slot resolved.

/// What a runner needs beside the program. The runner changes the buffers in place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// The number of workgroups in each dimension.
    pub groups: [u32; 3],
    /// At most one for each element of each resource, in that order.
    pub bindings: Vec<Binding>,
}

/// The data of one resource, or of one element of an array of buffers.
///
/// The runner writes the address of a bound push reference over the push constants, which must reach that far.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// An index into the interface's resources.
    pub resource: usize,
    /// The index within an array of buffers, else 0.
    pub element: u32,
    pub contents: Contents,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// A buffer, the push constants, or an argument that is passed by value.
    Bytes(Vec<u8>),
    /// This many bytes of workgroup memory.
    Local(u32),
}
