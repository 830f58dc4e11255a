//! What the shim knows by a handle.

/// Values behind integer handles.
pub struct Table<T> {
    slots: Vec<Option<Box<T>>>,
    free: Vec<usize>,
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Table { slots: Vec::new(), free: Vec::new() }
    }

    pub fn insert(&mut self, value: T) -> usize {
        let handle = self.free.pop().unwrap_or(self.slots.len());
        if handle == self.slots.len() {
            self.slots.push(None);
        }
        self.slots[handle] = Some(Box::new(value));
        handle
    }

    #[inline(always)]
    pub fn get(&mut self, handle: usize) -> &mut T {
        match self.slots.get_mut(handle) {
            Some(Some(value)) => value,
            _ => wasm_bindgen::throw_str("stale handle"),
        }
    }

    pub fn remove(&mut self, handle: usize) {
        if self.slots.get_mut(handle).and_then(Option::take).is_some() {
            self.free.push(handle);
        }
    }
}
