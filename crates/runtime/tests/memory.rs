//! Large arrays hold what plain vectors do.

use grundy_runtime::memory::{
    Slab, allocate_resident, allocate_resident_serially, allocate_zeroed,
};

#[test]
fn vectors_are_zero_with_or_without_huge_pages() {
    for len in [0, 1, 1 << 19, 3 << 20] {
        assert!(allocate_zeroed::<u64>(len) == vec![0; len]);
        assert!(allocate_resident::<u64>(len) == vec![0; len]);
        assert!(allocate_resident_serially::<u64>(len) == vec![0; len]);
    }
}

#[test]
fn a_slab_keeps_its_items_across_huge_pages() {
    const LEN: usize = 99_999;
    let mut slab = Slab::<u8>::with_capacity(90 * LEN);
    (0..90).for_each(|index| slab.append(LEN).fill(index));
    assert_eq!((slab.len(), slab.spare_capacity()), (90 * LEN, 0));
    for (index, bytes) in (0..90).zip(slab.as_slice().chunks(LEN)) {
        assert!(bytes == [index; LEN]);
    }
}
