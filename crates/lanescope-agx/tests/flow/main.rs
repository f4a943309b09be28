//! Blocks, live registers and inputs, of listings that are small enough to work out on paper.

mod blocks;
mod calls;
mod limits;
mod registers;

use lanescope_agx::flow::Flow;

/// Of each function, in the order of the listing.
#[track_caller]
fn flows(listing: &str) -> Vec<Flow> {
    let code = lanescope_agx::read("input", listing.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let shader = &code.shaders[0];
    shader.functions.iter().map(|function| Flow::of(shader, function)).collect()
}

#[track_caller]
fn kernel(body: &str) -> Flow {
    flows(&format!("compute shader:\n{body}")).remove(0)
}
