//! Descriptions of documents' structure. One description both checks a document, finding every problem
//! in it, and becomes the JSON Schema that editors use.

mod check;
mod schema;

pub use check::UnknownMembers;
pub(crate) use check::describe;

/// The structure that a JSON value must have.
#[derive(Debug, Clone)]
pub enum Shape {
    /// Anything at all.
    Any,
    /// True or false.
    Boolean,
    /// A number, string or boolean: the value of a fact.
    Scalar,
    /// A number from `min` to `max`.
    Number {
        /// The least, or minus infinity.
        min: f64,
        /// The most, or infinity.
        max: f64,
        /// Whether it must be whole.
        whole: bool,
    },
    /// Any string.
    Text,
    /// A string that is not empty.
    Name,
    /// A string that is not empty and has no white space, `*`, `!` or `:`.
    Id,
    /// `HH:MM`.
    Time,
    /// A date and time.
    Timestamp,
    /// 32 bytes in lower-case hex.
    Hex32,
    /// One of these strings.
    OneOf(&'static [&'static str]),
    /// A string, or a list of them.
    Selector,
    /// A list of these.
    List(Box<Shape>),
    /// An object with any keys and these values.
    Map(Box<Shape>),
    /// A list or map that is not empty.
    NonEmpty(Box<Shape>),
    /// An object with these members.
    Object(Vec<Member>),
    /// An object whose member of this name says which variant it is.
    Tagged(&'static str, Vec<Variant>),
}

/// A member of an object.
#[derive(Debug, Clone)]
pub struct Member {
    name: &'static str,
    shape: Shape,
    required: bool,
    meaning: &'static str,
}

/// The tag values that choose a variant, and its shape: an object, or one that is tagged further.
pub type Variant = (&'static [&'static str], Shape);

/// A member that must be present. Editors and "is missing" messages show its `meaning`.
pub fn required(name: &'static str, shape: Shape, meaning: &'static str) -> Member {
    Member { name, shape, required: true, meaning }
}

/// A member that may be absent.
pub fn optional(name: &'static str, shape: Shape, meaning: &'static str) -> Member {
    Member { name, shape, required: false, meaning }
}

impl Member {
    /// The same member, but optional if `condition` holds.
    pub fn optional_if(self, condition: bool) -> Self {
        Self { required: self.required && !condition, ..self }
    }
}

impl Shape {
    /// Any number.
    pub const NUMBER: Self =
        Self::Number { min: f64::NEG_INFINITY, max: f64::INFINITY, whole: false };

    /// A number from 0.
    pub const AMOUNT: Self = Self::Number { min: 0.0, max: f64::INFINITY, whole: false };

    /// A whole number from 0.
    pub const COUNT: Self = Self::Number { min: 0.0, max: f64::INFINITY, whole: true };

    /// An object with these members.
    pub fn object(members: impl IntoIterator<Item = Member>) -> Self {
        Self::Object(members.into_iter().collect())
    }

    /// A list of values of this shape.
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// An object with any keys, and values of this shape.
    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    /// This list or map, but not empty.
    pub fn non_empty(self) -> Self {
        Self::NonEmpty(Box::new(self))
    }
}
