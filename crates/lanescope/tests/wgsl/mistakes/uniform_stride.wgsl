struct Taps { taps: array<f32, 4> }
@group(0) @binding(0) var<uniform> taps: Taps; // error: stride 4
