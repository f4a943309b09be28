//! Recordings of one subgroup. Every expected line, mask and value is worked out from the kernel's source.

mod calls;
mod findings;
mod grids;
mod inputs;
mod limits;
mod steps;
mod variables;

use lanescope::run::recording::{Recording, Subgroup, record};
use lanescope::run::{Data, Launch};
use lanescope::{Module, glsl, metal};

/// The first line of `body` is line 1. It has `i`, the local index, and the buffers `ints` and `floats`.
fn glsl(size: u32, body: &str) -> Module {
    let source = format!(
        "#version 450
        layout(local_size_x = {size}) in;
        layout(binding = 0) buffer Ints {{ int ints[]; }};
        layout(binding = 1) buffer Floats {{ float floats[]; }};
        #define i int(gl_LocalInvocationIndex)
        #line 1\n{body}"
    );
    let compiled = glsl::Program::new().unit("kernel.comp", source).with_lines().compile();
    compiled.module.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics))
}

fn metal(source: &str) -> Module {
    let compiled = metal::Program::new("kernel.metal", source).with_lines().compile();
    compiled.module.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics))
}

/// For subgroups of four lanes.
fn launch(bindings: &[(&str, &str)]) -> Launch {
    let mut launch = Launch::default();
    launch.kernel.subgroup_size = Some(4);
    launch.bindings = bindings.iter().map(|&(slot, data)| (slot.to_owned(), Data::load(data).unwrap())).collect();
    launch
}

/// Sixteen numbers in each of the buffers that [`glsl`] declares.
fn glsl_launch() -> Launch {
    launch(&[("0", "zeros:64"), ("1", "zeros:64")])
}

fn metal_launch() -> Launch {
    let mut launch = launch(&[("0", "zeros:64")]);
    launch.kernel.workgroup_size = Some([4, 1, 1]);
    launch
}

fn subgroup(workgroup: u32, index: u32) -> Subgroup {
    Subgroup { workgroup: [workgroup, 0, 0], index }
}

/// Also checks what holds for every recording.
fn recorded(module: &Module, launch: Launch, subgroup: Subgroup) -> Recording {
    let recording = record(module, launch, subgroup).unwrap();
    assert_eq!((recording.calls[0].caller, &recording.calls[0].place), (None, &None));
    for (number, call) in recording.calls.iter().enumerate().skip(1) {
        assert!(call.caller.is_some_and(|caller| caller < number) && call.place.is_some());
    }
    for step in &recording.steps {
        assert!(step.active != 0 && step.active.ilog2() < recording.invocations.len() as u32);
        let stack: Vec<_> = std::iter::successors(Some(step.call), |&call| recording.calls[call].caller).collect();
        for write in &step.writes {
            assert!(recording.variables[write.variable].call.is_none_or(|call| stack.contains(&call)));
            assert!(write.cells.iter().all(|cell| step.active >> cell.lane & 1 == 1));
        }
    }
    recording
}

fn of_glsl(body: &str) -> Recording {
    recorded(&glsl(4, body), glsl_launch(), subgroup(0, 0))
}

fn of_metal(source: &str) -> Recording {
    recorded(&metal(source), metal_launch(), subgroup(0, 0))
}

/// Reads a recording as the lane view does.
trait Reading {
    fn line(&self, step: usize) -> u32;
    /// The line and the active lanes of each step.
    fn trail(&self) -> Vec<(u32, u128)>;
    fn steps_on(&self, line: u32) -> Vec<usize>;
    /// The lanes' values after a step, with `-` for none, of each variable with this name that the step's call can see.
    fn rows(&self, step: usize, name: &str) -> Vec<String>;
    fn row(&self, step: usize, name: &str) -> String;
    /// The same after the last step on a line.
    fn after(&self, line: u32, name: &str) -> String;
    fn names(&self, call: Option<usize>) -> Vec<&str>;
}

impl Reading for Recording {
    fn line(&self, step: usize) -> u32 {
        self.steps[step].place.source.as_ref().unwrap().1
    }

    fn trail(&self) -> Vec<(u32, u128)> {
        self.steps.iter().enumerate().map(|(number, step)| (self.line(number), step.active)).collect()
    }

    fn steps_on(&self, line: u32) -> Vec<usize> {
        (0..self.steps.len()).filter(|&step| self.line(step) == line).collect()
    }

    fn rows(&self, step: usize, name: &str) -> Vec<String> {
        let is_seen = |&number: &usize| {
            let variable = &self.variables[number];
            variable.name == name && variable.call.is_none_or(|call| call == self.steps[step].call)
        };
        let replay = |variable| {
            let mut lanes = vec!["-".to_owned(); self.invocations.len()];
            let writes = self.steps[..=step].iter().flat_map(|step| &step.writes);
            for cell in writes.filter(|write| write.variable == variable).flat_map(|write| &write.cells) {
                let element = cell.element.as_ref().map_or(String::new(), |element| format!("{element}="));
                lanes[cell.lane as usize] = element + &cell.value;
            }
            lanes.join(" ")
        };
        (0..self.variables.len()).filter(is_seen).map(replay).collect()
    }

    fn row(&self, step: usize, name: &str) -> String {
        let [row] = self.rows(step, name).try_into().unwrap_or_else(|_| panic!("`{name}` in {:?}", self.variables));
        row
    }

    fn after(&self, line: u32, name: &str) -> String {
        self.row(*self.steps_on(line).last().unwrap(), name)
    }

    fn names(&self, call: Option<usize>) -> Vec<&str> {
        self.variables.iter().filter(|variable| variable.call == call).map(|variable| variable.name.as_str()).collect()
    }
}
