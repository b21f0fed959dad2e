//! Spells the attributes of other versions of LLVM as LLVM 19 does.

use super::attributes::Holder;
use crate::ir::{Attribute, AttributeValue, Attributes};

/// The kinds of access, in the order of their bits: 1 reads and 2 writes.
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

/// How a function may access the memory of its arguments, that which the module cannot reach, and the rest.
#[derive(Clone, Copy, PartialEq)]
struct Effects([usize; 3]);

impl Effects {
    const ANY: Self = Self([3; 3]);

    /// The limit that one of LLVM 15's attributes of functions sets.
    fn of_keyword(name: &str) -> Option<Self> {
        Some(Self(match name {
            "readnone" => [0; 3],
            "readonly" => [1; 3],
            "writeonly" => [2; 3],
            "argmemonly" => [3, 0, 0],
            "inaccessiblememonly" => [0, 3, 0],
            "inaccessiblemem_or_argmemonly" => [3, 3, 0],
            _ => return None,
        }))
    }

    /// Reads the arguments of `memory`. A location that LLVM 19 lacks adds to the one that it was part of.
    fn parse(arguments: &str) -> Option<Self> {
        let (mut stated, mut added) = ([0; 3], [0; 3]);
        for item in arguments.split(',') {
            let (location, access) = item.split_once(':').unwrap_or(("", item));
            let access = ACCESSES.iter().position(|&known| known == access.trim())?;
            match location.trim() {
                "" => stated = [access; 3],
                "argmem" => stated[0] = access,
                "inaccessiblemem" => stated[1] = access,
                "target_mem0" | "target_mem1" => added[1] |= access,
                "errnomem" => added[2] |= access,
                _ => return None,
            }
        }
        Some(Self([0, 1, 2].map(|part| stated[part] | added[part])))
    }

    fn attribute(self) -> Attribute {
        let [arguments, inaccessible, other] = self.0;
        let differing = [("argmem", arguments), ("inaccessiblemem", inaccessible)]
            .into_iter()
            .filter(|&(_, access)| access != other)
            .map(|(location, access)| format!("{location}: {}", ACCESSES[access]));
        let default = (other != 0 || self.0 == [0; 3]).then(|| ACCESSES[other].to_owned());
        let items: Vec<_> = default.into_iter().chain(differing).collect();
        Attribute {
            name: "memory".into(),
            value: AttributeValue::Arguments(items.join(", ").into()),
        }
    }
}

/// The set of these attributes. What LLVM 19 cannot say of them is only a promise, and is left out.
pub(super) fn in_one_form(mut list: Vec<Attribute>, holder: Holder) -> Attributes {
    let mut limit = Effects::ANY;
    list.retain_mut(|attribute| {
        let respelled = match (&attribute.value, &*attribute.name) {
            (AttributeValue::Arguments(what), "captures") if **what == *"none" => {
                Some(Attribute { name: "nocapture".into(), value: AttributeValue::Flag })
            }
            (AttributeValue::Arguments(_) | AttributeValue::Flag, "captures") => None,
            (AttributeValue::Arguments(what), "memory") if **what != *"none" => {
                Effects::parse(what).map(Effects::attribute)
            }
            (AttributeValue::Range(low, end), _) => return low != end,
            (AttributeValue::Flag, name) if holder == Holder::Function => {
                let Some(Effects(allowed)) = Effects::of_keyword(name) else { return true };
                limit = Effects([0, 1, 2].map(|part| limit.0[part] & allowed[part]));
                None
            }
            _ => return true,
        };
        respelled.map(|respelled| *attribute = respelled).is_some()
    });
    list.extend((limit != Effects::ANY).then(|| limit.attribute()));
    list.into_iter().collect()
}
