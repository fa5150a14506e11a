use cl_algorithms::prelude::*;

struct Mode;

impl Mode {
    #[allow(non_upper_case_globals)]
    const None: Option<u32> = Some(9);
}

fn main() {
    let _ = cl!(|x: u32| Mode::None.unwrap_or(x))(1);
}
