//! What a misspelt name may have meant.

/// Longer names are not compared, which takes time by the product of the lengths.
const MAX_COMPARED_LENGTH: usize = 128;

/// The candidate that is the fewest edits from `name`, if those change at most a third of it.
///
/// Case costs nothing, and swapping two neighbours is one edit. Of equally near candidates the first wins. The name
/// itself is never suggested.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_within(name.len() / 3, name, candidates.into_iter().filter(|&other| other != name))
}

/// Like [`nearest`], with another limit on the edits. It may give the name itself.
pub fn nearest_within<'a>(
    most_edits: usize,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if name.len() > MAX_COMPARED_LENGTH {
        return None;
    }
    let wanted = name.to_ascii_lowercase();
    let comparable = candidates.into_iter().filter(|other| other.len().abs_diff(name.len()) <= most_edits);
    let ranked = comparable.map(|other| (strsim::osa_distance(&wanted, &other.to_ascii_lowercase()), other));
    ranked.filter(|&(edits, _)| edits <= most_edits).min_by_key(|&(edits, _)| edits).map(|(_, other)| other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_name_is_found_and_a_far_one_is_not() {
        let known = ["reduce", "reduce_max", "scan", "span"];
        assert_eq!(nearest("redcue", known), Some("reduce"));
        assert_eq!(nearest("REDUCE_MAX", known), Some("reduce_max"));
        assert_eq!(nearest("sxan", known), Some("scan"));
        assert_eq!(nearest("scan", known), Some("span"));
        assert_eq!(nearest("sort", known), None);
        assert_eq!(nearest("", known), None);
    }
}
