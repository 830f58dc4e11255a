//! How the values to place are grouped.

/// The most places given for one value.
pub const MAX_PLACES: usize = 16;

/// In a wider record, values are not checked against each other, and no second anchor is sought.
pub const MAX_COMPARED_VALUES: usize = 64;

/// One string, number or date of a record.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// The index of what it says. Equal values share one.
    pub needle: usize,
    /// The same number for the same key in each record of a list.
    pub field: usize,
}

/// Values that stand together in the source.
pub struct Record {
    /// The same number for the items of one list. It is above that of the parent's list.
    pub list: usize,
    /// The index of the list item that holds this record's list, if there is one.
    pub parent: Option<usize>,
    /// Its values, in the order of their keys.
    pub values: Vec<Leaf>,
}

/// A record while its list is placed.
pub struct Row<'a> {
    pub values: &'a [Leaf],
    pub parent: Option<usize>,
    /// Where its parent starts in the source, if it is that parent's first.
    pub opens_at: Option<u32>,
    /// The indexes of its values, with equal ones side by side.
    by_needle: Vec<usize>,
}

impl<'a> Row<'a> {
    pub fn new(Record { values, parent, .. }: &'a Record, opens_at: Option<u32>) -> Self {
        let mut by_needle: Vec<_> = (0..values.len()).collect();
        by_needle.sort_by_key(|&index| values[index].needle);
        Row { values, parent: *parent, opens_at, by_needle }
    }

    /// The indexes of each set of equal values, in the order of their keys.
    pub fn equal_values(&self) -> impl Iterator<Item = &[usize]> {
        self.by_needle.chunk_by(|&a, &b| self.values[a].needle == self.values[b].needle)
    }
}
