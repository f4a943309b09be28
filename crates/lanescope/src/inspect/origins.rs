//! The place that a user can see for each instruction of a module.

use std::sync::Arc;

use lanescope_ir::Kernels;
use lanescope_ir::origin::{SourceFile, SourcePosition};
use lanescope_spirv::Module;

use super::Place;

/// Text that places lead into, and that is none of the project's files.
#[derive(Clone, Debug)]
pub struct Document {
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Origins {
    /// By the instruction's byte offset.
    places: Vec<(u32, Place)>,
    pub documents: Vec<Document>,
    /// Lines of the input, if that is a listing with a source of its own, each with its place there.
    pub echoes: Vec<(Place, Place)>,
}

/// The names of the files that can be shown.
pub(super) struct Shown(Vec<Option<Arc<str>>>);

impl Origins {
    /// For what one of our compilers has made, whose lines are those of the project's files.
    pub(super) fn of_compiled(module: &Module) -> Self {
        let Ok(kernels) = Kernels::new(module) else { return Self::default() };
        let shown = Shown(kernels.files().iter().map(|file| Some(file.name.as_str().into())).collect());
        Self { places: shown.places(&kernels), ..Self::default() }
    }

    /// For a module that is the input. It leads to the source that it embeds, and else to `own_line`.
    pub(super) fn of_input(module: &Module, own_line: impl Fn(usize) -> Option<u32>) -> Self {
        let (own, mut origins) = (Self::of_own_lines(module, own_line), Self::default());
        if let Ok(kernels) = Kernels::new(module) {
            let (shown, documents) = Shown::embedded(kernels.files(), module.name());
            (origins.places, origins.documents) = (shown.places(&kernels), documents);
        }
        if origins.places.is_empty() {
            return own;
        }
        origins.echoes = own.places.into_iter().filter_map(|(offset, own)| Some((own, origins.at(offset)?))).collect();
        origins
    }

    pub(super) fn of_own_lines(module: &Module, own_line: impl Fn(usize) -> Option<u32>) -> Self {
        let file: Arc<str> = module.name().into();
        let offsets = module.instructions().map(lanescope_spirv::Instruction::offset);
        let place = |offset| Some((offset as u32, Place { file: Arc::clone(&file), line: own_line(offset)? }));
        Self { places: offsets.filter_map(place).collect(), ..Self::default() }
    }

    pub(super) fn of_documents(documents: Vec<Document>) -> Self {
        Self { documents, ..Self::default() }
    }

    pub(super) fn at(&self, offset: u32) -> Option<Place> {
        let index = self.places.binary_search_by_key(&offset, |&(offset, _)| offset).ok()?;
        Some(self.places[index].1.clone())
    }
}

impl Shown {
    /// Those whose text is embedded. None gets the name of the input, which is another text.
    pub(super) fn embedded(files: &[SourceFile], input: &str) -> (Self, Vec<Document>) {
        let mut documents = Vec::new();
        let names = files.iter().map(|SourceFile { name, text }| {
            let name = if name.is_empty() || name == input { format!("source of {input}") } else { name.clone() };
            documents.push(Document { name: name.clone(), text: text.clone()? });
            Some(name.into())
        });
        (Self(names.collect()), documents)
    }

    pub(super) fn place(&self, position: SourcePosition) -> Option<Place> {
        Some(Place { file: self.0.get(position.file as usize)?.clone()?, line: position.line })
    }

    fn places(&self, kernels: &Kernels) -> Vec<(u32, Place)> {
        kernels.positions().filter_map(|(offset, position)| Some((offset, self.place(position)?))).collect()
    }
}
