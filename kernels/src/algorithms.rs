//! The engines of cl-algorithms. Each file opens with what it computes, and with the names that a
//! generated prelude must define for it.

macro_rules! sources {
    ($($name:ident $file:literal)*) => {$(
        #[doc = concat!("`", $file, "`.")]
        pub const $name: &str = include_str!(concat!("algorithms/", $file));
    )*};
}

sources! {
    ADAPTORS "adaptors.cl"
    BISECT "bisect.cl"
    BOARD "board.cl"
    BY_KEY "by_key.cl"
    BY_KEY_OPERATOR "by_key_operator.cl"
    CHUNK_TOTALS "chunk_totals.cl"
    COHERENT "coherent.cl"
    COMMON "common.cl"
    EXPAND "expand.cl"
    FIND "find.cl"
    GROUP "group.cl"
    GROUP_SCAN "group_scan.cl"
    HISTOGRAM "histogram.cl"
    INDEX_SUM "index_sum.cl"
    LOOK_BACK "look_back.cl"
    MAP "map.cl"
    MERGE_PATH "merge_path.cl"
    MERGE_SETS "merge_sets.cl"
    MERGE_TILE "merge_tile.cl"
    OFFSETS "offsets.cl"
    PROBE "probe.cl"
    RADIX_COUNT "radix_count.cl"
    RADIX_CPU "radix_cpu.cl"
    RADIX_FEW "radix_few.cl"
    RADIX_FINISH "radix_finish.cl"
    RADIX_KEYS "radix_keys.cl"
    RADIX_ONESWEEP "radix_onesweep.cl"
    RADIX_PLAN "radix_plan.cl"
    RADIX_PORTABLE "radix_portable.cl"
    RADIX_SPLIT "radix_split.cl"
    RADIX_SPREAD "radix_spread.cl"
    RADIX_TILE "radix_tile.cl"
    REDUCE "reduce.cl"
    SCAN "scan.cl"
    SCAN_BLOCK "scan_block.cl"
    SCAN_OPERATOR "scan_operator.cl"
    SCATTER "scatter.cl"
    SEARCH "search.cl"
    SEGMENT_FOLD "segment_fold.cl"
    SEGMENT_PATH "segment_path.cl"
    SEGMENT_TOTAL "segment_total.cl"
    SELECT "select.cl"
    SELECT_OPERATOR "select_operator.cl"
    SEQUENCE "sequence.cl"
    SHARE "share.cl"
    SHORTLIST "shortlist.cl"
    SORT_EDGES "sort_edges.cl"
    SORT_TILE "sort_tile.cl"
    TILE "tile.cl"
    TILE_SCAN "tile_scan.cl"
}
