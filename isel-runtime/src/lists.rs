//! Many short lists in one allocation.

/// A list for each number below some count.
pub struct Lists<T> {
    /// Where each list starts. It ends where the next starts.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Puts each item into the list with its number, and keeps their order there.
    pub fn new(count: usize, pairs: &[(u32, T)]) -> Self {
        Self::reversed(count, pairs.iter().rev().copied())
    }

    /// The same, but the last item of a list comes first. It goes over the pairs twice, and keeps no copy.
    #[inline]
    pub fn reversed(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0u32; count + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize] += 1);
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut items = pairs.clone().next().map_or(Vec::new(), |it| vec![it.1; total as usize]);
        pairs.for_each(|(list, item)| {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        });
        Self { starts, items }
    }

    /// Takes the lists as they are.
    pub fn in_order(lists: impl ExactSizeIterator<Item = impl Iterator<Item = T>>) -> Self {
        let (mut starts, mut items) =
            (Vec::with_capacity(lists.len() + 1), Vec::with_capacity(2 * lists.len()));
        starts.push(0);
        for list in lists {
            list.for_each(|item| items.push(item));
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    /// One list.
    #[inline]
    pub fn of(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The items of all lists.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
