//! The outcome of aligning one value. A reply can need a fix for every few bytes, so paths share
//! their prefixes and their keys.

use std::cell::Cell;

use foldhash::HashMap;

use crate::fix::FixKind;
use crate::flaw::Flaw;
use crate::issue::PathStep;

/// A path in [`Paths`]. Zero is the root.
pub type PathId = u32;

/// One value, ready for the validator.
#[derive(Default)]
pub struct Reading {
    /// Its JSON, unless that is just what was written.
    pub json: Option<String>,
    /// Each change: those of syntax, then those of alignment.
    pub fixes: Vec<Fix>,
    /// The strings that are to become dates.
    pub dates: Vec<PathId>,
    /// Objects whose content the validator must not drop.
    pub watches: Vec<Watch>,
    /// In a draft, the innermost list or object that is unfinished.
    pub unfinished: PathId,
    /// The paths that the lists above refer to.
    pub paths: Paths,
    /// If the validator refuses the value, the better explanation.
    pub likely_flaw: Option<Flaw>,
    /// Whether a reading with [`super::Mode::AsWritten`] would differ.
    pub has_other_reading: bool,
    /// Whether it fits the shape.
    pub fits: bool,
}

/// One change.
#[derive(Clone, Copy, Debug)]
pub struct Fix {
    /// What was changed.
    pub kind: FixKind,
    /// Where, in the value that comes out.
    pub path: PathId,
    /// The first byte of the text that was changed.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

/// An object that says something under keys which the schema does not declare. The value is
/// wrong if the validator keeps none of `keys` and fills no more than `defaults` others.
pub struct Watch {
    /// Where the object is.
    pub path: PathId,
    /// Places in [`Paths::names`].
    pub keys: Vec<u32>,
    /// How many keys the validator can fill by itself.
    pub defaults: u32,
    /// Whether the keys may as well be harmless.
    pub is_guess: bool,
}

#[derive(Clone, Copy)]
enum BorrowedStep<'a> {
    Key(&'a str),
    Index(usize),
}

/// A place in the value being written, as a chain up the call stack.
pub struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    step: BorrowedStep<'a>,
    id: Cell<PathId>,
}

impl<'a> Place<'a> {
    /// The whole value.
    pub fn root() -> Self {
        Place { parent: None, step: BorrowedStep::Index(0), id: Cell::new(0) }
    }

    /// A member of this value.
    #[inline(always)]
    pub fn key(&'a self, key: &'a str) -> Self {
        Place { parent: Some(self), step: BorrowedStep::Key(key), id: Cell::new(0) }
    }

    /// An item of this value.
    #[inline(always)]
    pub fn index(&'a self, index: usize) -> Self {
        Place { parent: Some(self), step: BorrowedStep::Index(index), id: Cell::new(0) }
    }
}

/// A tree of paths.
#[derive(Default)]
pub struct Paths {
    /// For each path after the root: its parent, then twice its index or, for a key, one more
    /// than twice its place in `names`.
    pub steps: Vec<[u32; 2]>,
    /// The keys.
    pub names: Vec<String>,
    /// The place of each.
    places: HashMap<String, u32>,
}

impl Paths {
    /// The id of a place's path, which is added if need be.
    pub fn id(&mut self, place: &Place) -> PathId {
        if let (Some(parent), 0) = (place.parent, place.id.get()) {
            let parent = if parent.id.get() == 0 { self.id(parent) } else { parent.id.get() };
            let step = match place.step {
                BorrowedStep::Key(key) => self.name(key) * 2 + 1,
                BorrowedStep::Index(index) => index as u32 * 2,
            };
            self.steps.push([parent, step]);
            place.id.set(self.steps.len() as u32);
        }
        place.id.get()
    }

    /// The place of this name in `names`, where it is added if need be.
    pub fn name(&mut self, name: &str) -> u32 {
        if let Some(&place) = self.places.get(name) {
            return place;
        }
        let place = self.names.len() as u32;
        self.names.push(name.to_owned());
        self.places.insert(name.to_owned(), place);
        place
    }

    /// The steps of one path.
    pub fn resolve(&self, id: PathId) -> Vec<PathStep> {
        let Some(&[parent, step]) = self.steps.get((id as usize).wrapping_sub(1)) else {
            return Vec::new();
        };
        let mut path = self.resolve(parent);
        path.push(match step % 2 {
            0 => PathStep::Index(step / 2),
            _ => PathStep::Key(self.names[step as usize / 2].clone()),
        });
        path
    }
}
