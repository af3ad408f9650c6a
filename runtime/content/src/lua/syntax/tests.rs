use proptest::prelude::*;

use crate::limits::LUA_DEPTH;
use crate::lua::Outline;

/// With the engine's prefix left out, and single spaces.
#[track_caller]
fn rewritten(text: &str) -> String {
    let outline = Outline::of(text);
    assert_eq!(outline.error, None, "{text}");
    outline
        .rewritten
        .as_deref()
        .unwrap_or(text)
        .replace("__brushfire_", "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn luau_is_read_whole_and_left_as_it_is() {
    for text in [
        "local a: Map<K, { [string]: V? }>? = b :: (number, ...string) -> ...any",
        "export type T<A = string, B... = ()> = | 'a' | m.B<A> & typeof(f(`{a < b}`, function() end))",
        "type F = <A>(name: A, B...) -> (A) -> () type = 1 export.a = type(type)",
        "type function f(t) return if t then types.any else t end const a, b = 1, 2 const function g() end",
        "@native @[deprecated { use = 'g' }] local function f<T...>(a: T, ...: T...): (T, T...) return a end",
        "x = f<<number, { a: B<C> }>>(1) + a:b<<string>>'s' .. `a{ { `b{1}` } }\\{\\u{41}`",
        "x = if a then b elseif c then d else e n //= 2 s ..= 'a' f { a = 1, [2] = 3; b == c, }",
        "while a do if b then continue end continue = 1 continue() continue end goto = 1 goto.a()",
        "x = [==[ ]] ]=] ]==] .. 'a\\'\\z b' --[=[ ]] ]=] y = 0xFF + 0b1_0 + 1e-3 + .5 + 0xE+1 + - - #a ^ -2",
    ] {
        assert_eq!(rewritten(text), text);
        assert_eq!(Outline::of(&format!("do {text} end\n").repeat(2 * LUA_DEPTH)).error, None);
    }
}

#[test]
fn what_luau_lacks_or_does_otherwise_is_rewritten() {
    for (text, expected) in [
        ("for k in pairs(t) do end", "for k in pairs(t) do end"),
        (
            "for k in t[1] do for _ in next, f(x) do end end",
            "for k in each(t[1]) do for _ in each(next, f(x)) do end end",
        ),
        ("if t and next(t) then k = next(t) end", "if t and any(next)(t) then k = next(t) end"),
        (
            "a, b, c = next(t) == nil, not (next(t)), next(t) or 1",
            "a, b, c = any(next)(t) == nil, not (any(next)(t)), next(t) or 1",
        ),
        ("#!/usr/bin/lua\nlocal a <const> = 1", "local a = 1"),
        ("x = a | b & ~c << 1 == d", "x = or(a , and(b , left( xor(-1, c) , 1))) == d"),
        ("x = a << b >> c", "x = right( left(a , b) , c)"),
        ("while a do goto next; f() ::next:: end", "while a do do continue end; f() do end end"),
        ("while a do goto out end ::out:: x = y ::z::", "while a do do break end end do end x = y do end"),
        ("while a do break; f() end", "while a do do break end; f() end"),
        ("function f(...) return g(...) end", "function f(...) charge(0, ...); return g(...) end"),
    ] {
        assert_eq!(rewritten(text), expected);
    }
    assert!(rewritten(&format!("repeat {} until a", "a += 1 ".repeat(320))).starts_with("repeat charge(30); a += 1"));
}

#[test]
fn an_error_has_a_place_and_names_what_is_foreign() {
    for (text, place, words) in [
        ("local a = 1\nlocal b = = 2", (2, 11), ""),
        ("x = 'é' é", (1, 9), ""),
        ("return f() g()", (1, 12), ""),
        ("f(a]", (1, 4), ""),
        ("x = 'a\n'", (1, 5), ""),
        ("::top:: f()\ngoto top", (2, 1), "no `goto`"),
        ("while a do while b do goto skip end f() ::skip:: end", (1, 23), "no `goto`"),
        ("while a do goto skip ::skip:: f() end", (1, 12), "no `goto`"),
        ("while a do f(function() goto skip end) ::skip:: end", (1, 25), "no `goto`"),
        ("local f <close> = g()", (1, 9), "no `<close>`"),
        ("if a != b then end", (1, 6), "write `~=`"),
        ("x = a && b", (1, 7), "write `and`"),
        ("x = !a", (1, 5), "write `not`"),
        ("i++", (1, 2), "write `+= 1`"),
        ("x = 1 // the first\nf()", (1, 7), "with `--`"),
        ("x = 0x10ULL", (1, 5), "drop the suffix"),
        ("x = 0x1.8p3", (1, 5), "in decimal"),
    ] {
        let error = Outline::of(text).error.expect(text);
        let message = error.message.unwrap_or_default();
        assert_eq!((error.line, error.column), place, "{text}");
        assert!(message.contains(words) && message.is_empty() == words.is_empty(), "{text}: {message}");
    }
}

#[test]
fn no_kind_of_nesting_overflows_the_stack() {
    let forms = [
        ("x = ", "(", "1", ")"),
        ("x = ", "{", "1", "}"),
        ("x = ", "f(", "1", ")"),
        ("x = ", "- ", "1", ""),
        ("x = ", "a .. ", "1", ""),
        ("x = ", "a + ", "1", ""),
        ("x = ", "`{", "1", "}`"),
        ("x = ", "if a then 1 else ", "1", ""),
        ("x = ", "function() return ", "1", " end"),
        ("", "if a then ", "f()", " end"),
        ("", "type function f() ", "", " end"),
        ("type T = ", "A<B, ", "C", "> "),
        ("type T = ", "() -> ", "C", ""),
    ];
    for (start, open, middle, close) in forms {
        let error =
            |depth: usize| Outline::of(&format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth))).error;
        assert_eq!(error(LUA_DEPTH - 1), None, "{open}");
        assert!(error(20_000).is_some_and(|error| error.is_too_deep), "{open}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_tokens_give_an_outline_with_the_same_lines(
        text in r"((for k in|while a|do|end|if|then|function|local|goto a|::a::|a|é|=|<|>|<<|&|~|,|;|\(|\)|`|\{|\}|'|\\|\[\[|--|\n) ?){0,20}"
    ) {
        let lines = |text: &str| text.matches('\n').count();
        prop_assert!(Outline::of(&text).rewritten.is_none_or(|rewritten| lines(&rewritten) == lines(&text)));
    }
}
