// Writes dist/: the extension as one file, its licences, and those of the packages inside it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const read = (file) => readFileSync(file, "utf8");
const rule = `\n${"=".repeat(80)}\n`;
const folders = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  if (!file) throw new Error(`${name} has no licence file`);
  return `${name} ${version}; ${license}\n\n${read(`${folder}/${file}`)}`;
});
writeFileSync("dist/THIRD-PARTY.txt", ["Third-party software in Brushfire's extension\n", ...notices].join(rule));
writeFileSync("dist/LICENSE.txt", ["MIT", "APACHE"].map((name) => read(`../../../LICENSE-${name}`)).join(rule));
