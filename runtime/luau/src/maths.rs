//! What Luau calls in place of the C library's maths, so that every system gets the same bits. See `include/`.

macro_rules! export {
    ($($name:ident($($argument:ident),+);)+) => {$(
        #[unsafe(export_name = concat!("brushfire_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

export! {
    acos(x); asin(x); atan(x); atan2(y, x); cos(x); cosh(x); exp(x); log(x); log10(x); log2(x); pow(x, y);
    sin(x); sinh(x); tan(x); tanh(x);
}

#[cfg(test)]
mod tests {
    use mlua::{Function, Lua};

    #[test]
    fn scripts_get_the_bits_of_libm() {
        let lua = Lua::new();
        let source = "return function(x) return math.sin(x), math.tan(x), math.exp(x), x ^ 1.7, math.atan2(x, 3) end";
        let scripted: Function = lua.load(source).eval().unwrap();
        for x in (1..5_000).map(|step| f64::from(step) * 0.013) {
            let expected = (libm::sin(x), libm::tan(x), libm::exp(x), libm::pow(x, 1.7), libm::atan2(x, 3.0));
            assert_eq!(scripted.call::<(f64, f64, f64, f64, f64)>(x).unwrap(), expected, "at {x}");
        }
    }
}
