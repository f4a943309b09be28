//! Moves pure instructions out of the loops in which their arguments do not change.

use crate::flow::{Flow, homes};
use crate::function::Function;

pub fn hoist(function: &mut Function) {
    let flow = Flow::new(function);
    let mut homes = homes(function);
    for position in (0..function.layout.len()).filter(|&position| flow.innermost[position].is_some()) {
        let block = function.layout[position];
        let mut body = std::mem::take(&mut function.blocks[block].body);
        body.retain(|&value| {
            let node = &function.nodes[value];
            let latest = node.args.iter().map(|&arg| homes[arg]).max().unwrap_or(0);
            let outermost = if node.op.is_pure() { flow.loop_entered(latest, position) } else { None };
            if let Some((header, _)) = outermost {
                homes[value] = header - 1;
                function.blocks[function.layout[header - 1]].body.push(value);
            }
            outermost.is_none()
        });
        function.blocks[block].body = body;
    }
}
