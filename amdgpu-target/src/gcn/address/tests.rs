//! The addressing modes that no `Contract` can state: the hardware must form the address that was
//! matched, from an immediate that its field holds.

use crate::gcn::{Gcn, Generation, Hooks, Inst, TABLES, node};
use isel_codegen::{Build, Options};
use isel_runtime::oracle::contract::hold;
use isel_runtime::{Dag, InstId, Opcode, Site, Value, ValueType};
use std::ops::Range;

const I32: ValueType = ValueType::I32;
const I64: ValueType = ValueType::I64;
const CPUS: [&str; 7] = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"];

fn check(
    cpus: &[&str],
    ty: ValueType,
    rebuild: impl Fn(&mut Gcn, &mut Dag, Site) -> Option<Value>,
) {
    for cpu in cpus {
        let gcn = &mut Gcn::new(&Options::new(*cpu)).unwrap();
        match hold(&TABLES, &[ty], |dag, site| rebuild(gcn, dag, site)) {
            Ok(agreed) => assert!(agreed > 0, "{cpu}: nothing matched"),
            Err(why) => panic!("{cpu}:{why}"),
        }
    }
}

/// The sum of unsigned registers and an immediate.
fn sum(
    dag: &mut Dag,
    ty: ValueType,
    registers: &[Value],
    immediate: i64,
    field: Range<i64>,
) -> Option<Value> {
    assert!(field.contains(&immediate), "{immediate} is outside {field:?}");
    let start = dag.constant(ty, immediate as u64);
    Some(registers.iter().fold(start, |sum, &register| {
        let [register] =
            dag.as_node(register, InstId::from(Inst::V_MOV_B32_e32).into()).unwrap_or([register]);
        let term = dag.resize(Opcode::ZERO_EXTEND, register, ty);
        dag.binary(Opcode::ADD, sum, term)
    }))
}

fn flat_field(gcn: &Gcn) -> Range<i64> {
    match gcn.subtarget.generation {
        Generation::Gfx10 => -2048..2048,
        Generation::Gfx12 => -(1 << 23)..1 << 23,
        _ => -4096..4096,
    }
}

/// The bytes that a scalar load's immediate stands for, and their limits.
fn scalar_field(gcn: &Gcn, immediate: i64) -> (i64, Range<i64>) {
    match gcn.subtarget.generation {
        Generation::Gfx6 | Generation::Gfx7 => (4 * immediate, 0..1024),
        Generation::Gfx12 => (immediate, 0..1 << 23),
        _ => (immediate, 0..1 << 20),
    }
}

fn descriptor_base(dag: &Dag, descriptor: Value) -> Value {
    dag.as_node::<2>(descriptor, node::descriptor_of).unwrap()[0]
}

#[test]
fn scalar_base_and_vector_offset() {
    check(&CPUS[3..], I64, |gcn, dag, site| {
        let (base, offset, immediate) = gcn.scalar_base_address(dag, site.value)?;
        assert!(!dag.is_divergent(base));
        sum(dag, I64, &[base, offset], immediate, flat_field(gcn))
    });
}

#[test]
fn global_memory_through_a_buffer() {
    check(&CPUS[..2], I64, |gcn, dag, site| {
        let (vector, descriptor, scalar, immediate) = gcn.addr64_address(dag, site.value)?;
        assert!(!dag.is_divergent(descriptor));
        sum(dag, I64, &[vector, descriptor_base(dag, descriptor), scalar], immediate, 0..4096)
    });
    check(&CPUS[..2], I64, |gcn, dag, site| {
        let (descriptor, scalar, immediate) = gcn.resource_address(dag, site.value)?;
        assert!(!dag.is_divergent(descriptor));
        sum(dag, I64, &[descriptor_base(dag, descriptor), scalar], immediate, 0..4096)
    });
}

#[test]
fn scalar_loads() {
    check(&CPUS, I64, |gcn, dag, site| {
        let (base, immediate) = gcn.scalar_address(dag, site.value)?;
        let (bytes, field) = scalar_field(gcn, immediate);
        sum(dag, I64, &[base], bytes, field)
    });
    check(&["gfx700"], I64, |gcn, dag, site| {
        let (base, dwords) = gcn.scalar_literal_address(dag, site.value)?;
        sum(dag, I64, &[base], 4 * dwords, 0..1 << 32)
    });
    check(&CPUS[..3], I64, |gcn, dag, site| {
        let (base, offset) = gcn.scalar_register_address(dag, site.value)?;
        sum(dag, I64, &[base, offset], 0, 0..1)
    });
    check(&CPUS[3..], I64, |gcn, dag, site| {
        let (base, offset, immediate) = gcn.scalar_sum_address(dag, site.value)?;
        let (bytes, field) = scalar_field(gcn, immediate);
        sum(dag, I64, &[base, offset], bytes, field)
    });
}

#[test]
fn data_share() {
    check(&CPUS, I32, |gcn, dag, site| {
        let (base, immediate) = gcn.lds_address(dag, site.value)?;
        sum(dag, I32, &[base], immediate, 0..1 << 16)
    });
    check(&CPUS, I32, |gcn, dag, site| {
        let (base, first, second) = gcn.lds_pair_address(dag, site.value, site.parent)?;
        assert!(second == first + 1 && second < 256);
        let half = i64::from(dag.memory(site.parent)?.ty.bytes() / 2);
        sum(dag, I32, &[base], first * half, 0..255 * half)
    });
}

#[test]
fn private_memory() {
    check(&CPUS[..5], I32, |gcn, dag, site| {
        let (vector, _, scalar, immediate) = gcn.private_address(dag, site.value)?;
        sum(dag, I32, &[vector, scalar], immediate, 0..4096)
    });
    check(&CPUS[..5], I32, |gcn, dag, site| {
        let (_, scalar, immediate) = gcn.private_offset(dag, site.value)?;
        sum(dag, I32, &[scalar], immediate, 0..4096)
    });
    check(&CPUS[3..], I32, |gcn, dag, site| {
        let (scalar, immediate) = gcn.scratch_scalar_address(dag, site.value)?;
        assert!(!dag.is_divergent(scalar));
        sum(dag, I32, &[scalar], immediate, flat_field(gcn))
    });
    check(&CPUS[5..], I32, |gcn, dag, site| {
        let (vector, scalar, immediate) = gcn.scratch_mixed_address(dag, site.value)?;
        assert!(!dag.is_divergent(scalar));
        sum(dag, I32, &[vector, scalar], immediate, flat_field(gcn))
    });
}
