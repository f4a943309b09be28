//! Strongly connected components, for loops in control flow and recursion in calls.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The components that `start` reaches. Each comes before those that lead to it.
pub(crate) fn components<N: Copy + Eq + Hash>(start: N, successors: impl Fn(N) -> Vec<N>) -> Vec<Vec<N>> {
    // Gabow's path-based algorithm: `boundaries` marks where `open` may still split into components.
    let mut places: FxHashMap<N, Option<usize>> = FxHashMap::from_iter([(start, Some(0))]);
    let (mut open, mut boundaries, mut found) = (vec![start], vec![0], Vec::new());
    let mut path = vec![(0, successors(start))];
    while let Some((place, pending)) = path.last_mut() {
        let Some(next) = pending.pop() else {
            if boundaries.pop_if(|boundary| boundary == place).is_some() {
                let component = open.split_off(*place);
                places.extend(component.iter().map(|&node| (node, None)));
                found.push(component);
            }
            path.pop();
            continue;
        };
        match places.get(&next) {
            Some(None) => {}
            Some(&Some(earlier)) => while boundaries.pop_if(|boundary| *boundary > earlier).is_some() {},
            None => {
                places.insert(next, Some(open.len()));
                boundaries.push(open.len());
                path.push((open.len(), successors(next)));
                open.push(next);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn cycles_are_grouped_and_come_after_what_they_reach() {
        let edges = [vec![1], vec![2, 4], vec![3], vec![1, 2], vec![4]];
        let mut found = super::components(0usize, |node| edges[node].clone());
        found[1].sort_unstable();
        assert_eq!(found, [vec![4], vec![1, 2, 3], vec![0]]);
    }
}
