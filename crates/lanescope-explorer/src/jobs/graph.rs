//! Lays a graph out. The page measures its nodes and draws them.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use lanescope::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::limits;

#[derive(Deserialize)]
pub(super) struct Shape {
    /// The width and height of each.
    nodes: Vec<[u16; 2]>,
    edges: Vec<[usize; 2]>,
    /// Whether edges lead to the right, and not down.
    sideways: bool,
}

/// The centre of each node, and the points of each edge. An edge from a node to itself has none.
pub(super) fn lay_out(Shape { nodes, edges, sideways }: &Shape) -> Result<Value, Diagnostic> {
    if nodes.len() > limits::GRAPH_NODES || edges.len() > limits::GRAPH_EDGES {
        let (most_nodes, most_edges) = (limits::GRAPH_NODES, limits::GRAPH_EDGES);
        return Err(Diagnostic::error(format!(
            "this graph has {} nodes and {} edges, and at most {most_nodes} and {most_edges} are drawn",
            nodes.len(),
            edges.len()
        )));
    }
    if edges.iter().flatten().any(|&node| node >= nodes.len()) {
        return Err(Diagnostic::error("an edge of this graph leads to no node"));
    }
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for (index, &[width, height]) in nodes.iter().enumerate() {
        let label = NodeLabel { width: width.into(), height: height.into(), ..NodeLabel::default() };
        graph.set_node(index.to_string(), Some(label));
    }
    for [from, to] in edges.iter().filter(|[from, to]| from != to) {
        graph.set_edge(from.to_string(), to.to_string(), Some(EdgeLabel::default()), None);
    }
    if !nodes.is_empty() {
        let rankdir = if *sideways { RankDir::LR } else { RankDir::TB };
        let options =
            LayoutOptions { rankdir, nodesep: 32.0, ranksep: 40.0, edgesep: 16.0, ..LayoutOptions::default() };
        dagre::layout(&mut graph, Some(options));
    }
    let centre = |index: usize| graph.node(&index.to_string()).map(|node| [node.x, node.y].map(|it| it.unwrap_or(0.0)));
    let points = |[from, to]: &[usize; 2]| {
        let points = graph.edge(&from.to_string(), &to.to_string(), None).into_iter().flat_map(|edge| &edge.points);
        points.map(|point| [point.x, point.y]).collect::<Vec<_>>()
    };
    Ok(json!({
        "nodes": (0..nodes.len()).map(|index| centre(index).unwrap_or_default()).collect::<Vec<_>>(),
        "edges": edges.iter().map(points).collect::<Vec<_>>(),
    }))
}
