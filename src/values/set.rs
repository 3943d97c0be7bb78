//! Sets of values as sorted lists of closed intervals.

use smallvec::SmallVec;

use crate::named::named_enum;

/// A value's place in the order of its [`Domain`](super::Domain).
pub type Code = i64;

named_enum! {
    /// An operator that compares with one value.
    pub enum Comparison {
        /// Equal.
        Equal = "==",
        /// Not equal.
        NotEqual = "!=",
        /// Below.
        Below = "<",
        /// Below or equal.
        AtMost = "<=",
        /// Above.
        Above = ">",
        /// Above or equal.
        AtLeast = ">=",
    }
}

/// A set of codes. Its intervals are sorted and never touch, so equal sets are equal as data.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ValueSet(SmallVec<(Code, Code), 2>);

impl ValueSet {
    /// The codes in any of these closed intervals. One whose ends are the wrong way round is empty.
    pub fn of(intervals: impl IntoIterator<Item = (Code, Code)>) -> Self {
        let mut intervals: SmallVec<(Code, Code), 2> =
            intervals.into_iter().filter(|(low, high)| low <= high).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|(low, high), (_, kept_high)| {
            let touches = *low <= kept_high.saturating_add(1);
            if touches {
                *kept_high = (*high).max(*kept_high);
            }
            touches
        });
        Self(intervals)
    }

    /// The members that compare so with `code`.
    pub fn comparing(&self, comparison: Comparison, code: Code) -> Self {
        let below = code.checked_sub(1).map(|last| (Code::MIN, last));
        let above = code.checked_add(1).map(|first| (first, Code::MAX));
        let equal = Some((code, code));
        let parts = match comparison {
            Comparison::Equal => [equal, None],
            Comparison::NotEqual => [below, above],
            Comparison::Below => [below, None],
            Comparison::AtMost => [below, equal],
            Comparison::Above => [above, None],
            Comparison::AtLeast => [equal, above],
        };
        self.intersection(&Self::of(parts.into_iter().flatten()))
    }

    /// Its closed intervals, in order.
    pub fn intervals(&self) -> &[(Code, Code)] {
        &self.0
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `code` is a member.
    #[inline]
    pub fn contains(&self, code: Code) -> bool {
        self.reaching(code).first().is_some_and(|&(low, _)| low <= code)
    }

    /// The members of both.
    pub fn intersection(&self, other: &Self) -> Self {
        Self(self.overlaps(other).collect())
    }

    /// Whether they share a member.
    pub fn intersects(&self, other: &Self) -> bool {
        self.overlaps(other).next().is_some()
    }

    /// Whether each member is also in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.overlaps(other).eq(self.0.iter().copied())
    }

    /// The intervals that end at or after `code`.
    #[inline]
    fn reaching(&self, code: Code) -> &[(Code, Code)] {
        &self.0[self.0.partition_point(|&(_, high)| high < code)..]
    }

    fn overlaps<'s>(&'s self, other: &'s Self) -> impl Iterator<Item = (Code, Code)> {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().flat_map(move |&(low, high)| {
            let met = many.reaching(low).iter().take_while(move |&&(start, _)| start <= high);
            met.map(move |&(start, end)| (start.max(low), end.min(high)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every subset of six codes, beside the bit mask that models it.
    fn small_sets() -> impl Iterator<Item = (u8, ValueSet)> {
        (0..64).map(|mask| {
            (
                mask,
                ValueSet::of((0..6).rev().filter(|bit| mask >> bit & 1 == 1).map(|bit| (bit, bit))),
            )
        })
    }

    #[test]
    fn the_algebra_agrees_with_bit_masks() {
        let sets: Vec<_> = small_sets().collect();
        for (a, set_a) in &sets {
            assert!((-1..7).all(|code| set_a.contains(code) == (code >= 0 && a >> code & 1 == 1)));
            for (b, set_b) in &sets {
                assert_eq!(set_a.intersection(set_b), sets[usize::from(a & b)].1);
                assert_eq!(set_a.intersects(set_b), a & b != 0);
                assert_eq!(set_a.is_subset(set_b), a & b == *a);
            }
        }
    }

    #[test]
    fn intervals_merge_and_empty_ones_go() {
        assert_eq!(
            ValueSet::of([(5, 6), (0, 9), (10, 11), (20, 19), (13, 13)]).intervals(),
            [(0, 11), (13, 13)]
        );
    }

    #[test]
    fn comparisons_hold_at_the_ends_of_the_codes() {
        let all = ValueSet::of([(Code::MIN, Code::MAX)]);
        assert!(all.comparing(Comparison::Above, Code::MAX).is_empty());
        assert!(all.comparing(Comparison::Below, Code::MIN).is_empty());
        assert_eq!(all.comparing(Comparison::AtMost, Code::MAX), all);
        assert_eq!(all.comparing(Comparison::AtLeast, Code::MIN), all);
        assert_eq!(
            all.comparing(Comparison::NotEqual, 0).intervals(),
            [(Code::MIN, -1), (1, Code::MAX)]
        );
        assert_eq!(all.comparing(Comparison::Equal, 3).intervals(), [(3, 3)]);
    }
}
