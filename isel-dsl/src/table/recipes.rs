//! Encodes the steps that build a pattern's result.

use index_vec::IndexVec;
use isel_runtime::format::{Field, Input, List, Role, Step as Code};
use isel_runtime::{Opcode, Register, ValueType};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::pools::Pools;
use super::{Calls, Numbering};
use crate::model::{Model, Properties, RegisterId, TransformInput, TypeId, Width};
use crate::patterns::{
    Analysis, InstructionStep, Name, Outcome, Pattern, Recipe, RecipeId, Step, Use,
};

/// A matched value that a recipe starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Argument {
    Matched(Name),
    /// The result with this index of a complex pattern.
    Yielded(Name, usize),
    Register(RegisterId),
    /// A value that has this integer variable as its type, or names it.
    Width(TypeId),
}

/// What a pattern's checks must know about its recipe.
pub(super) struct Encoded {
    pub offset: u32,
    pub arguments: Vec<Argument>,
    /// It takes a chain, glue or a memory access, so the matched nodes that have one are folded.
    pub takes_effects: bool,
    pub variadic_from: Option<usize>,
}

pub(super) struct Recipes<'a> {
    analysis: &'a Analysis,
    numbering: &'a Numbering,
    encoded: IndexVec<RecipeId, Option<Encoded>>,
    offsets: FxHashMap<Vec<u8>, u32>,
    bytes: Vec<u8>,
}

impl<'a> Recipes<'a> {
    pub fn new(analysis: &'a Analysis, numbering: &'a Numbering) -> Self {
        let encoded = analysis.patterns.recipes.iter().map(|_| None).collect();
        Self { analysis, numbering, encoded, offsets: FxHashMap::default(), bytes: Vec::new() }
    }

    /// `None` if the pattern is a refusal.
    pub fn of(
        &mut self,
        pattern: &Pattern,
        calls: &mut Calls,
        pools: &mut Pools,
    ) -> Option<&Encoded> {
        let Outcome::Replace { recipe: id, .. } = pattern.outcome else { return None };
        Some(self.encoded[id].get_or_insert_with(|| {
            let (model, recipe) = (&self.analysis.model, &self.analysis.patterns.recipes[id]);
            let mut arguments = Vec::new();
            for argument in recipe.steps.iter().filter_map(argument) {
                arguments.extend((!arguments.contains(&argument)).then_some(argument));
            }
            let variables = variables(model, recipe);
            let first_width = arguments.len() as u32;
            arguments.extend(variables.iter().map(|&(_, base, _)| Argument::Width(base)));
            let variadic_from = recipe.steps.iter().find_map(|step| match step {
                Step::Instruction(instruction) => instruction.variadic_from,
                _ => None,
            });
            let mut writer = Writer {
                model,
                numbering: self.numbering,
                calls,
                pools,
                out: Vec::new(),
                outputs: Vec::new(),
                has_variables: model.types.iter().any(|ty| ty.width.is_some()),
                arguments: &arguments,
                shared: Vec::new(),
                next_value: arguments.len() as u32,
            };
            (recipe.results.len() as u32).write(&mut writer.out);
            variadic_from.map_or(0, |listed| listed as u32 + 1).write(&mut writer.out);
            let mut roles: Vec<_> =
                recipe.steps.iter().map(|step| declared_role(model, step)).collect();
            let takes_effects =
                roles.iter().any(|role| !(*role - Role::REST - Role::ORDERED).is_empty());
            complete_roles(recipe, &mut roles);
            for (&(variable, _, halves), index) in variables.iter().zip(first_width..) {
                let (ty, input) =
                    (writer.pools.ty(self.numbering.types[variable]), Input::Value(index));
                Code::BindType { ty, input: input.encode(), halves }.write(&mut writer.out);
            }
            writer.steps(recipe, &roles);
            let offset = *self.offsets.entry(writer.out).or_insert_with_key(|bytes| {
                self.bytes.extend_from_slice(bytes);
                (self.bytes.len() - bytes.len()) as u32
            });
            Encoded { offset, arguments, takes_effects, variadic_from }
        }))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

fn argument(step: &Step) -> Option<Argument> {
    match *step {
        Step::Matched(name) => Some(Argument::Matched(name)),
        Step::ComplexResult { name, index } => Some(Argument::Yielded(name, index)),
        Step::RegisterInput(register) => Some(Argument::Register(register)),
        _ => None,
    }
}

/// The integer variables of a result, each with the matched one that it is so many halves of.
fn variables(model: &Model, recipe: &Recipe) -> Vec<(TypeId, TypeId, u8)> {
    let types = recipe.steps.iter().flat_map(|step| match step {
        Step::Constant { ty, .. } | Step::Transform { ty, .. } | Step::Type(ty) => {
            std::slice::from_ref(ty)
        }
        Step::Node { types, .. } => types,
        _ => &[],
    });
    let mut variables: Vec<_> = types
        .filter_map(|&ty| match *model.types[ty].width.as_ref()? {
            Width::Any { .. } => Some((ty, ty, 2)),
            Width::Halves(base, halves) => Some((ty, base, halves)),
            Width::Given(_) => None,
        })
        .collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// The matched values that reach the results on more than one way, as operands of nodes.
fn repeated_arguments(recipe: &Recipe) -> SmallVec<[Argument; 2]> {
    let mut ways: SmallVec<[u8; 16]> = smallvec![0; recipe.steps.len()];
    recipe
        .results
        .iter()
        .for_each(|at| ways[usize::from(at.step)] = ways[usize::from(at.step)].saturating_add(1));
    let (mut seen, mut repeated) = (SmallVec::<[_; 8]>::new(), SmallVec::new());
    for (index, step) in recipe.steps.iter().enumerate().rev() {
        let (operands, copies): (&[_], &[_]) = match step {
            Step::Node { operands, .. } => (operands, &[]),
            Step::Instruction(it) => (&it.operands, &it.copies),
            _ => (&[], &[]),
        };
        // A node that nothing uses is there for its effect.
        let own = ways[index].max(1);
        for at in operands.iter().chain(copies.iter().map(|(_, at)| at)) {
            ways[usize::from(at.step)] = ways[usize::from(at.step)].saturating_add(own);
        }
        if let Some(argument) = argument(step).filter(|_| ways[index] > 0) {
            repeated.extend((ways[index] > 1 || seen.contains(&argument)).then_some(argument));
            seen.push(argument);
        }
    }
    repeated
}

fn declared_role(model: &Model, step: &Step) -> Role {
    let wanted = match step {
        Step::Instruction(step) => [
            step.chain,
            step.in_glue,
            step.out_glue,
            step.memory_operands,
            step.variadic_from.is_some(),
            step.is_ordered,
        ],
        &Step::Node { operator, .. } => [
            Properties::HAS_CHAIN,
            Properties::IN_GLUE | Properties::OPT_IN_GLUE,
            Properties::OUT_GLUE,
            Properties::MEM_OPERAND,
            Properties::empty(),
            Properties::empty(),
        ]
        .map(|any| model.operators[operator].properties.intersects(any)),
        _ => return Role::empty(),
    };
    let roles =
        [Role::CHAIN, Role::GLUE_IN, Role::GLUE_OUT, Role::MEMORY, Role::REST, Role::ORDERED];
    roles.into_iter().zip(wanted).filter_map(|(role, wanted)| wanted.then_some(role)).collect()
}

/// Marks the roots. A chain or glue that no instruction asks for goes to the last, lest it be lost.
fn complete_roles(recipe: &Recipe, roles: &mut [Role]) {
    for result in &recipe.results {
        roles[usize::from(result.step)] |= Role::ROOT;
    }
    let makes_node = |step: &Step| matches!(step, Step::Instruction(_) | Step::Node { .. });
    let Some(last) = recipe.steps.iter().rposition(makes_node) else { return };
    if recipe.results.is_empty() {
        roles[last] |= Role::ROOT;
    }
    if matches!(recipe.steps[last], Step::Instruction(_)) {
        let taken: Role = roles.iter().copied().collect();
        roles[last] |= (Role::CHAIN | Role::GLUE_IN | Role::GLUE_OUT) - taken;
    }
}

struct Writer<'a> {
    model: &'a Model,
    numbering: &'a Numbering,
    calls: &'a mut Calls,
    pools: &'a mut Pools,
    out: Vec<u8>,
    /// The results of each step so far.
    outputs: Vec<SmallVec<[Input; 2]>>,
    has_variables: bool,
    arguments: &'a [Argument],
    /// Where each step is written whose result later steps may share.
    shared: Vec<(std::ops::Range<usize>, Input)>,
    next_value: u32,
}

impl Writer<'_> {
    fn steps(&mut self, recipe: &Recipe, roles: &[Role]) {
        if !recipe.dropped_flags.is_empty() {
            Code::DropFlags { flags: recipe.dropped_flags.bits().into() }.write(&mut self.out);
        }
        let repeated = repeated_arguments(recipe);
        for (step, &role) in recipe.steps.iter().zip(roles) {
            let outputs = match step {
                Step::Instruction(instruction) => self.instruction(instruction, role),
                Step::Node { operator, types, operands } => {
                    let (opcode, mut role) = (self.numbering.opcodes[*operator], role);
                    // Where a variable is one of the types, only the match tells which is the wider.
                    let resizes = [
                        Opcode::ZERO_EXTEND,
                        Opcode::SIGN_EXTEND,
                        Opcode::ANY_EXTEND,
                        Opcode::TRUNCATE,
                    ];
                    let is_scalar = |&ty: &TypeId| self.model.types[ty].vector.is_none();
                    role.set(
                        Role::RESIZE,
                        self.has_variables
                            && resizes.contains(&opcode)
                            && types.iter().all(is_scalar),
                    );
                    let opcode = opcode.index() as u32;
                    let list = List::encode(
                        types.iter().map(|&ty| self.pools.ty(self.numbering.types[ty])),
                    );
                    let operands = self.inputs(operands);
                    let code =
                        Code::Node { opcode, role, types: List(&list), operands: List(&operands) };
                    if types.len() == 1 && (role - Role::RESIZE).is_empty() {
                        smallvec![self.write(code)]
                    } else {
                        code.write(&mut self.out);
                        types.iter().map(|_| self.new_value()).collect()
                    }
                }
                _ if argument(step).is_some_and(|it| repeated.contains(&it)) => {
                    let input = self.operand(step).encode();
                    smallvec![self.write(Code::Repeat { input })]
                }
                _ => smallvec![self.operand(step)],
            };
            self.outputs.push(outputs);
        }
        Code::Finish { results: List(&self.inputs(&recipe.results)) }.write(&mut self.out);
    }

    fn input(&self, Use { step, result }: Use) -> u32 {
        self.outputs[usize::from(step)][usize::from(result)].encode()
    }

    fn inputs(&self, uses: &[Use]) -> Vec<u8> {
        List::encode(uses.iter().map(|&x| self.input(x)))
    }

    fn new_value(&mut self) -> Input {
        self.next_value += 1;
        Input::Value(self.next_value - 1)
    }

    /// Writes a step with one result and no effect, unless the recipe has it already. The DAG would give
    /// the same node again. An opaque transform may do anything, and so is not shared.
    fn write(&mut self, code: Code<'_>) -> Input {
        let start = self.out.len();
        code.write(&mut self.out);
        let earlier = self.shared.iter().find(|it| self.out[it.0.clone()] == self.out[start..]);
        if let Some(&(_, value)) = earlier.filter(|_| !matches!(code, Code::Transform { .. })) {
            self.out.truncate(start);
            return value;
        }
        let value = self.new_value();
        self.shared.push((start..self.out.len(), value));
        value
    }

    fn leaf(&mut self, opcode: Opcode, ty: ValueType, payload: u64) -> Input {
        Input::Leaf(self.pools.leaf(opcode, Some(ty), payload))
    }

    /// An immediate operand is an integer with the same bits, whatever the operand holds.
    fn constant_type(&self, ty: TypeId, immediate: bool) -> Option<ValueType> {
        self.numbering.types[ty].map(|ty| match ty.bits() {
            _ if !immediate => ty,
            bits @ 1..=64 if ty.is_int() || ty.is_float() => ValueType::int(bits),
            _ => ValueType::I64,
        })
    }

    /// A step with one result that is not a node with operands.
    fn operand(&mut self, step: &Step) -> Input {
        let numbering = self.numbering;
        match *step {
            Step::Constant { value, ty, immediate } => match self.constant_type(ty, immediate) {
                Some(ty) if immediate => {
                    self.leaf(Opcode::TARGET_CONSTANT, ty, value as u64 & ty.mask())
                }
                ty => {
                    let ty = self.pools.ty(ty);
                    self.write(Code::Constant {
                        ty,
                        immediate: immediate.into(),
                        bits: value as u64,
                    })
                }
            },
            Step::Convert { input, immediate } => {
                self.write(Code::Convert { input: self.input(input), immediate: immediate.into() })
            }
            Step::Transform { transform: id, ref inputs, ty, immediate } => {
                let transform = self.calls.transform(self.model, id);
                let takes_node = matches!(self.model.transforms[id].input, TransformInput::Node(_));
                if takes_node && !self.model.rust_code_blocks {
                    return self.write(Code::Transform { transform, input: self.input(inputs[0]) });
                }
                let (ty, inputs) =
                    (self.pools.ty(self.constant_type(ty, immediate)), self.inputs(inputs));
                self.write(Code::Compute {
                    transform,
                    ty,
                    immediate: immediate.into(),
                    inputs: List(&inputs),
                })
            }
            Step::Register { register, ty } => {
                let register =
                    register.map_or(isel_runtime::PhysReg::NONE, |id| numbering.registers[id]);
                let payload = Register::from(register).to_raw();
                Input::Leaf(self.pools.leaf(Opcode::REGISTER, numbering.types[ty], payload))
            }
            Step::Class(class) => self.leaf(
                Opcode::TARGET_CONSTANT,
                ValueType::I32,
                numbering.classes[class].0.into(),
            ),
            Step::SubReg(index) => self.leaf(
                Opcode::TARGET_CONSTANT,
                ValueType::I32,
                numbering.subregs[index].0.into(),
            ),
            Step::CondCode(code) => {
                let code = numbering.cond_codes[code].map_or(0, |code| code.to_raw());
                self.leaf(Opcode::CONDCODE, ValueType::CHAIN, code.into())
            }
            Step::Type(ty) if self.model.types[ty].width.is_some() => {
                let ty = self.pools.ty(numbering.types[ty]);
                self.write(Code::NameType { ty })
            }
            Step::Type(ty) => {
                let named = numbering.types[ty].unwrap_or(ValueType::I64);
                self.leaf(Opcode::VALUETYPE, ValueType::CHAIN, named.to_raw().into())
            }
            Step::Matched(_) | Step::ComplexResult { .. } | Step::RegisterInput(_) => {
                let position = self.arguments.iter().position(|&it| Some(it) == argument(step));
                Input::Value(position.expect("each is listed") as u32)
            }
            Step::Node { .. } | Step::Instruction(_) => unreachable!("these have operands"),
        }
    }

    fn instruction(&mut self, step: &InstructionStep, role: Role) -> SmallVec<[Input; 2]> {
        let mut operands = self.inputs(&step.operands);
        for &(register, input) in &step.copies {
            let register = self.numbering.registers[register].number().into();
            self.write(Code::InRegister { register, input: self.input(input) })
                .encode()
                .write(&mut operands);
        }
        // A machine node's implicit results are a prefix of its implicit defs, so gaps are filled.
        let explicit = step.types.len() - step.implicit_results.len();
        let defs = &self.model.instructions[step.instruction].implicit_defs;
        let place = |register| explicit + defs.iter().position(|def| def == register).unwrap_or(0);
        let places: SmallVec<[usize; 2]> =
            (0..explicit).chain(step.implicit_results.iter().map(place)).collect();
        let count = places.iter().max().map_or(0, |last| last + 1);
        let mut types: SmallVec<[_; 2]> = smallvec![Some(ValueType::UNTYPED); count];
        for (&place, &ty) in places.iter().zip(&step.types) {
            types[place] = self.numbering.types[ty];
        }
        let types = List::encode(types.into_iter().map(|ty| self.pools.ty(ty)));
        let instruction = self.numbering.instructions[step.instruction].0;
        Code::Instruction { instruction, role, types: List(&types), operands: List(&operands) }
            .write(&mut self.out);
        let first = self.next_value;
        self.next_value += count as u32;
        places.into_iter().map(|place| Input::Value(first + place as u32)).collect()
    }
}
