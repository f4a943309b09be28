//! Compiled kernels: their launches, listings and stored form. The code is assembled, so no back end takes part.

mod launches;
mod listings;
mod stored;

use lanescope_agx::kernel::{Argument, Buffer, Content, Kernel};
use lanescope_agx::{Code, ListingStyle};
use lanescope_ir::interface::{Count, Interface, Number, Place, Resource};

/// A kernel `k` for one thread, whose arguments lie one behind another.
fn kernel(resources: &[(&str, Place)], contents: &[Content]) -> Kernel {
    let resource = |&(name, place): &(&str, Place)| Resource {
        used: !matches!(place, Place::PushReference { .. }),
        ..Resource::new(place, vec![name.to_owned()], Some(Number::U32))
    };
    let interface = Interface {
        entry: "k".to_owned(),
        workgroup_size: [1; 3],
        subgroup_size: 32,
        resources: resources.iter().map(resource).collect(),
        ..Interface::default()
    };
    let mut end = 0u32;
    let argument = |&content: &Content| {
        let offset = end.next_multiple_of(content.bytes().min(4));
        end = offset + content.bytes();
        Argument { offset, content }
    };
    Kernel { interface, arguments: contents.iter().map(argument).collect(), ..Kernel::default() }
}

/// The text is that of the entry point but for its `stop`, unless it has titles.
fn code(text: &str, kernel: Kernel) -> Code {
    let text = if text.contains("compute") { text.to_owned() } else { format!("compute shader:\n{text}\nstop\n") };
    let mut code = lanescope_agx::read("input", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let shader = &mut code.shaders[0];
    pad(&mut shader.bytes);
    shader.kernel = Some(Box::new(kernel));
    code
}

fn pad(bytes: &mut Vec<u8>) {
    bytes.extend([8, 0].repeat(bytes.len().wrapping_neg() % 64 / 2));
}

fn binding(binding: u32) -> Place {
    Place::Binding { set: 0, binding, count: Count::One }
}

fn buffer(resource: u32) -> Buffer {
    Buffer::Resource { resource, element: 0 }
}

fn listing(code: &Code) -> String {
    let mut text = Vec::new();
    lanescope_agx::print_listing(code, ListingStyle::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}
