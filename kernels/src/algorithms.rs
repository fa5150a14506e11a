//! The engines of cl-algorithms. Each file opens with what it computes, and with the names that a
//! generated prelude must define for it.
//!
//! A kernel starts with a line `KERNEL name(parameter, ..) {` and ends with a line `}`. Its types
//! come from its declaration in cl-algorithms, and a program that does not launch it leaves it out.

macro_rules! preludes {
    ($($name:ident $file:literal)*) => {$(
        #[doc = concat!("`", $file, "`.")]
        pub const $name: &str = include_str!(concat!("algorithms/", $file));
    )*};
}

preludes! {
    ADAPTORS "adaptors.cl"
    BISECT "bisect.cl"
    COMMON "common.cl"
    FRAMES "frames.cl"
    GROUP "group.cl"
    LISTS "lists.cl"
    PROBE "probe.cl"
    SEQUENCE "sequence.cl"
}

macro_rules! sources {
    ($($name:ident $file:literal $($needed:ident)*;)*) => {
        /// A file of an engine. Those of a program go in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Source {
            $(#[doc = concat!("`", $file, "`.")] $name,)*
        }

        impl Source {
            /// Every file.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its code.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$name => include_str!(concat!("algorithms/", $file)),)*
                }
            }

            /// The files that it builds on.
            pub fn needs(self) -> &'static [Self] {
                match self {
                    $(Self::$name => &[$(Self::$needed),*],)*
                }
            }
        }
    };
}

sources! {
    // What an engine adds up.
    IndexSum "index_sum.cl";
    Reduce "reduce.cl";
    ScanOperator "scan_operator.cl";
    SelectOperator "select_operator.cl" IndexSum;
    ByKeyOperator "by_key_operator.cl";
    SegmentTotal "segment_total.cl";
    ShortlistOrder "shortlist_order.cl";

    // What engines share.
    Tile "tile.cl";
    Strips "strips.cl";
    Offsets "offsets.cl";
    Coherent "coherent.cl";
    GroupScan "group_scan.cl";
    GroupSearch "group_search.cl";
    Ranks "ranks.cl";
    TileScan "tile_scan.cl" Tile GroupScan;
    Published "published.cl" Coherent;
    LookBack "look_back.cl" GroupScan Published;
    ChunkTotals "chunk_totals.cl" TileScan;
    ScanBlock "scan_block.cl";
    SmallDivision "small_division.cl";

    Map "map.cl" Tile;
    Boxes "boxes.cl";
    Scan "scan.cl" TileScan ScanBlock;
    SelectStaged "select_staged.cl" TileScan;
    SelectBytes "select_bytes.cl" SelectStaged;
    Select "select.cl" SelectBytes;
    ByKey "by_key.cl" TileScan;
    Find "find.cl" Tile;
    Search "search.cl";
    Histogram "histogram.cl" Tile;
    HistogramBytes "histogram_bytes.cl" Histogram;
    Scatter "scatter.cl" Tile;
    Concatenate "concatenate.cl";
    Shortlist "shortlist.cl" ShortlistOrder Tile GroupScan Ranks;

    HashList "hash_list.cl";
    HashTable "hash_table.cl" HashList;
    HashAtomic "hash_atomic.cl" HashTable;
    HashRounds "hash_rounds.cl" HashTable;
    HashParts "hash_parts.cl" IndexSum Tile GroupScan HashAtomic HashRounds;
    HashSerial "hash_serial.cl" HashList;
    HashOrder "hash_order.cl" Ranks HashList;

    SegmentTile "segment_tile.cl" SegmentTotal TileScan GroupSearch Offsets;
    SegmentFold "segment_fold.cl" ScanBlock SegmentTile;
    SegmentEach "segment_each.cl" Scan LookBack GroupSearch Offsets;
    SegmentPath "segment_path.cl" Strips Offsets;
    Expand "expand.cl" SegmentPath;

    Lines "lines.cl" ScanOperator SmallDivision;
    LineSerial "line_serial.cl" ScanBlock Lines;
    LineLookBack "line_look_back.cl" Published Lines;
    LineDirect "line_direct.cl" Lines;
    LineTiles "line_tiles.cl" Lines;

    MergePath "merge_path.cl" Strips GroupSearch;
    MergeSets "merge_sets.cl" IndexSum GroupScan MergePath;
    MergeTile "merge_tile.cl" MergePath;
    SortEdges "sort_edges.cl" Offsets MergeTile;
    SortStrip "sort_strip.cl" MergePath;
    SortTile "sort_tile.cl" SortEdges SortStrip;
    SortLines "sort_lines.cl" SmallDivision MergeTile SortStrip;

    RadixKeys "radix_keys.cl";
    RadixSerial "radix_serial.cl" RadixKeys;
    RadixCpu "radix_cpu.cl" RadixSerial;
    RadixFew "radix_few.cl" RadixKeys;
    RadixRuns "radix_runs.cl" RadixFew;
    RadixRanks "radix_ranks.cl" Coherent Ranks RadixKeys;
    RadixSpread "radix_spread.cl" RadixKeys;
    RadixPass "radix_pass.cl" IndexSum GroupScan RadixSpread;
    RadixTile "radix_tile.cl" RadixPass;
    RadixCount "radix_count.cl" RadixPass;
    RadixSchedule "radix_schedule.cl" RadixTile;
    RadixFill "radix_fill.cl" RadixTile;
    RadixSplit "radix_split.cl" RadixTile;
    RadixFinish "radix_finish.cl" RadixPass;
    RadixPortable "radix_portable.cl" RadixTile;
    RadixOnesweep "radix_onesweep.cl" Coherent RadixTile;
    RadixAtOnce "radix_at_once.cl" Published RadixFew RadixOnesweep;
}
