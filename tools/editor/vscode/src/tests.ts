// Finds the tests in a file of Lua.

export interface Test {
  /** From 0. */
  line: number;
  /** As much of its name as `--only` can be given: the longest part with no escape or `{value}` in it. */
  name: string;
}

export function findTests(text: string): Test[] {
  return text.split(/\r?\n/).flatMap((code, line) => {
    const [, quote, written] = /^\s*test\s*\(\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1/.exec(code) ?? [];
    const parts = written?.split(quote === "`" ? /\\.|\{[^}]*\}/ : /\\./) ?? [];
    const [name] = parts.sort((a, b) => b.length - a.length);
    return name ? [{ line, name }] : [];
  });
}
