//! The engine on small listings. Each case gives only the body of its kernel, over the declarations in `PRELUDE`.

mod calls;
mod faults;
mod ordering;

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;

use lanescope_cpu::{Kernel, Settings};
use lanescope_ir::interface::Specialization;
use lanescope_launch::{Binding, Contents, Finding, FindingKind, Launch};

/// `%cN` is the constant N. In the kernel, `%data` points to the buffer, `%id` is the global id and `%me` the local one.
const PRELUDE: &str = "%void = OpTypeVoid\n%bool = OpTypeBool\n%u8 = OpTypeInt 8 0\n%u32 = OpTypeInt 32 0\n%u64 = OpTypeInt 64 0
%v3 = OpTypeVector %u32 3\n%p_v3 = OpTypePointer Input %v3\n%p_word = OpTypePointer CrossWorkgroup %u32
%p_byte = OpTypePointer CrossWorkgroup %u8\n%p_shared = OpTypePointer Workgroup %u32\n%p_own = OpTypePointer Function %u32
%kernel = OpTypeFunction %void %p_word\n%unary = OpTypeFunction %u32 %u32\n%global = OpVariable %p_v3 Input
%local = OpVariable %p_v3 Input\n%cell = OpVariable %p_shared Workgroup";

#[derive(Clone)]
struct Case<'a> {
    decorations: &'a str,
    /// Further types, constants and functions.
    declarations: &'a str,
    body: &'a str,
    groups: u32,
    size: u32,
    subgroup: u32,
    words: usize,
    settings: Settings,
}

fn case(body: &str) -> Case<'_> {
    let settings = Settings { check: true, max_steps: 100_000, ..Settings::default() };
    Case { decorations: "", declarations: "", body, groups: 1, size: 8, subgroup: 4, words: 8, settings }
}

struct Outcome {
    words: Vec<u32>,
    findings: Vec<Finding>,
}

impl Case<'_> {
    fn unchecked(mut self, threads: usize) -> Self {
        (self.settings.check, self.settings.threads) = (false, NonZeroUsize::new(threads));
        self
    }

    fn listing(&self) -> String {
        let Self { decorations, declarations, body, .. } = self;
        let text = format!("{declarations} {body}");
        let mut numbers: Vec<u32> =
            text.split_whitespace().filter_map(|word| word.strip_prefix("%c")?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let constants: Vec<_> = numbers.iter().map(|number| format!("%c{number} = OpConstant %u32 {number}")).collect();
        format!(
            "OpCapability Kernel\nOpCapability Addresses\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %main \"main\"
            %file = OpString \"case.cl\"\nOpName %data \"data\"\nOpName %cell \"cell\"\n{decorations}
            OpDecorate %global BuiltIn GlobalInvocationId\nOpDecorate %local BuiltIn LocalInvocationId
            {PRELUDE}\n{}\n{declarations}
            %main = OpFunction %void None %kernel\n%data = OpFunctionParameter %p_word\n%start = OpLabel
            %ids = OpLoad %v3 %global\n%id = OpCompositeExtract %u32 %ids 0\n%locals = OpLoad %v3 %local
            %me = OpCompositeExtract %u32 %locals 0\n%mine = OpPtrAccessChain %p_word %data %id
            {body}\nOpReturn\nOpFunctionEnd",
            constants.join("\n")
        )
    }

    fn try_run(&self) -> Result<Outcome, lanescope_cpu::Error> {
        let module = lanescope_spirv::read("case.spvasm", self.listing().as_bytes()).unwrap();
        let choices = Specialization {
            workgroup_size: Some([self.size, 1, 1]),
            subgroup_size: Some(self.subgroup),
            ..Specialization::default()
        };
        let buffer = Binding { resource: 0, element: 0, contents: Contents::Bytes(vec![0; 4 * self.words]) };
        let mut launch = Launch { groups: [self.groups, 1, 1], bindings: vec![buffer] };
        let kernel = Kernel::new(lanescope_ir::lower(&module, &choices).unwrap(), &launch, &self.settings)?;
        let findings = kernel.dispatch(&mut launch, &AtomicU64::new(0)).findings;
        let Contents::Bytes(bytes) = &launch.bindings[0].contents else { unreachable!() };
        Ok(Outcome { words: bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(), findings })
    }

    /// The buffer after a run without findings.
    #[track_caller]
    fn gives(&self) -> Vec<u32> {
        let outcome = self.try_run().unwrap();
        assert_eq!(outcome.findings, []);
        outcome.words
    }

    /// The only finding, which must be of this kind.
    #[track_caller]
    fn finds(&self, kind: FindingKind) -> Finding {
        let [finding] = <[Finding; 1]>::try_from(self.try_run().unwrap().findings).unwrap();
        assert_eq!(finding.kind, kind, "{}", finding.message);
        finding
    }
}

fn line(side: &lanescope_launch::Side) -> Option<u32> {
    side.stack[0].source.map(|position| position.line)
}
