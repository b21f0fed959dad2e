//! Chooses the selectors through which an export or a texture fetch reads a vector.
//!
//! Each lane is first given a meaning and then a channel, so no step has to undo another.

use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Value};

/// Selectors 0 to 3 are the channels.
const SEL_0: i64 = 4;
const SEL_1: i64 = 5;
const SEL_MASK: i64 = 7;

/// What a lane holds. Equal contents are equal bits.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Undefined,
    Constant(u64),
    /// A channel of another vector.
    Channel(Value, usize),
    Computed(Value),
}

/// The value whose register holds this one. llc's merger of vectors loses a lane if two have the
/// same register, so such lanes must count as equal.
fn holder(dag: &Dag, mut value: Value) -> Value {
    while matches!(dag.opcode(value), Opcode::BITCAST | Opcode::FREEZE) {
        value = dag.operand(value, 0);
    }
    value
}

fn content(dag: &Dag, lane: Value) -> Content {
    let lane = holder(dag, lane);
    if let Some([vector, index]) = dag.as_node(lane, Opcode::EXTRACT_VECTOR_ELT)
        && let Some(index @ 0..4) = dag.as_unsigned(index)
    {
        return Content::Channel(holder(dag, vector), index as usize);
    }
    match dag.as_bits(lane) {
        Some(bits) => Content::Constant(bits),
        None if dag.opcode(lane) == Opcode::UNDEF => Content::Undefined,
        None => Content::Computed(lane),
    }
}

/// A vector, and for each lane of `vector` the selector that reads it from there.
pub(super) fn optimize(dag: &mut Dag, vector: Value) -> (Value, [i64; 4]) {
    let is_float = dag.ty(vector).is_float();
    let built = holder(dag, vector);
    let Some(lanes) = dag.as_node::<4>(built, Opcode::BUILD_VECTOR) else {
        return (
            vector,
            if dag.opcode(vector) == Opcode::UNDEF { [SEL_MASK; 4] } else { [0, 1, 2, 3] },
        );
    };
    let contents = lanes.map(|lane| content(dag, lane));
    let mut selectors = contents.map(|content| match content {
        Content::Undefined => Some(SEL_MASK),
        // -0.0 has other bits.
        Content::Constant(0) => Some(SEL_0),
        Content::Constant(bits) if is_float && bits == 1f32.to_bits().into() => Some(SEL_1),
        _ => None,
    });

    // The lane that each channel holds. A lane of another vector has the first claim to the channel
    // that it is in already, and any other lane to its own.
    let mut channels = [None::<usize>; 4];
    for round in 0..3 {
        for lane in 0..4 {
            if selectors[lane].is_some() {
                continue;
            }
            let holds_it =
                |other: &Option<usize>| other.is_some_and(|x| contents[x] == contents[lane]);
            let wanted = match (round, contents[lane]) {
                (0, Content::Channel(_, channel)) => Some(channel),
                (0, _) => None,
                (1, _) => Some(lane),
                _ => channels.iter().position(Option::is_none),
            };
            let free = wanted.filter(|&channel| channels[channel].is_none());
            if let Some(channel) = channels.iter().position(holds_it).or(free) {
                channels[channel].get_or_insert(lane);
                selectors[lane] = Some(channel as i64);
            }
        }
    }
    let selectors = selectors.map(|selector| selector.expect("four lanes fit into four channels"));

    let held = channels.map(|lane| lane.map(|lane| contents[lane]));
    if let Some(Content::Channel(source, _)) = held.into_iter().flatten().next()
        && dag.ty(source).lanes() == 4
        && (0..4).all(|at| held[at].is_none_or(|content| content == Content::Channel(source, at)))
    {
        return (dag.bitcast(source, dag.ty(vector)), selectors);
    }
    let undefined = dag.undef(dag.ty(built).element());
    let lanes = channels.map(|lane| lane.map_or(undefined, |lane| lanes[lane]));
    (dag.node(Opcode::BUILD_VECTOR, dag.ty(built), &lanes), selectors)
}

#[cfg(test)]
mod tests {
    use super::{SEL_0, SEL_1, SEL_MASK, optimize};
    use crate::r600::{TABLES, reg};
    use isel_codegen::Build;
    use isel_runtime::{Dag, Opcode, Value, ValueType};

    const F32: ValueType = ValueType::F32;

    /// The bits of a lane, unless they are undefined. No two lanes of registers hold the same.
    fn read(dag: &Dag, value: Value, lane: usize) -> Option<u64> {
        match (dag.opcode(value), dag.operands(value)) {
            (Opcode::UNDEF, _) => None,
            (Opcode::BUILD_VECTOR, lanes) => read(dag, lanes[lane], 0),
            (Opcode::BITCAST, &[same]) => read(dag, same, lane),
            (Opcode::EXTRACT_VECTOR_ELT, &[vector, at]) => {
                read(dag, vector, dag.payload(at) as usize)
            }
            (Opcode::COPY_FROM_REG, _) => Some((100 + 4 * value.index() + lane) as u64),
            _ => Some(dag.as_bits(value).expect("all else is a constant")),
        }
    }

    fn select(dag: &Dag, vector: Value, selector: i64) -> Option<u64> {
        match selector {
            0..4 => read(dag, vector, selector as usize),
            SEL_0 => Some(0f32.to_bits().into()),
            SEL_1 => Some(1f32.to_bits().into()),
            SEL_MASK => None,
            _ => panic!("{selector} is no selector"),
        }
    }

    fn float(dag: &mut Dag, number: f32) -> Value {
        dag.constant(F32, number.to_bits().into())
    }

    #[test]
    fn every_lane_of_every_vector_reads_as_it_did() {
        let dag = &mut Dag::new(&TABLES.description);
        let source = dag.copy_from_reg(F32.vector(4), reg::T0_XYZW, false);
        let other = dag.copy_from_reg(F32.vector(4), reg::T1_XYZW, false);
        let mut choices = Vec::from([0.0, -0.0, 1.0].map(|number| float(dag, number)));
        choices.extend([reg::T2_X, reg::T2_Y].map(|name| dag.copy_from_reg(F32, name, false)));
        choices.extend([dag.undef(F32), dag.lane(other, 1)]);
        let of_source = [0, 1, 2, 3].map(|lane| dag.lane(source, lane));
        choices.extend(of_source);

        let count = choices.len();
        for number in 0..count.pow(4) {
            let picks = [0, 1, 2, 3].map(|digit| number / count.pow(digit) % count);
            let lanes = picks.map(|pick| choices[pick]);
            let before = dag.node(Opcode::BUILD_VECTOR, F32.vector(4), &lanes);
            let (after, selectors) = optimize(dag, before);
            for (lane, selector) in selectors.into_iter().enumerate() {
                let case = || format!("lane {lane} of {picks:?}, through {selectors:?}");
                assert_eq!(select(dag, after, selector), read(dag, before, lane), "{}", case());

                let first_equal = lanes.iter().position(|&other| other == lanes[lane]).unwrap();
                let home = of_source.iter().position(|&other| other == lanes[lane]);
                let expected = match (picks[lane], home) {
                    (0, _) => SEL_0,
                    (2, _) => SEL_1,
                    (5, _) => SEL_MASK,
                    // The lane of the other vector may have taken channel Y.
                    (_, Some(home)) if home != 1 || !picks.contains(&6) => home as i64,
                    _ => selectors[first_equal],
                };
                assert_eq!(selector, expected, "{}", case());
            }
        }
    }

    #[test]
    fn an_integer_with_the_bits_of_one_is_no_selector() {
        let dag = &mut Dag::new(&TABLES.description);
        let lanes = [0, 1, 1f32.to_bits(), 1].map(|bits| dag.word(bits));
        let vector = dag.node(Opcode::BUILD_VECTOR, ValueType::V4I32, &lanes);
        assert_eq!(optimize(dag, vector).1, [SEL_0, 1, 2, 1]);
    }
}
