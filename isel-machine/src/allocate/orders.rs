//! The registers that one function may give each class, in the order in which they are tried.

use crate::registers::{Reg, Unit};
use crate::{Backend, frame};
use isel_runtime::{MachineFunction, PhysReg, RegClassId};

#[derive(Clone)]
struct Order {
    /// Those that a call destroys come first: the function need not save them.
    registers: Vec<Reg>,
    volatile: usize,
}

/// All that the orders of a function depend on.
#[derive(PartialEq)]
struct Limits {
    withheld: Vec<PhysReg>,
    convention: u32,
    /// The classes of its values, if some are not in the first flow graph.
    competing: Vec<RegClassId>,
}

pub(crate) struct Orders {
    limits: Limits,
    /// Only the classes that some function has used.
    classes: Vec<Option<Order>>,
    /// For each unit that the function may use: the flow graph of the values in it.
    graphs: Vec<Option<u8>>,
    is_volatile: Vec<bool>,
}

impl Orders {
    /// Those of the last function mostly serve again. With thousands of tuples, they take longer to make than
    /// a short function takes to allocate.
    pub fn of_function(
        backend: &Backend<'_>,
        function: &MachineFunction,
        last: Option<Self>,
    ) -> Self {
        let mut is_used = vec![false; backend.machine.flow_graphs.len()];
        function.registers().for_each(|it| is_used[usize::from(function.class_of(it).0)] = true);
        let used = (0..is_used.len() as u16).filter(|&it| is_used[usize::from(it)]).map(RegClassId);
        let is_single = used.clone().all(|class| backend.graph_of(class) == 0);
        let withheld = backend.withheld.iter().copied().chain(frame::pointer(backend, function));
        let limits = Limits {
            withheld: withheld.collect(),
            convention: function.frame.convention,
            competing: used.clone().filter(|_| !is_single).collect(),
        };
        let last = last.filter(|it| it.limits == limits);
        let mut orders = last.unwrap_or_else(|| Self::new(backend, limits));
        used.for_each(|class| orders.add(backend, class));
        orders
    }

    fn new(backend: &Backend<'_>, limits: Limits) -> Self {
        let (file, mut competing) = (backend.registers(), limits.competing.clone());
        // Values of two graphs cannot share a unit. The class with fewer registers gets it.
        competing.sort_by_key(|&class| {
            std::cmp::Reverse(
                file.members(class).len()
                    * file.members(class).first().map_or(0, |&it| file.pieces(it).len()),
            )
        });
        // With one graph, it has all units.
        let first = |unit| (competing.is_empty() && backend.manages_unit(unit)).then_some(0);
        let mut graphs: Vec<_> = (0..file.unit_count as Unit).map(first).collect();
        for class in competing {
            let units = file.members(class).iter().flat_map(|&it| file.units(it));
            let units = units.filter(|&&unit| backend.manages_unit(unit));
            units.for_each(|&unit| graphs[unit as usize] = Some(backend.graph_of(class)));
        }
        let withheld = limits.withheld.iter().flat_map(|&it| file.units_of(it));
        withheld.for_each(|&unit| graphs[unit as usize] = None);

        let mut is_volatile = vec![false; file.unit_count];
        let clobbered = backend.clobbered.get(limits.convention as usize);
        clobbered.into_iter().flatten().for_each(|&unit| is_volatile[unit as usize] = true);
        Self { limits, classes: vec![None; backend.machine.flow_graphs.len()], graphs, is_volatile }
    }

    fn add(&mut self, backend: &Backend<'_>, class: RegClassId) {
        if self.classes[usize::from(class.0)].is_some() {
            return;
        }
        let (file, graph) = (backend.registers(), backend.graph_of(class));
        let members = file.members(class).iter().filter(|&&it| self.allows(file.units(it), graph));
        let (mut registers, preserved): (Vec<_>, Vec<Reg>) =
            members.partition(|&&it| self.is_volatile(file.units(it)));
        let volatile = registers.len();
        registers.extend(preserved);
        self.classes[usize::from(class.0)] = Some(Order { registers, volatile });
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

    /// The registers of a class that calls destroy, and those that they preserve. For a value that outlives a
    /// call, the latter come first.
    #[inline]
    pub fn groups(&self, class: RegClassId, outlives_call: bool) -> [&[Reg]; 2] {
        let Some(Order { registers, volatile }) = &self.classes[usize::from(class.0)] else {
            return [&[]; 2];
        };
        let (volatile, preserved) = registers.split_at(*volatile);
        if outlives_call { [preserved, volatile] } else { [volatile, preserved] }
    }

    /// Those groups, one after the other.
    #[inline]
    pub fn of(&self, class: RegClassId, outlives_call: bool) -> impl Iterator<Item = Reg> + Clone {
        let [first, later] = self.groups(class, outlives_call);
        first.iter().chain(later).copied()
    }
}
