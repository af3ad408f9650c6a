//! The bitwise operators of Lua 5.3, which the loader turns into calls of these.

use mlua::{Lua, Result, Value};

use crate::{describe, refuse};

/// A larger number may have been rounded on its way here, and then its low bits are not the ones that Lua would have.
const EXACT: f64 = (1u64 << 53) as f64;
const TOO_LARGE: &str = "Luau has no 64-bit integers, and this bitwise operation needs more than the 53 bits that a \
                         number holds; work in 32 bits with `bit32.band`, `bit32.lshift` and the rest";

type Operator = fn(i64, i64) -> i64;

pub(super) fn install(lua: &Lua) -> Result<()> {
    let operators: [(&str, Operator); 5] = [
        ("and", |a, b| a & b),
        ("or", |a, b| a | b),
        ("xor", |a, b| a ^ b),
        ("left", shift),
        ("right", |a, by| shift(a, -by)),
    ];
    for (name, operator) in operators {
        let function = lua.create_function(move |_, (a, b): (Value, Value)| {
            let result = operator(operand(&a)?, operand(&b)?);
            if i128::from(result) == result as f64 as i128 { Ok(result as f64) } else { refuse(TOO_LARGE) }
        })?;
        lua.globals().raw_set(format!("__brushfire_{name}"), function)?;
    }
    Ok(())
}

fn operand(value: &Value) -> Result<i64> {
    let number = match *value {
        Value::Integer(number) => number as f64,
        Value::Number(number) => number,
        _ => return refuse(format!("a bitwise operator takes numbers, not {}", describe(value))),
    };
    if number.fract() != 0.0 {
        return refuse(format!("a bitwise operator takes whole numbers, not {number}"));
    }
    if number.abs() < EXACT { Ok(number as i64) } else { refuse(TOO_LARGE) }
}

/// To the left, or for a negative count to the right. Either way zeros come in.
fn shift(bits: i64, by: i64) -> i64 {
    let count = by.unsigned_abs().min(64) as u32;
    let bits = bits.cast_unsigned();
    (if by < 0 { bits.unbounded_shr(count) } else { bits.unbounded_shl(count) }).cast_signed()
}
