//! Finds what a misspelt name may have meant.

/// A longer name gets no suggestion, since the time of a comparison grows with its square.
const LONGEST_NAME: usize = 200;

/// The names among `known` that the fewest edits make of `name`, if that is at most `reach`, in
/// alphabetical order. An edit adds, drops or changes a character, or swaps two. A name that differs
/// only in case needs none.
pub fn nearest_names<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    mut reach: usize,
) -> Vec<&'a str> {
    let mut nearest = vec![];
    if name.len() > LONGEST_NAME {
        return nearest;
    }
    for other in known {
        if other == name || other.len().abs_diff(name.len()) > reach {
            continue;
        }
        let distance =
            if other.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(name, other) };
        if distance < reach {
            reach = distance;
            nearest.clear();
        }
        if distance == reach {
            nearest.push(other);
        }
    }
    nearest.sort_unstable();
    nearest.dedup();
    nearest
}

#[cfg(test)]
mod tests {
    use super::nearest_names;

    #[test]
    fn only_the_nearest_within_reach_are_given() {
        let known = ["store", "load", "loan", "LAOD", "load"];
        assert_eq!(nearest_names("laod", known, 2), ["LAOD"]);
        assert_eq!(nearest_names("loa", known, 2), ["load", "loan"]);
        assert_eq!(nearest_names("sotre", known, 1), ["store"]);
        assert!(nearest_names("stow", known, 1).is_empty());
    }
}
