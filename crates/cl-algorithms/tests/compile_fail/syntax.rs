use cl_algorithms::prelude::*;

fn main() {
    let mut total = 0u32;
    let _ = cl!(|x: u32| total += x);
    let _ = cl!(|&x| x);
    let _ = cl!(|x: u32| *x);
    let _ = cl!(|x: u32| &x);
    let _ = cl!(|x: u32| x.to_string());
    let _ = cl!(|x: u32| std::mem::size_of_val(x));
    let _ = cl!(|x: u32| println!("{x}"));
    let _ = cl!(|x: u32| assert!(x > 0, "{}", x));
    let _ = cl!(|| "text");
    let _ = cl!(|x: u32| unsafe { x });
    let _ = cl!(|x: u32| (0..x).sum());
    let _ = cl!(|x: u32| for _ in x.. {});
    let _ = cl!(|x: Option<u32>| x.map(|x| return x));
    let _ = cl!(|x: u32| {
        let double = |y| 2 * y;
        double(x)
    });
    let _ = cl!(|x: u32| {
        const TWO: u32 = 2;
        x * TWO
    });
    let _ = cl!(|mut x: u32| {
        #[cfg(test)]
        let x = 1;
        x
    });
    let _ = cl!(|pair: (u32, u32)| match pair {
        (x, _) | (_, x) if x > 0 => x,
        _ => 0,
    });
    let _ = cl!(|a, b, c, d, e, f, g, h, i| a);
    let _ = cl!(u32::max);
}
