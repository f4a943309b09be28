//! Apple GPU machine code.

use std::sync::Arc;

use lanescope_agx::kernel::FixedConstant;
use lanescope_agx::{Code, ListingStyle, Shader};
use lanescope_ir::Program;
use lanescope_ir::interface::Target;
use lanescope_ir::origin::SourceFile;
use lanescope_ir::program::{Storage, Variable};

use crate::{Diagnostic, KernelChoice, Module, ir};

/// Machine code for the GPU of the M1 and M2, with its functions.
///
/// ```
/// let code = lanescope::AgxCode::read("a.s", b"get_sr r1, sr52\nstop\n")?;
/// assert!(code.listing().contains("72053400             get_sr           r1, sr52 (thread_index_in_simdgroup)"));
/// # Ok::<(), lanescope::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct AgxCode(pub(crate) Code);

impl AgxCode {
    /// The lanes of a subgroup, which cannot be changed.
    pub const LANES: u32 = 32;

    /// Reads an `agx-bin`, a Metal binary archive, a shader Mach-O, a listing, a hex dump or raw code. `name` is what diagnostics
    /// call the input.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        lanescope_agx::read(name, bytes).map(Self)
    }

    /// Like [`read`](Self::read), but `None` unless the bytes show by themselves what they are. Raw code does not.
    pub fn read_if_recognized(name: &str, bytes: &[u8]) -> Option<Result<Self, Diagnostic>> {
        lanescope_agx::read_if_recognized(name, bytes).map(|code| code.map(Self))
    }

    /// Every function, as applegpu's compiler explorer prints it. In code from [`Module::to_agx`], lines of comment
    /// tell what the uniforms hold, and quote the source if the module has lines.
    pub fn listing(&self) -> String {
        let mut text = Vec::new();
        lanescope_agx::print_listing(&self.0, ListingStyle::default(), &mut text)
            .expect("a vector takes all that is written");
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The contents of an `agx-bin` file, which every later release can [`read`](Self::read) and run. The same code
    /// always gives the same bytes. It fails if they would be more than 4 GiB.
    ///
    /// ```
    /// use lanescope::run::{Data, Dispatch, Launch};
    /// use lanescope::{AgxCode, KernelChoice, Module};
    ///
    /// # let listing = include_bytes!("../../../examples/saxpy.spvasm");
    /// let stored = Module::read("saxpy.spvasm", listing)?.to_agx(&KernelChoice::default())?.to_bytes()?;
    ///
    /// let code = AgxCode::read("saxpy.bin", &stored)?;
    /// let mut launch = Launch::default();
    /// launch.bindings = vec![("x".into(), Data::load("f32:3")?), ("y".into(), Data::load("f32:10")?)];
    /// launch.push_constants = Some(Data::load("f32:2")?);
    /// let mut dispatch = Dispatch::emulated(&code, launch)?;
    /// dispatch.run()?;
    /// assert_eq!(dispatch.buffer("y")?.bytes(), 16f32.to_le_bytes());
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let too_large =
            || Diagnostic::error("this is more than the 4 GiB that an agx-bin can hold").in_file(&self.0.name);
        lanescope_agx::write_container(&self.0).ok_or_else(too_large)
    }

    /// The same code without the source's text, and without the places that its instructions came from.
    pub fn without_source(mut self) -> Self {
        for kernel in self.0.shaders.iter_mut().filter_map(|shader| shader.kernel.as_mut()) {
            (kernel.origins, kernel.files) = (Vec::new(), Arc::default());
        }
        self
    }
}

impl Module {
    /// Compiles the chosen kernel for the GPU of the M1 and M2. If none is chosen, each kernel becomes one shader.
    ///
    /// A kernel that has no workgroup size, and is given none, gets code that suits any.
    ///
    /// ```
    /// use lanescope::{KernelChoice, Module};
    ///
    /// # let listing = include_bytes!("../../../examples/saxpy.spvasm");
    /// let code = Module::read("saxpy.spvasm", listing)?.to_agx(&KernelChoice::default())?;
    /// assert!(code.listing().starts_with("compute shader:\n# kernel `main`"));
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn to_agx(&self, choice: &KernelChoice) -> Result<AgxCode, Diagnostic> {
        self.compile_for_agx(choice, Unchosen::CompileAll).map(AgxCode)
    }

    pub(crate) fn compile_for_agx(&self, choice: &KernelChoice, unchosen: Unchosen) -> Result<Code, Diagnostic> {
        let name = self.0.name();
        check_subgroup_size(choice).map_err(|error| error.in_file(name))?;
        let mut lowering = ir::Lowering::new(self, choice, Target::Gpu)?;
        let catalog = &lowering.catalog;
        let constants = [self.1.clone(), ir::fixed_constants(catalog, &lowering.specialization.constants)].concat();
        let files = named_files(lowering.kernels.files(), name);
        let entries = match (&choice.entry, unchosen, catalog.entries.len()) {
            (None, Unchosen::CompileAll, 2..) => catalog.entries.iter().cloned().map(Some).collect(),
            _ => vec![choice.entry.clone()],
        };
        let shaders = entries.into_iter().map(|entry| self.shader(lowering.program(entry)?, &constants, &files));
        Ok(Code { name: name.to_owned(), shaders: shaders.collect::<Result<_, _>>()?, warnings: Vec::new() })
    }

    fn shader(
        &self,
        program: Program,
        constants: &[FixedConstant],
        files: &Arc<[SourceFile]>,
    ) -> Result<Shader, Diagnostic> {
        let variables = resource_variables(&program);
        let mut shader = lanescope_agx::compile(program).map_err(|error| ir::lowering_error(&self.0, error))?;
        let mut kernel = shader.kernel.take().expect("the back end describes its kernel");
        (kernel.variables, kernel.constants, kernel.files) = (variables, constants.to_vec(), Arc::clone(files));
        kernel.validate(&shader).map_err(|cause| {
            let message = format!("`{}` does not fit an Apple GPU: {cause}", kernel.interface.entry);
            Diagnostic::error(message).in_file(self.0.name())
        })?;
        shader.kernel = Some(kernel);
        Ok(shader)
    }
}

/// What to do with a module of several kernels if none is chosen.
#[derive(Clone, Copy)]
pub(crate) enum Unchosen {
    CompileAll,
    Refuse,
}

/// The module's name stands for a file that has none.
fn named_files(files: &[SourceFile], module_name: &str) -> Arc<[SourceFile]> {
    let name = |file: &SourceFile| if file.name.is_empty() { module_name.to_owned() } else { file.name.clone() };
    files.iter().map(|file| SourceFile { name: name(file), text: file.text.clone() }).collect()
}

pub(crate) fn check_subgroup_size(choice: &KernelChoice) -> Result<(), Diagnostic> {
    match choice.subgroup_size {
        None | Some(AgxCode::LANES) => Ok(()),
        Some(_) => Err(Diagnostic::error("the subgroups of an Apple GPU always have 32 lanes")),
    }
}

/// One for each of the interface's resources.
fn resource_variables(program: &Program) -> Vec<Variable> {
    let mut variables = vec![Variable::default(); program.interface.resources.len()];
    for global in program.globals.values() {
        if let Storage::Resource(index) = global.storage {
            variables[index] = Variable { size: 0, ..global.variable.clone() };
        }
    }
    variables
}
