//! The registers that one function may give each class, in the order in which they are tried.

use crate::registers::{Reg, Unit};
use crate::{Backend, frame};
use isel_runtime::{MachineFunction, RegClassId};

#[derive(Clone, Default)]
struct Order {
    /// Those that a call destroys come first: the function need not save them.
    registers: Vec<Reg>,
    volatile: usize,
}

pub(super) struct Orders {
    classes: Vec<Order>,
    /// For each unit that the function may use: the flow graph of the values in it.
    graphs: Vec<Option<u8>>,
    is_volatile: Vec<bool>,
}

impl Orders {
    pub fn new(backend: &Backend<'_>, function: &MachineFunction) -> Self {
        let file = backend.registers();
        let mut is_used = vec![false; backend.machine.flow_graphs.len()];
        function.registers().for_each(|it| is_used[usize::from(function.class_of(it).0)] = true);
        let mut used: Vec<_> = (0..is_used.len() as u16)
            .filter(|&it| is_used[usize::from(it)])
            .map(RegClassId)
            .collect();
        // Values of two graphs cannot share a unit. The class with fewer registers gets it.
        used.sort_by_key(|&class| {
            std::cmp::Reverse(
                file.members(class).len()
                    * file.members(class).first().map_or(0, |&it| file.pieces(it).len()),
            )
        });
        // With one graph, it has all units.
        let is_single = used.iter().all(|&class| backend.graph_of(class) == 0);
        let first = |unit| (is_single && backend.manages_unit(unit)).then_some(0);
        let mut graphs: Vec<_> = (0..file.unit_count as Unit).map(first).collect();
        for &class in used.iter().filter(|_| !is_single) {
            let units = file.members(class).iter().flat_map(|&it| file.units(it));
            let units = units.filter(|&&unit| backend.manages_unit(unit));
            units.for_each(|&unit| graphs[unit as usize] = Some(backend.graph_of(class)));
        }
        let withheld = backend.withheld.iter().copied().chain(frame::pointer(backend, function));
        withheld.flat_map(|it| file.units_of(it)).for_each(|&unit| graphs[unit as usize] = None);

        let mut is_volatile = vec![false; file.unit_count];
        let clobbered = backend.clobbered.get(function.frame.convention as usize);
        clobbered.into_iter().flatten().for_each(|&unit| is_volatile[unit as usize] = true);
        let mut orders =
            Self { classes: vec![Order::default(); is_used.len()], graphs, is_volatile };
        for class in used {
            let members = file.members(class).iter().copied();
            let members =
                members.filter(|&it| orders.allows(file.units(it), backend.graph_of(class)));
            let (mut registers, preserved): (Vec<_>, Vec<_>) =
                members.partition(|&it| orders.is_volatile(file.units(it)));
            let volatile = registers.len();
            registers.extend(preserved);
            orders.classes[usize::from(class.0)] = Order { registers, volatile };
        }
        orders
    }

    /// Whether values of a graph may be in these units.
    #[inline]
    pub fn allows(&self, units: &[Unit], graph: u8) -> bool {
        units.iter().all(|&unit| self.graph_of(unit) == Some(graph))
    }

    #[inline]
    pub fn graph_of(&self, unit: Unit) -> Option<u8> {
        self.graphs[unit as usize]
    }

    #[inline]
    pub fn is_volatile(&self, units: &[Unit]) -> bool {
        units.iter().any(|&unit| self.is_volatile[unit as usize])
    }

    /// A class's registers. For a value that outlives a call, those that calls preserve come first.
    #[inline]
    pub fn of(&self, class: RegClassId, outlives_call: bool) -> impl Iterator<Item = Reg> + Clone {
        let Order { registers, volatile } = &self.classes[usize::from(class.0)];
        let (later, first) = registers.split_at(if outlives_call { *volatile } else { 0 });
        first.iter().chain(later).copied()
    }
}
