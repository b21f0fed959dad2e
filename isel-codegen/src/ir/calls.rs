//! Finds intrinsics by their names, and replaces their calls by other code.

use super::{
    Builder, CallSite, Flags, Function, Global, GlobalId, GlobalKind, Instruction, Module, Op,
    Operand, Type, TypeId, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A call that [`Module::replace_calls`] has found.
#[non_exhaustive]
pub struct IntrinsicCall {
    /// The instruction.
    pub id: ValueId,
    /// The function that it is in.
    pub caller: GlobalId,
    /// The intrinsic.
    pub callee: GlobalId,
    /// The type of its result.
    pub ty: TypeId,
    /// What it may assume.
    pub flags: Flags,
    /// What it states.
    pub site: CallSite,
    /// Its arguments.
    pub arguments: Vec<Operand>,
}

impl Module {
    /// Offers `replace` each call of an intrinsic that `choose` gives a rule for, with a builder that
    /// inserts before the call. If it gives a new value, the call goes and that is its result.
    ///
    /// `choose` gets a name without `llvm.` and without the suffixes for its types, and any declaration.
    /// An intrinsic whose calls have all gone loses its declaration, and can be called with other types.
    pub fn replace_calls<R: Copy>(
        &mut self,
        choose: impl Fn(&str, Option<&Function>) -> Option<R>,
        mut replace: impl FnMut(R, &mut Builder<'_>, &IntrinsicCall) -> Option<Operand>,
    ) {
        let chosen = |(id, global): (GlobalId, &Global)| {
            let name = global.as_intrinsic().filter(|_| global.as_definition().is_none())?;
            Some((id, choose(stem(name.strip_prefix("llvm.")?), global.as_function())?))
        };
        let rules: FxHashMap<GlobalId, R> = self.globals().filter_map(chosen).collect();
        if rules.is_empty() {
            return;
        }
        let mut kept = FxHashSet::default();
        for caller in self.definitions() {
            self.edit_body(caller, |module, body| {
                let found = |call: &Instruction| {
                    let Op::Call(site) = call.op else { return None };
                    let callee = body
                        .operands(call)
                        .first()?
                        .global()
                        .filter(|it| rules.contains_key(it))?;
                    let (site, arguments) =
                        (body.call_site(site).clone(), body.arguments(call).to_vec());
                    let &Instruction { id, ty, flags, .. } = call;
                    Some(IntrinsicCall { id, caller, callee, ty, flags, site, arguments })
                };
                let calls: Vec<_> = body.all_instructions().filter_map(found).collect();
                let mut results = FxHashMap::default();
                // From the last to the first, a block that is split moves few instructions.
                for call in calls.iter().rev() {
                    match replace(
                        rules[&call.callee],
                        &mut Builder::before(module, body, call.id),
                        call,
                    ) {
                        None => _ = kept.insert(call.callee),
                        Some(result) => {
                            results.insert(call.id, result);
                            body.remove(call.id);
                        }
                    }
                }
                if !results.is_empty() {
                    body.replace_operands(|operand| results.get(&operand.value()?).copied());
                }
            });
        }
        for id in rules.into_keys().filter(|id| !kept.contains(id)) {
            self.global_mut(id).kind = GlobalKind::Intrinsic;
        }
    }
}

/// An intrinsic's name without the suffixes for its types.
pub fn stem(mut name: &str) -> &str {
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, last)| is_type_suffix(last)) {
        name = rest;
    }
    name
}

/// Whether a part of an intrinsic's name spells a type that it is overloaded on.
pub(crate) fn is_type_suffix(part: &str) -> bool {
    let digits_after = |prefix| {
        part.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["i", "f", "bf", "v", "p", "a"].into_iter().any(digits_after)
        || part.starts_with("sl_")
        || part.starts_with("s_")
        // LLVM corrects any suffix, and tinygrad writes the type's own name.
        || matches!(part, "half" | "bfloat" | "float" | "double")
}

impl Module {
    /// The intrinsic with a name such as `llvm.ctpop`, followed by a suffix for each of `overloads`.
    /// Unlike a bare name, that cannot clash with a declaration for other types.
    pub fn overloaded_intrinsic(&mut self, name: &str, overloads: &[TypeId]) -> GlobalId {
        let types = &self.types;
        let suffix =
            |&ty: &TypeId| match (types.address_space(ty), types.get(ty), types.value_type(ty)) {
                (Some(space), Type::Vector(_, lanes), _) => format!(".v{lanes}p{space}"),
                (Some(space), ..) => format!(".p{space}"),
                (None, _, Some(ty)) => format!(".{ty}"),
                _ => String::new(),
            };
        let name: String =
            std::iter::once(name.to_owned()).chain(overloads.iter().map(suffix)).collect();
        self.intrinsic(&name)
    }
}

impl Builder<'_> {
    /// Copies bytes between two objects.
    pub fn copy_bytes(&mut self, to: Operand, from: Operand, size: u64) {
        let arguments =
            [to, from, Operand::from_bits(TypeId::I64, size), Operand::from_bits(TypeId::I1, 0)];
        self.call_overloaded(
            "llvm.memcpy",
            &[to.ty, from.ty, TypeId::I64],
            TypeId::VOID,
            &arguments,
        );
    }

    /// Calls an [overloaded intrinsic](Module::overloaded_intrinsic).
    pub fn call_overloaded(
        &mut self,
        name: &str,
        overloads: &[TypeId],
        result: TypeId,
        arguments: &[Operand],
    ) -> Operand {
        let callee = self.module.overloaded_intrinsic(name, overloads);
        let address = self.module.address_of(callee);
        self.call_indirect(CallSite::default(), result, address, arguments)
    }
}
