use cl_algorithms::prelude::*;

#[derive(Clone, Copy, Element)]
struct Unordered(u32);

fn main() -> cl_algorithms::Result<()> {
    let queue = Queue::best()?;
    let ids = queue.upload(&[1u32, 2])?;
    let (map, set) = (ids.iter().zip(&ids).collect_map()?, ids.iter().collect_set()?);
    let _ = cl!(|id: u64| map.get(&id));
    let _ = cl!(|id: u32| map.contains(&id));
    let _ = cl!(|id: u32| set.contains_key(&id));
    let _ = cl!(|id: u32| ids.contains(&(id as u64)));
    let _ = ids.iter().map(cl!(|id| Unordered(id))).counts();
    let _ = ids.iter().inner_join(queue.range(0..2u64));
    Ok(())
}
