// Only compiled: what the package's types must accept, and what they must refuse.
import { load, type Place } from "spvkiln";

const spvkiln = await load({ wasm: new ArrayBuffer(0) });
const result = spvkiln.run(new Uint32Array(5), ["-Oconfig=flags"], { flags: "-O" });

// @ts-expect-error: there are no words until `ok` has been tested.
result.words.length;
// @ts-expect-error: flags come as an array.
spvkiln.run(new Uint8Array(20), "-O");

export const removed: Place[] = result.ok ? result.report.bindings_removed : [];
export const words: Uint32Array | null = result.words;
