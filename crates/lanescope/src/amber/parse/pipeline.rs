//! `PIPELINE` and `DERIVE_PIPELINE`.

use std::collections::HashSet;

use lanescope_ir::image::Sampler;
use lanescope_launch::number::Value;

use super::buffer::value;
use super::cursor::Word;
use super::{Parser, Result};
use crate::amber::syntax::{Binding, Pipeline, Source, SubgroupSize, Target, View};
use crate::amber::types::Rules;

const STATEMENTS: [&str; 5] = ["ATTACH", "BIND", "SET", "SUBGROUP", "SHADER_OPTIMIZATION"];

/// spirv-opt's other passes can be left out.
const PASSES_THAT_CHANGE_RESULTS: [&str; 5] = [
    "--graphics-robust-access",
    "--set-spec-const-default-value",
    "--freeze-spec-const",
    "--convert-relaxed-to-half",
    "--switch-descriptorset",
];

/// What all derived pipelines of a script may take over from their parents, in buffers and constants.
const MAX_INHERITED: usize = 1 << 20;

/// The shader of a pipeline that has none yet.
const UNATTACHED: usize = usize::MAX;

impl<'s> Parser<'s> {
    pub(super) fn pipeline(&mut self, opener: Word<'s>) -> Result<()> {
        let (name, mut pipeline) = self.pipeline_head(opener)?;
        self.cursor.end_statement()?;
        while let Some(word) = self.cursor.next_in_block(opener)? {
            match word.text {
                "ATTACH" => self.attach(&mut pipeline)?,
                "BIND" | "SET" => {
                    let (target, source, sampler) = if word.text == "BIND" {
                        self.bind()?
                    } else {
                        self.set().map(|(target, source)| (target, source, None))?
                    };
                    pipeline.bindings.push(Binding { span: self.cursor.since(word), target, source, sampler });
                }
                "SUBGROUP" => self.subgroup(word, &mut pipeline)?,
                "SHADER_OPTIMIZATION" => {
                    self.shaders.used(&mut self.cursor)?;
                    while let Some(pass) = self.cursor.next_in_block(word)? {
                        if PASSES_THAT_CHANGE_RESULTS.iter().any(|name| pass.text.starts_with(name)) {
                            return Err(self
                                .cursor
                                .error(pass.span, format!("the pass `{}` is not supported", pass.shown())));
                        }
                    }
                    self.declared.skipped_optimizations.push(word.span);
                }
                _ => return Err(self.unknown(word, "command of a compute pipeline", &STATEMENTS)),
            }
            self.cursor.end_statement()?;
        }
        if pipeline.shader == UNATTACHED {
            return Err(self.cursor.error(name.span, "this pipeline has no shader").with_note("add `ATTACH shader`"));
        }
        // What comes later replaces what came before.
        let (mut targets, mut ids) = (HashSet::new(), HashSet::new());
        pipeline.bindings.reverse();
        pipeline.bindings.retain(|binding| targets.insert(binding.target.clone()));
        pipeline.bindings.reverse();
        pipeline.constants.reverse();
        pipeline.constants.retain(|constant| ids.insert(constant.0));
        self.pipelines.declare(&self.cursor, name, self.declared.pipelines.len())?;
        self.declared.pipelines.push(pipeline);
        Ok(())
    }

    fn pipeline_head(&mut self, opener: Word) -> Result<(Word<'s>, Pipeline)> {
        if opener.text == "PIPELINE" {
            let kind = self.cursor.word("`compute`")?;
            if kind.text != "compute" {
                return Err(self.cursor.unsupported(kind));
            }
            let (constants, bindings) = Default::default();
            let empty = Pipeline {
                shader: UNATTACHED,
                entry: None,
                constants,
                workgroup_size: None,
                subgroup_size: None,
                bindings,
            };
            return Ok((self.cursor.word("the pipeline's name")?, empty));
        }
        let name = self.cursor.word("the pipeline's name")?;
        self.cursor.keyword("FROM")?;
        let parent = &self.declared.pipelines[self.pipelines.used(&mut self.cursor)?];
        let size = |binding: &Binding| match &binding.source {
            Source::Views(views) => views.len(),
            Source::Samplers(samplers) => samplers.len(),
            _ => 1,
        };
        self.bindings_inherited += parent.bindings.iter().map(size).sum::<usize>() + parent.constants.len();
        if self.bindings_inherited > MAX_INHERITED {
            return Err(self
                .cursor
                .error(name.span, format!("derived pipelines inherit at most {MAX_INHERITED} bindings in all")));
        }
        Ok((name, parent.clone()))
    }

    fn attach(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let shader = self.shaders.used(&mut self.cursor)?;
        if std::mem::replace(&mut pipeline.shader, shader) != shader {
            (pipeline.entry, pipeline.constants, pipeline.workgroup_size) = Default::default();
        }
        while self.cursor.peek().is_some() {
            match self.cursor.one_of(&["ENTRY_POINT", "SPECIALIZE", "TYPE", "LOCAL_SIZE"])?.text {
                "ENTRY_POINT" => pipeline.entry = Some(self.cursor.word("the entry point's name")?.text.to_owned()),
                "SPECIALIZE" => pipeline.constants.push((self.cursor.count("the constant's id")?, self.typed_value()?)),
                "TYPE" => self.cursor.keyword("compute")?,
                _ => pipeline.workgroup_size = Some(self.three_counts("a workgroup's size")?),
            }
        }
        Ok(())
    }

    pub(super) fn three_counts(&mut self, what: &str) -> Result<[u32; 3]> {
        let [x, y, z] = ['x', 'y', 'z'].map(|axis| self.cursor.count(&format!("{what} along {axis}")));
        Ok([x?, y?, z?])
    }

    /// `AS type value`
    fn typed_value(&mut self) -> Result<Value> {
        self.cursor.keyword("AS")?;
        let (type_name, word) = (self.cursor.word("the type")?, self.cursor.word("the value")?);
        match self.shape(type_name, Rules::Std430)?.numbers[..] {
            [(_, number)] => value(&self.cursor, word, number),
            _ => Err(self.cursor.unexpected(type_name, "a scalar type")),
        }
    }

    /// What follows `KERNEL`.
    fn argument(&mut self) -> Result<Target> {
        self.cursor.one_of(&["ARG_NAME", "ARG_NUMBER"])?;
        Ok(Target::Argument(self.cursor.word("the argument")?.text.to_owned()))
    }

    fn set(&mut self) -> Result<(Target, Source)> {
        self.cursor.keyword("KERNEL")?;
        let target = self.argument()?;
        if self.cursor.eat("LOCAL_BYTES") {
            return Ok((target, Source::WorkgroupBytes(self.cursor.count("the number of bytes")?)));
        }
        Ok((target, Source::Value(self.typed_value()?)))
    }

    fn bind(&mut self) -> Result<(Target, Source, Option<Sampler>)> {
        let kind = self.cursor.word("`BUFFER`")?;
        let is_array = kind.text.ends_with("_ARRAY");
        let has_more = |parser: &Self, end: &str| is_array && parser.cursor.peek().is_some_and(|word| word.text != end);
        if matches!(kind.text, "SAMPLER" | "SAMPLER_ARRAY") {
            let mut samplers = Vec::new();
            while samplers.is_empty() || has_more(self, "DESCRIPTOR_SET") {
                samplers.push(self.samplers.used(&mut self.cursor)?);
            }
            return Ok((self.target()?, Source::Samplers(samplers), None));
        }
        if !matches!(kind.text, "BUFFER" | "BUFFER_ARRAY") {
            return Err(self.cursor.unsupported(kind));
        }
        let (mut views, mut sampler) = (Vec::new(), None);
        while views.is_empty() || has_more(self, "AS") {
            views.push(View { buffer: self.buffers.used(&mut self.cursor)?, offset: 0, length: None, level: 0 });
        }
        // Which of these a slot is follows from the module.
        if self.cursor.eat("AS") {
            let usage = self.cursor.word("the kind of buffer")?;
            match usage.text {
                "push_constant" => return Ok((Target::PushConstants, Source::Views(views), None)),
                "uniform"
                | "storage"
                | "uniform_dynamic"
                | "storage_dynamic"
                | "storage_image"
                | "sampled_image"
                | "uniform_texel_buffer"
                | "storage_texel_buffer" => {}
                "combined_image_sampler" => {
                    self.cursor.keyword("SAMPLER")?;
                    sampler = Some(self.samplers.used(&mut self.cursor)?);
                }
                _ => return Err(self.cursor.unsupported(usage)),
            }
        }
        let target = self.target()?;
        while self.cursor.peek().is_some() {
            let option = self.cursor.one_of(&["OFFSET", "DESCRIPTOR_OFFSET", "DESCRIPTOR_RANGE", "BASE_MIP_LEVEL"])?;
            let level = (option.text == "BASE_MIP_LEVEL").then(|| self.cursor.count("the level")).transpose()?;
            for view in &mut views {
                match option.text {
                    _ if let Some(level) = level => view.level = level,
                    "DESCRIPTOR_RANGE" if self.cursor.eat("-1") => view.length = None,
                    "DESCRIPTOR_RANGE" => view.length = Some(self.cursor.count("a range for each buffer")?.into()),
                    _ => view.offset += u64::from(self.cursor.count("an offset for each buffer")?),
                }
            }
        }
        Ok((target, Source::Views(views), sampler))
    }

    fn target(&mut self) -> Result<Target> {
        if self.cursor.one_of(&["DESCRIPTOR_SET", "KERNEL"])?.text == "KERNEL" {
            return self.argument();
        }
        let set = self.cursor.count("the set")?;
        self.cursor.keyword("BINDING")?;
        Ok(Target::Descriptor { set, binding: self.cursor.count("the binding")? })
    }

    /// Our subgroups are full wherever a workgroup's size allows it, and never vary.
    fn subgroup(&mut self, opener: Word, pipeline: &mut Pipeline) -> Result<()> {
        self.shaders.used(&mut self.cursor)?;
        while let Some(option) = self.cursor.next_in_block(opener)? {
            match option.text {
                "FULLY_POPULATED" | "VARYING_SIZE" => drop(self.cursor.one_of(&["on", "off"])?),
                "REQUIRED_SIZE" if self.cursor.eat("MIN") => pipeline.subgroup_size = Some(SubgroupSize::Least),
                "REQUIRED_SIZE" if self.cursor.eat("MAX") => pipeline.subgroup_size = Some(SubgroupSize::Most),
                "REQUIRED_SIZE" => pipeline.subgroup_size = Some(SubgroupSize::Exactly(self.cursor.count("the size")?)),
                _ => {
                    return Err(self.cursor.unexpected(option, "`FULLY_POPULATED`, `VARYING_SIZE` or `REQUIRED_SIZE`"));
                }
            }
        }
        Ok(())
    }
}
