//! Apple GPU machine code.

use lanescope_agx::kernel::FixedConstant;
use lanescope_agx::{Code, ListingStyle, Shader};
use lanescope_ir::Program;
use lanescope_ir::interface::Target;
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
            (kernel.origins, kernel.files) = (Vec::new(), Vec::new());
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
        let kernels = if choice.entry.is_none() { self.kernels()? } else { Vec::new() };
        if kernels.len() < 2 {
            return self.compile_for_agx([choice.clone()]).map(AgxCode);
        }
        let choices = kernels.into_iter().map(|kernel| KernelChoice { entry: Some(kernel), ..choice.clone() });
        self.compile_for_agx(choices).map(AgxCode)
    }

    pub(crate) fn compile_for_agx(&self, choices: impl IntoIterator<Item = KernelChoice>) -> Result<Code, Diagnostic> {
        let shaders = choices.into_iter().map(|choice| self.shader(&choice)).collect::<Result<_, _>>()?;
        Ok(Code { name: self.0.name().to_owned(), shaders, warnings: Vec::new() })
    }

    fn shader(&self, choice: &KernelChoice) -> Result<Shader, Diagnostic> {
        let name = self.0.name();
        check_subgroup_size(choice).map_err(|error| error.in_file(name))?;
        let program = ir::lower(self, choice, Target::Gpu, None)?;
        let variables = resource_variables(&program);
        let mut shader = lanescope_agx::compile(program).map_err(|error| ir::lowering_error(&self.0, error))?;
        let mut kernel = shader.kernel.take().expect("the back end describes its kernel");
        (kernel.variables, kernel.constants) = (variables, self.fixed_constants(choice)?);
        for file in kernel.files.iter_mut().filter(|file| file.name.is_empty()) {
            name.clone_into(&mut file.name);
        }
        kernel.validate(&shader).map_err(|cause| {
            Diagnostic::error(format!("`{}` does not fit an Apple GPU: {cause}", kernel.interface.entry)).in_file(name)
        })?;
        shader.kernel = Some(kernel);
        Ok(shader)
    }

    fn fixed_constants(&self, choice: &KernelChoice) -> Result<Vec<FixedConstant>, Diagnostic> {
        let mut constants = self.1.clone();
        // The catalog costs a pass over the whole module.
        if !choice.constants.is_empty() {
            let catalog = ir::catalog(&self.0)?;
            constants.extend(ir::fixed_constants(&catalog, &ir::specialize(&self.0, &catalog, &choice.constants)?));
        }
        Ok(constants)
    }
}

pub(crate) fn check_subgroup_size(choice: &KernelChoice) -> Result<(), Diagnostic> {
    match choice.subgroup_size {
        None | Some(32) => Ok(()),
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
