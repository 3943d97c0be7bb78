//! Declarations in order, and the small typed indices that stand for their names.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Index;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

/// Something that a rulebook declares under an id.
pub trait Declared {
    /// That id.
    fn id(&self) -> &str;
}

/// The place of a `T` in its [`Table`].
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// Its place in declaration order, from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The declarations of one sort, in order.
#[derive(Debug, Clone)]
pub struct Table<T> {
    items: Vec<T>,
    by_name: HashMap<Box<str>, Id<T>>,
}

impl<T: Declared> Table<T> {
    /// Adds `item`, unless its id is taken.
    pub(crate) fn declare(&mut self, item: T) -> Option<Id<T>> {
        let id = Id::at(self.items.len());
        if *self.by_name.entry(item.id().into()).or_insert(id) != id {
            return None;
        }
        self.items.push(item);
        Some(id)
    }

    /// The declared ids, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.items.iter().map(Declared::id)
    }
}

impl<T> Table<T> {
    /// The one declared under `name`.
    #[inline]
    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.by_name.get(name).copied()
    }

    /// All of them with their indices, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> + ExactSizeIterator + Clone {
        self.items.iter().enumerate().map(|(index, item)| (Id::at(index), item))
    }

    /// All of them, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The set of none of them.
    pub fn none(&self) -> IdSet<T> {
        IdSet(FixedBitSet::with_capacity(self.len()), PhantomData)
    }

    /// The set of all of them.
    pub fn all(&self) -> IdSet<T> {
        let mut set = self.none();
        set.0.insert_range(..);
        set
    }

    /// The set of the given ones.
    pub fn set_of(&self, members: impl IntoIterator<Item = Id<T>>) -> IdSet<T> {
        let mut set = self.none();
        set.0.extend(members.into_iter().map(Id::index));
        set
    }

    /// The set of those that pass `test`.
    pub fn those(&self, test: impl Fn(&T) -> bool) -> IdSet<T> {
        self.set_of(self.iter().filter(|(_, item)| test(item)).map(|(id, _)| id))
    }

    pub(crate) fn get_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.items[id.index()]
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), by_name: HashMap::default() }
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.items[id.index()]
    }
}

/// Some members of one [`Table`], as a bit set.
pub struct IdSet<T>(FixedBitSet, PhantomData<fn() -> T>);

impl<T> IdSet<T> {
    /// Whether `id` is a member.
    #[inline]
    pub fn contains(&self, id: Id<T>) -> bool {
        self.0.contains(id.index())
    }

    /// The members, in order.
    pub fn iter(&self) -> impl Iterator<Item = Id<T>> {
        self.0.ones().map(Id::at)
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether it has the whole table.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// Whether each member is also in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// Whether they share a member.
    pub fn intersects(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    /// Adds one member.
    pub fn insert(&mut self, id: Id<T>) {
        self.0.grow_and_insert(id.index());
    }

    /// Adds the members of `other`.
    pub fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    /// The members that are also in `other`.
    pub fn and(mut self, other: &Self) -> Self {
        self.0.intersect_with(&other.0);
        self
    }

    /// The members that are not in `other`.
    pub fn and_not(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }

    /// The members of all three, in order, without allocating.
    #[inline]
    pub(crate) fn common([a, b, c]: [&Self; 3], mut visit: impl FnMut(Id<T>)) {
        let blocks = a.0.as_slice().iter().zip(b.0.as_slice()).zip(c.0.as_slice());
        for (block, ((a, b), c)) in blocks.enumerate() {
            let mut bits = a & b & c;
            while bits != 0 {
                visit(Id::at(block * usize::BITS as usize + bits.trailing_zeros() as usize));
                bits &= bits - 1;
            }
        }
    }
}

/// Deriving these would ask them of `T` too.
macro_rules! forward_to_first_field {
    ($($wrapper:ident),+) => {$(
        impl<T> PartialEq for $wrapper<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> Eq for $wrapper<T> {}

        impl<T> Hash for $wrapper<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T> fmt::Debug for $wrapper<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "#{}", self.0)
            }
        }
    )+};
}

forward_to_first_field!(Id, IdSet);

impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Clone for IdSet<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}
