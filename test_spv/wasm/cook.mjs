// The part of the command's cooker that scripts/lib/same_output.py uses, on the package:
//   node cook.mjs FLAG... --out-dir OUT --report REPORT FOLDER
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { load } from "spvkiln";

const flags = process.argv.slice(2);
const [, out, , reportPath, folder] = flags.splice(-5);
const spvkiln = await load();

mkdirSync(out);
const modules = readdirSync(folder).map((name) => {
  const input = `${folder}/${name}`;
  const output = `${out}/${name}`;
  const { ok, words, messages, report } = spvkiln.run(readFileSync(input), flags);
  if (ok) writeFileSync(output, words);
  return { input, output, ok, messages: messages.map((line) => `${line}\n`).join(""), report };
});
writeFileSync(reportPath, JSON.stringify({ modules }));
