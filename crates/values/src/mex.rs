//! The minimum excluded value of a set, for every driver and every kind of game.

const WORD_BITS: usize = u64::BITS as usize;
/// Words in the part of a set that fits one vector register.
pub(crate) const LOW_WORDS: usize = 4;
/// Below this, looking for the mex value by value is faster than a word at a time.
const SMALL_MEX: usize = 8;

/// For each byte, the set of that one value, so that adding it to another takes one vector OR.
#[repr(align(32))]
struct Singletons([[u64; LOW_WORDS]; 256]);

static SINGLETONS: Singletons = {
    let (mut sets, mut byte) = ([[0; LOW_WORDS]; 256], 0);
    while byte < 256 {
        sets[byte][byte / 64] = 1 << (byte % 64);
        byte += 1;
    }
    Singletons(sets)
};

/// The set of one value, as bits.
#[inline(always)]
pub(crate) fn get_singleton(value: u8) -> &'static [u64; LOW_WORDS] {
    &SINGLETONS.0[usize::from(value)]
}

/// A set of values, to be filled and [taken](Self::take) node after node.
///
/// Single values are marked with a stamp each, which costs one store and is never cleared. Whole sets
/// are merged in as bits. It takes four bytes for each value up to the largest so far.
///
/// ```
/// let mut mex = grundy_values::Mex::default();
/// mex.extend([0, 3, 1, 0]);
/// assert_eq!((mex.take(), mex.take()), (2, 0));
/// ```
#[derive(Clone, Debug)]
pub struct Mex {
    low: [u64; LOW_WORDS],
    /// The words after the low ones.
    high: Vec<u64>,
    /// A multiple of 64 entries, of which those that equal `stamp` are members. Bytes would be smaller,
    /// but slower to store on some processors.
    marks: Vec<u32>,
    stamp: u32,
    has_marks: bool,
}

/// Adds values to a [`Mex`].
pub(crate) struct Marker<'m> {
    marks: &'m mut [u32],
    stamp: u32,
}

impl Marker<'_> {
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: u32) {
        self.marks[value as usize] = self.stamp;
    }

    #[inline(always)]
    pub(crate) fn insert_all(&mut self, values: impl Iterator<Item = u32>) {
        /// As an argument, `marks` is known not to alias the iterator's state.
        fn mark_all(marks: &mut [u32], stamp: u32, values: impl Iterator<Item = u32>) {
            values.for_each(move |value| marks[value as usize] = stamp);
        }

        mark_all(self.marks, self.stamp, values);
    }
}

impl Default for Mex {
    fn default() -> Self {
        Self {
            low: [0; LOW_WORDS],
            high: Vec::new(),
            marks: vec![0; WORD_BITS],
            stamp: 1,
            has_marks: false,
        }
    }
}

/// Adds values, in amortised O(1) each.
impl Extend<u32> for Mex {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = u32>>(&mut self, values: I) {
        self.has_marks = true;
        let (stamp, mut marks) = (self.stamp, &mut self.marks[..]);
        for value in values {
            if let Some(mark) = marks.get_mut(value as usize) {
                *mark = stamp;
            } else {
                marks = self.grow(value);
                marks[value as usize] = stamp;
            }
        }
    }
}

impl Mex {
    /// Returns the least value missing from the set, and empties it. Takes O(1 + result / 64).
    #[inline(always)]
    pub fn take(&mut self) -> u32 {
        let mex = self.peek();
        self.clear();
        mex
    }

    /// Empties the set, in amortised O(1).
    #[inline(always)]
    pub fn clear(&mut self) {
        self.low = [0; LOW_WORDS];
        self.high.clear();
        if std::mem::take(&mut self.has_marks) {
            self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
                self.marks.fill(0);
                1
            });
        }
    }

    /// A way to add values up to `max_value`. It never has to grow, so a loop around it stays tight.
    #[inline(always)]
    pub(crate) fn marker(&mut self, max_value: u32) -> Marker<'_> {
        if self.marks.len() <= max_value as usize {
            self.grow(max_value);
        }
        self.has_marks = true;
        Marker {
            marks: &mut self.marks,
            stamp: self.stamp,
        }
    }

    /// Adds all `values` but 0, with no branch on which are.
    #[inline(always)]
    pub(crate) fn extend_above_zero(&mut self, values: impl Iterator<Item = u32>) {
        let zero = self.marks[0];
        self.extend(values);
        self.marks[0] = zero;
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> u32 {
        let is_missing =
            |&value: &usize| self.marks[value] != self.stamp && self.low[0] >> value & 1 == 0;
        if self.has_marks
            && let Some(mex) = (0..SMALL_MEX).find(is_missing)
        {
            return mex as u32;
        }
        let mut index = 0;
        loop {
            match self.get_word(index) {
                u64::MAX => index += 1,
                word => return (index * WORD_BITS) as u32 + word.trailing_ones(),
            }
        }
    }

    /// The set as bits, from value 0 up.
    #[inline(always)]
    pub(crate) fn iter_words(&self) -> impl Iterator<Item = u64> {
        let marked = if self.has_marks {
            self.marks.len() / WORD_BITS
        } else {
            0
        };
        (0..marked.max(LOW_WORDS + self.high.len())).map(|index| self.get_word(index))
    }

    /// Whether all values are below 64.
    #[inline(always)]
    pub(crate) fn fits_word(&self) -> bool {
        if self.has_marks || !self.high.is_empty() {
            return self.iter_words().skip(1).all(|word| word == 0);
        }
        self.low[1..] == [0; LOW_WORDS - 1]
    }

    /// Adds a set that is given as bits.
    #[inline(always)]
    pub(crate) fn merge(&mut self, words: &[u64]) {
        let (low, high) = words.split_at(words.len().min(LOW_WORDS));
        self.low
            .iter_mut()
            .zip(low)
            .for_each(|(own, word)| *own |= word);
        if !high.is_empty() {
            self.high.resize(self.high.len().max(high.len()), 0);
            self.high
                .iter_mut()
                .zip(high)
                .for_each(|(own, word)| *own |= word);
        }
    }

    #[inline(always)]
    fn get_word(&self, index: usize) -> u64 {
        let bits = self
            .low
            .get(index)
            .or_else(|| self.high.get(index - LOW_WORDS));
        let marks = self
            .marks
            .as_chunks::<WORD_BITS>()
            .0
            .get(index)
            .filter(|_| self.has_marks);
        let marked = marks.map(|marks| pack_marks(marks, self.stamp));
        bits.unwrap_or(&0) | marked.unwrap_or(0)
    }

    #[cold]
    fn grow(&mut self, value: u32) -> &mut [u32] {
        self.marks
            .resize((value as usize + 1).next_multiple_of(WORD_BITS), 0);
        &mut self.marks
    }
}

/// A bit for each of `marks` that equals `stamp`, in a form that the compiler vectorises.
#[inline(always)]
fn pack_marks(marks: &[u32; WORD_BITS], stamp: u32) -> u64 {
    let mut halves = [0_u32; 2];
    for (half, marks) in halves.iter_mut().zip(marks.as_chunks::<32>().0) {
        for (bit, &mark) in marks.iter().enumerate() {
            *half |= u32::from(mark == stamp).wrapping_neg() & (1 << bit);
        }
    }
    u64::from(halves[1]) << 32 | u64::from(halves[0])
}
