//! What a runtime reads to launch the kernels (AMDGPUUsage, "Code Object V3 and Above Metadata").

use super::descriptor::Descriptor;
use super::document::Node;
use crate::gcn::{Features, occupancy, space};
use isel_codegen::ir::{Function, Metadata, Module};
use isel_runtime::TypeKind;

type Entries<'a> = Vec<(&'static str, Node<'a>)>;

/// A hidden argument's kind, offset and size, and the attribute which promises that nothing reads it.
type Hidden = (&'static str, u32, u32, &'static str);

const PRINTF: &str = "hidden_printf_buffer";
const DYNAMIC_LDS: &str = "hidden_dynamic_lds_size";

const HIDDEN_V4: [Hidden; 8] = [
    ("hidden_global_offset_x", 0, 8, ""),
    ("hidden_global_offset_y", 8, 8, ""),
    ("hidden_global_offset_z", 16, 8, ""),
    // Only one of these two can have the place.
    (PRINTF, 24, 8, ""),
    ("hidden_hostcall_buffer", 24, 8, "amdgpu-no-hostcall-ptr"),
    ("hidden_default_queue", 32, 8, "amdgpu-no-default-queue"),
    ("hidden_completion_action", 40, 8, "amdgpu-no-completion-action"),
    ("hidden_multigrid_sync_arg", 48, 8, "amdgpu-no-multigrid-sync-arg"),
];

const HIDDEN: [Hidden; 21] = [
    ("hidden_block_count_x", 0, 4, ""),
    ("hidden_block_count_y", 4, 4, ""),
    ("hidden_block_count_z", 8, 4, ""),
    ("hidden_group_size_x", 12, 2, ""),
    ("hidden_group_size_y", 14, 2, ""),
    ("hidden_group_size_z", 16, 2, ""),
    ("hidden_remainder_x", 18, 2, ""),
    ("hidden_remainder_y", 20, 2, ""),
    ("hidden_remainder_z", 22, 2, ""),
    ("hidden_global_offset_x", 40, 8, ""),
    ("hidden_global_offset_y", 48, 8, ""),
    ("hidden_global_offset_z", 56, 8, ""),
    ("hidden_grid_dims", 64, 2, ""),
    (PRINTF, 72, 8, ""),
    ("hidden_hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"),
    ("hidden_multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"),
    ("hidden_heap_v1", 96, 8, "amdgpu-no-heap-ptr"),
    ("hidden_default_queue", 104, 8, "amdgpu-no-default-queue"),
    ("hidden_completion_action", 112, 8, "amdgpu-no-completion-action"),
    (DYNAMIC_LDS, 120, 4, ""),
    ("hidden_queue_ptr", 200, 8, "amdgpu-no-queue-ptr"),
];

pub(super) fn document<'a>(
    module: &'a Module,
    kernels: &[Descriptor<'a>],
    target_id: &'a str,
    version: u64,
) -> Node<'a> {
    let mut entries = vec![
        (
            "amdhsa.kernels",
            Node::List(kernels.iter().map(|it| kernel(module, it, version)).collect()),
        ),
        ("amdhsa.target", target_id.into()),
        ("amdhsa.version", Node::List(vec![1.into(), if version < 5 { 1 } else { 2 }.into()])),
    ];
    if let Some(formats) = module.named_metadata.get("llvm.printf.fmts") {
        let texts = formats.iter().filter_map(|&it| match module.items(it).first()? {
            &Metadata::String(text) => Some(Node::Text(String::from_utf8_lossy(module.text(text)))),
            _ => None,
        });
        entries.push(("amdhsa.printf", Node::List(texts.collect())));
    }
    Node::map(entries)
}

fn numbers<'a>(items: &[Metadata]) -> Node<'a> {
    Node::List(items.iter().filter_map(|it| it.as_int()).map(Node::Number).collect())
}

fn kernel<'a>(module: &'a Module, descriptor: &Descriptor<'a>, version: u64) -> Node<'a> {
    let Descriptor { kernel, facts, attributes, .. } = descriptor;
    let global = module.global(descriptor.id);
    let function = global.as_function().expect("it has code");
    let (mut arguments, end) = own_arguments(module, descriptor, function);
    add_hidden(module, descriptor, function, end.next_multiple_of(8), version, &mut arguments);
    let lanes =
        occupancy::stated_workgroup_size(attributes).unwrap_or(occupancy::MAX_WORKGROUP_SIZE);
    let alignment =
        facts.abi.kernel_arguments.1.max(if descriptor.hidden_bytes > 0 { 8 } else { 4 });
    let mut entries: Entries<'a> = vec![
        (".name", kernel.name.clone().into()),
        (".symbol", format!("{}.kd", kernel.name).into()),
        (".args", Node::List(arguments)),
        (".kernarg_segment_size", kernel.argument_bytes.into()),
        (".kernarg_segment_align", alignment.into()),
        (".group_segment_fixed_size", kernel.lds_bytes.into()),
        (".private_segment_fixed_size", kernel.scratch_bytes.into()),
        (".wavefront_size", kernel.wave_size.into()),
        (".sgpr_count", kernel.sgprs.into()),
        (".vgpr_count", kernel.vgprs.into()),
        (".max_flat_workgroup_size", lanes.into()),
    ];
    let is_cdna = facts.subtarget.is_cdna();
    entries.extend(is_cdna.then(|| (".agpr_count", descriptor.agprs.into())));
    if version >= 5 {
        entries.push((".uses_dynamic_stack", Node::Flag(kernel.has_dynamic_stack)));
        let spans_units = u32::from(!facts.subtarget.has(Features::CU_MODE));
        entries.extend((!is_cdna).then(|| (".workgroup_processor_mode", spans_units.into())));
        if attributes.text("uniform-work-group-size") == Some("true") {
            entries.push((".uniform_work_group_size", 1.into()));
        }
    }
    for (key, name) in [
        (".reqd_workgroup_size", "reqd_work_group_size"),
        (".workgroup_size_hint", "work_group_size_hint"),
    ] {
        let sizes = module.attached(global.attachments, name);
        let sizes = sizes.filter(|it| it.len() == 3 && it.iter().all(|it| it.as_int().is_some()));
        entries.extend(sizes.map(|it| (key, numbers(it))));
    }
    entries.extend(
        module.attached(global.attachments, "vec_type_hint").and_then(|it| type_hint(module, it)),
    );
    let opencl = module.named_metadata.get("opencl.ocl.version").and_then(|it| it.first());
    if let Some(numbered) = opencl.and_then(|&it| module.items(it).get(..2)) {
        entries
            .extend([(".language", "OpenCL C".into()), (".language_version", numbers(numbered))]);
    }
    entries
        .extend(attributes.text("runtime-handle").map(|it| (".device_enqueue_symbol", it.into())));
    let kind = [("device-init", "init"), ("device-fini", "fini")]
        .into_iter()
        .find(|it| attributes.has(it.0));
    entries.extend(kind.map(|it| (".kind", it.1.into())));
    Node::map(entries)
}

/// OpenCL's name of the type that a kernel mostly computes in.
fn type_hint<'a>(module: &Module, hint: &[Metadata]) -> Option<(&'static str, Node<'a>)> {
    let &[Metadata::Value(value), is_signed] = hint else { return None };
    let ty = module.types.value_type(value.ty)?;
    let width = [8, 16, 32, 64].iter().position(|&it| it == ty.element_bits())?;
    let (sign, name) = match ty.kind() {
        TypeKind::Float => ("", ["", "half", "float", "double"][width]),
        _ => (
            if is_signed.as_int()? == 0 { "u" } else { "" },
            ["char", "short", "int", "long"][width],
        ),
    };
    let lanes = if ty.is_vector() { ty.lanes().to_string() } else { String::new() };
    Some((".vec_type_hint", format!("{sign}{name}{lanes}").into()))
}

fn placed<'a>(kind: &'static str, offset: u64, size: u64) -> Entries<'a> {
    vec![
        (".value_kind", kind.into()),
        (".offset", Node::Number(offset)),
        (".size", Node::Number(size)),
    ]
}

/// The arguments that the IR has, and where they end.
fn own_arguments<'a>(
    module: &'a Module,
    descriptor: &Descriptor<'_>,
    function: &Function,
) -> (Vec<Node<'a>>, u64) {
    let (types, attachments) = (&module.types, module.global(descriptor.id).attachments);
    let [names, type_names, base_types, accesses, qualifiers] = [
        "kernel_arg_name",
        "kernel_arg_type",
        "kernel_arg_base_type",
        "kernel_arg_access_qual",
        "kernel_arg_type_qual",
    ]
    .map(|name| module.attached(attachments, name).unwrap_or_default());
    let (mut arguments, mut end) = (Vec::new(), 0u64);
    for (index, &passed) in function.parameters.iter().enumerate() {
        let stated = |list: &[Metadata]| {
            list.get(index).and_then(|&it| module.string(it)).filter(|it| !it.is_empty())
        };
        let attributes = function.signature.parameter(index);
        let (ty, align) = crate::gcn::abi::argument_slot(types, passed, attributes);
        let is_scalar = types.value_type(ty).is_some_and(|it| !it.is_vector());
        let (offset, pointee) =
            (end.next_multiple_of(align.into()), types.address_space(ty).filter(|_| is_scalar));
        end = offset + types.size(ty);
        let qualifiers = || stated(qualifiers).unwrap_or_default().split(' ');
        let kind = match (stated(base_types).unwrap_or_default(), pointee) {
            _ if qualifiers().any(|it| it == "pipe") => "pipe",
            (name, _) if is_image(name) => "image",
            ("sampler_t", _) => "sampler",
            ("queue_t", _) => "queue",
            (_, Some(space::LOCAL)) => "dynamic_shared_pointer",
            (_, Some(_)) => "global_buffer",
            (_, None) => "by_value",
        };
        let mut entries = placed(kind, offset, types.size(ty));
        let own_name = || {
            function
                .body
                .name(function.body.argument(index))
                .map(|it| String::from_utf8_lossy(&it).into_owned().into())
        };
        entries.extend(stated(names).map(Node::from).or_else(own_name).map(|it| (".name", it)));
        entries.extend(stated(type_names).map(|it| (".type_name", it.into())));
        if matches!(kind, "global_buffer" | "dynamic_shared_pointer") {
            let spaces = ["generic", "global", "region", "local", "constant", "private"];
            entries.extend(
                pointee
                    .and_then(|it| spaces.get(it as usize))
                    .map(|&it| (".address_space", it.into())),
            );
        }
        if pointee == Some(space::LOCAL) {
            entries.push((".pointee_align", attributes.align().unwrap_or(1).into()));
        }
        let access =
            stated(accesses).filter(|it| matches!(*it, "read_only" | "write_only" | "read_write"));
        entries.extend(access.map(|it| (".access", it.into())));
        let actual =
            [("readnone", "read_only"), ("readonly", "read_only"), ("writeonly", "write_only")];
        let actual =
            actual.into_iter().find(|it| attributes.has(it.0) && attributes.has("noalias"));
        entries.extend(actual.map(|it| (".actual_access", it.1.into())));
        for (word, key) in [
            ("const", ".is_const"),
            ("restrict", ".is_restrict"),
            ("volatile", ".is_volatile"),
            ("pipe", ".is_pipe"),
        ] {
            entries.extend(qualifiers().any(|it| it == word).then_some((key, Node::Flag(true))));
        }
        arguments.push(Node::map(entries));
    }
    (arguments, end)
}

fn add_hidden(
    module: &Module,
    descriptor: &Descriptor<'_>,
    function: &Function,
    start: u64,
    version: u64,
    arguments: &mut Vec<Node<'_>>,
) {
    let facts = descriptor.facts;
    let has_dynamic_lds = || {
        facts.shared_memory.dynamic_align.is_some()
            || function
                .parameters
                .iter()
                .any(|&it| module.types.address_space(it) == Some(space::LOCAL))
            || module
                .find_global(&format!("llvm.amdgcn.{}.dynlds", descriptor.kernel.name))
                .is_some()
    };
    let all = if version < 5 { &HIDDEN_V4[..] } else { &HIDDEN };
    let mut filled = 0;
    for (position, &(kind, offset, size, waiver)) in all.iter().enumerate() {
        let is_wanted = match kind {
            PRINTF => module.named_metadata.get("llvm.printf.fmts").is_some(),
            DYNAMIC_LDS => has_dynamic_lds(),
            _ => waiver.is_empty() || !descriptor.attributes.has(waiver),
        };
        // Version 4 lists each place, even one that is not used.
        let is_listed =
            is_wanted || version < 5 && all.get(position + 1).is_none_or(|next| next.1 != offset);
        if is_listed && offset >= filled && offset + size <= descriptor.hidden_bytes {
            let kind = if is_wanted { kind } else { "hidden_none" };
            arguments.push(Node::map(placed(kind, start + u64::from(offset), size.into())));
            filled = offset + size;
        }
    }
}

/// Whether this is the name of one of OpenCL's image types.
fn is_image(name: &str) -> bool {
    const PLANAR: [&str; 8] = [
        "",
        "_array",
        "_depth",
        "_array_depth",
        "_msaa",
        "_array_msaa",
        "_msaa_depth",
        "_array_msaa_depth",
    ];
    let Some(kind) = name.strip_prefix("image").and_then(|it| it.strip_suffix("_t")) else {
        return false;
    };
    ["1d", "1d_array", "1d_buffer", "3d"].contains(&kind)
        || kind.strip_prefix("2d").is_some_and(|it| PLANAR.contains(&it))
}
