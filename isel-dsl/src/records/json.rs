//! Records as JSON, the way `llvm-tblgen --dump-json` prints them.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value as Json, json};

use super::op::Op;
use super::{RecordId, Records, Value, View};
use crate::source::Sources;

/// A member of the root object. A def is turned into JSON only as it is written.
enum Member {
    Def(RecordId),
    Ready(Json),
}

impl Records {
    /// Writes all defs as `llvm-tblgen --dump-json` does.
    pub fn print_json(&self, sources: &Sources, out: &mut dyn io::Write) -> io::Result<()> {
        let mut instances: BTreeMap<_, _> =
            self.classes().map(|id| (self.name(id), vec![])).collect();
        let mut root = BTreeMap::new();
        for id in self.sorted(self.defs()) {
            for class in self.ancestry_names(id) {
                instances.entry(class).or_default().push(self.name(id));
            }
            root.insert(self.name(id), Member::Def(id));
        }
        root.entry("!tablegen_json_version").or_insert(Member::Ready(json!(1)));
        root.insert("!instanceof", Member::Ready(json!(instances)));
        for (index, (name, member)) in root.into_iter().enumerate() {
            let member = match member {
                Member::Def(id) => self.def_to_json(id, sources),
                Member::Ready(json) => json,
            };
            write!(out, "{}{}:{member}", if index == 0 { '{' } else { ',' }, json!(name))?;
        }
        writeln!(out, "}}")
    }

    /// Writes an object with only these of the defs.
    pub fn print_defs_as_json(
        &self,
        ids: &[RecordId],
        sources: &Sources,
        out: &mut dyn io::Write,
    ) -> io::Result<()> {
        let defs = ids.iter().map(|&id| (self.name(id), self.def_to_json(id, sources)));
        writeln!(out, "{}", defs.collect::<Json>())
    }

    fn ancestry_names(&self, id: RecordId) -> Vec<&str> {
        let mut classes = vec![];
        self.ancestry(id, &mut classes);
        classes.into_iter().map(|class| self.name(class)).collect()
    }

    fn def_to_json(&self, id: RecordId, sources: &Sources) -> Json {
        let uses = self.places.uses(self.record(id).trail);
        let uses = uses.iter().filter(|outer| outer.is_listed).map(|outer| outer.span);
        let locations = std::iter::once(self.span(id)).chain(uses).map(|span| {
            let location = sources.location(span);
            format!("{}:{}", location.path.file_name().unwrap_or_default().display(), location.line)
        });
        let loose = self.shape(id).layout.fields.iter().filter(|field| field.is_loose);
        let mut object = json!({
            "!anonymous": self.is_anonymous(id),
            "!fields": loose.map(|field| self.text(field.name)).collect::<Json>(),
            "!locs": locations.collect::<Json>(),
            "!name": self.name(id),
            "!superclasses": self.ancestry_names(id),
        });
        for (name, value) in self.fields(id) {
            object[self.text(name)] = self.value_to_json(value);
        }
        object
    }

    fn value_to_json(&self, value: Value) -> Json {
        let variable = |value| self.as_str(self.terms.open(value, Op::Var)?[0]);
        let mut object = match self.view(value) {
            View::Unset => return Json::Null,
            View::Bit(bit) => return u8::from(bit).into(),
            View::Int(int) => return int.into(),
            View::Str(text) => return text.into(),
            View::Bits(values) | View::List(values) => {
                return values.iter().map(|&value| self.value_to_json(value)).collect();
            }
            View::Def(id) => json!({ "kind": "def", "def": self.name(id) }),
            View::Dag(dag) => {
                let args = dag.args().map(|arg| {
                    let name = arg.name.map(|name| self.text(name));
                    Json::Array(vec![self.value_to_json(arg.value), name.into()])
                });
                let mut object = json!({ "kind": "dag" });
                object["args"] = args.collect();
                object["operator"] = self.value_to_json(dag.operator);
                if let Some(name) = dag.name {
                    object["name"] = self.text(name).into();
                }
                object
            }
            View::Unresolved => {
                let bit = self.terms.open(value, Op::BitOf);
                let bit = bit.and_then(|bit| Some((variable(bit[0])?, bit[1].as_index())));
                match (variable(value), bit) {
                    (Some(name), _) => json!({ "kind": "var", "var": name }),
                    (_, Some((name, index))) => {
                        json!({ "kind": "varbit", "var": name, "index": index })
                    }
                    _ => json!({ "kind": "complex" }),
                }
            }
        };
        object["printable"] = self.display(value).to_string().into();
        object
    }
}
