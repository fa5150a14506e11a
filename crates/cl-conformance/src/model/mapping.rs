//! Which work-item is which lane of which sub-group, as the kernel itself reports it.

use crate::catalogue::Call;
use crate::shape::Grid;

/// What one work-item reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) sub_group: usize,
    pub(crate) lane: usize,
    pub(crate) max_size: usize,
}

/// The work-items that make a call together: a sub-group, or a work-group.
#[derive(Clone, Debug)]
pub(crate) struct Team {
    /// By lane.
    pub(crate) items: Vec<usize>,
    pub(crate) work_group: usize,
    pub(crate) id: usize,
    /// The number of teams in its work-group.
    pub(crate) count: usize,
    pub(crate) max_size: usize,
    /// Whether it may be short: it is the last, or it ends with a row of the work-group.
    pub(crate) may_be_short: bool,
}

impl Team {
    /// The team's share of something that each work-item has.
    pub(crate) fn select<T: Copy>(&self, all: &[T]) -> Vec<T> {
        self.items.iter().map(|&item| all[item]).collect()
    }
}

/// Work-items are numbered by work-group, and within it by linear local id.
#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub(crate) grid: Grid,
    pub(crate) places: Vec<Place>,
    pub(crate) sub_groups: Vec<Team>,
    work_groups: Vec<Team>,
}

impl Mapping {
    /// The places that the `ptx` and `emulated` back ends promise.
    pub(crate) fn packed(grid: Grid, size: usize) -> Vec<Place> {
        let place = |local| Place { sub_group: local / size, lane: local % size, max_size: size };
        (0..grid.items()).map(|item| place(item % grid.group_items())).collect()
    }

    /// An error says why no legal sub-groups give these `places`.
    pub(crate) fn new(grid: Grid, places: Vec<Place>) -> Result<Self, String> {
        let (mut sub_groups, mut work_groups) = (Vec::new(), Vec::new());
        let (size, max_size) = (grid.group_items(), places[0].max_size);
        if places.chunks(size).any(|group| *group != places[..size]) {
            return Err("work-groups of one size differ in their sub-groups".into());
        }
        let mut order = Vec::from_iter(0..size);
        order.sort_by_key(|&item| (places[item].sub_group, places[item].lane));
        let teams =
            Vec::from_iter(order.chunk_by(|&a, &b| places[a].sub_group == places[b].sub_group));
        for (id, items) in teams.iter().enumerate() {
            for (lane, &item) in items.iter().enumerate() {
                let place = places[item];
                let problem = match () {
                    () if place.sub_group != id => format!("no work-item is in sub-group {id}"),
                    () if place.lane < lane => "so does another".into(),
                    () if place.lane > lane => format!("no work-item is lane {lane}"),
                    () if place.max_size != max_size => {
                        format!("another reports at most {max_size}")
                    }
                    () if lane >= max_size => "that is too many".into(),
                    () => continue,
                };
                return Err(format!(
                    "work-item {item} reports lane {} of at most {} in sub-group {}, but {problem}",
                    place.lane, place.max_size, place.sub_group
                ));
            }
        }
        for work_group in 0..places.len() / size {
            let (first, count) = (work_group * size, teams.len());
            sub_groups.extend(teams.iter().enumerate().map(|(id, items)| Team {
                items: items.iter().map(|item| first + item).collect(),
                work_group,
                id,
                count,
                max_size,
                may_be_short: id + 1 == count
                    || items.iter().any(|item| (item + 1) % grid.local[0] == 0),
            }));
            let items = (first..first + size).collect();
            work_groups.push(Team {
                items,
                work_group,
                id: 0,
                count: 1,
                max_size: size,
                may_be_short: false,
            });
        }
        Ok(Self { grid, places, sub_groups, work_groups })
    }

    /// The same for a launch of one work-group.
    pub(crate) fn one_group(&self) -> Self {
        let grid = Grid { groups: [1, 1], ..self.grid };
        Self {
            grid,
            places: self.places[..grid.items()].into(),
            sub_groups: self.sub_groups[..self.sub_groups[0].count].into(),
            work_groups: self.work_groups[..1].into(),
        }
    }

    pub(crate) fn teams(&self, call: Call) -> &[Team] {
        if call.spans_the_work_group() { &self.work_groups } else { &self.sub_groups }
    }
}
