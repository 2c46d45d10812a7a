// The C API for JavaScript; index.d.ts is the contract. Any call into the library may grow its
// memory, which empties every view of it. So `wasm.HEAPU8` is read afresh at each use, and results
// are copied out.
import instantiate from "./spvkiln.js";

const encoder = new TextEncoder();

function bytesOf(value, what) {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TypeError(`${what} must be an ArrayBuffer or a view of one`);
}

// C would take a zero for the end of the flag, and run something else than was asked.
function checkFlags(flags) {
  const isFlag = (flag) => typeof flag === "string" && !flag.includes("\0");
  if (!Array.isArray(flags) || !flags.every(isFlag)) {
    throw new TypeError("flags must be an array of strings without zero characters");
  }
}

function failure(messages, log = "") {
  return { ok: false, words: null, messages, log, report: null };
}

const outOfMemory = () => failure(["error: out of memory"]);

// Calls `use` with the address of a copy of `bytes`.
function withCopy(wasm, bytes, use) {
  const address = bytes.length < 2 ** 31 && wasm._malloc(bytes.length || 1);
  if (!address) return outOfMemory();
  try {
    wasm.HEAPU8.set(bytes, address);
    return use(address);
  } finally {
    wasm._free(address);
  }
}

// Calls `use` while the files exist in the library's own file system, which lies in memory.
function withFiles({ FS }, files, use) {
  const written = new Set();
  try {
    for (const [name, contents] of Object.entries(files)) {
      const isText = typeof contents === "string";
      const bytes = isText ? encoder.encode(contents) : bytesOf(contents, `the file '${name}'`);
      try {
        FS.mkdirTree(name.slice(0, name.lastIndexOf("/") + 1));
        FS.writeFile(name, bytes);
        written.add(FS.lookupPath(name).path);
      } catch {
        return failure([`error: '${name}' cannot be the name of a file`]);
      }
    }
    return use();
  } finally {
    for (const path of written) FS.unlink(path);
  }
}

// Returns the failure, if a flag is refused.
function addFlags(wasm, pipeline, flags) {
  for (const flag of flags) {
    const refusal = withCopy(wasm, encoder.encode(`${flag}\0`), (text) => {
      if (wasm._spvkiln_pipeline_add_flag(pipeline, text) === 0) return null;
      return failure([`error: ${wasm.UTF8ToString(wasm._spvkiln_pipeline_error(pipeline))}`]);
    });
    if (refusal) return refusal;
  }
  return null;
}

function readResult(wasm, result) {
  const messages = wasm.UTF8ToString(wasm._spvkiln_result_messages(result)).split("\n");
  messages.pop(); // what follows the last line's end
  const log = wasm.UTF8ToString(wasm._spvkiln_result_log(result));
  if (wasm._spvkiln_result_status(result) !== 0) return failure(messages, log);
  const report = wasm._spvkiln_result_report(result);
  if (!report) return outOfMemory();
  const start = wasm._spvkiln_result_words(result);
  const count = wasm._spvkiln_result_word_count(result);
  const words = new Uint32Array(wasm.HEAPU8.buffer, start, count).slice();
  return { ok: true, words, messages, log, report: JSON.parse(wasm.UTF8ToString(report)) };
}

function runPipeline(wasm, pipeline, bytes) {
  return withCopy(wasm, bytes, (address) => {
    const result = wasm._spvkiln_run_bytes(pipeline, address, bytes.length);
    try {
      return readResult(wasm, result);
    } finally {
      wasm._spvkiln_result_destroy(result);
    }
  });
}

export async function load(options = {}) {
  const wasm = await instantiate({
    wasmBinary: options.wasm && bytesOf(options.wasm, "wasm"),
    stdin: () => null, // so that no flag's file can be the host's own input
  });
  return {
    version: wasm.UTF8ToString(wasm._spvkiln_version()),
    run(input, flags = [], files = {}) {
      const bytes = bytesOf(input, "the input");
      checkFlags(flags);
      const pipeline = wasm._spvkiln_pipeline_create();
      try {
        const refusal = withFiles(wasm, files, () => addFlags(wasm, pipeline, flags));
        return refusal ?? runPipeline(wasm, pipeline, bytes);
      } finally {
        wasm._spvkiln_pipeline_destroy(pipeline);
      }
    },
  };
}
