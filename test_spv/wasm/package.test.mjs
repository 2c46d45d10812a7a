// The npm package, as a user installs it. scripts/cross runs this in a project of its own, and names
// the Linux command in SPVKILN_COMMAND: that assembles the inputs, and gives the expected results.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { load } from "spvkiln";

const spvkiln = await load();

function command(input, ...flags) {
  return execFileSync(process.env.SPVKILN_COMMAND, ["-", ...flags], { input, maxBuffer: 2 ** 28 });
}

function assertSameAsCommand(result, input, ...flags) {
  assert.equal(result.ok, true, result.messages.join("\n"));
  assert.ok(Buffer.from(result.words.buffer).equals(command(input, ...flags, "-o", "-")));
}

function repeat(count, line) {
  return Array.from({ length: count }, (_, i) => line(i)).join("\n");
}

// The body computes %result from %old, a word of binding 0. Binding 3 is never used.
function shader(types, body) {
  const text = `; Version: 1.3
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %main "größe"
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    OpDecorate %unused DescriptorSet 1
    OpDecorate %unused Binding 3
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %Data = OpTypeStruct %uint
    %DataPointer = OpTypePointer StorageBuffer %Data
    %WordPointer = OpTypePointer StorageBuffer %uint
    %data = OpVariable %DataPointer StorageBuffer
    %unused = OpVariable %DataPointer StorageBuffer
    ${types}
    %main = OpFunction %void None %function
    %entry = OpLabel
    %word = OpAccessChain %WordPointer %data %zero
    %old = OpLoad %uint %word
    ${body}
    OpStore %word %result
    OpReturn
    OpFunctionEnd`;
  return command(text, "-o", "-");
}

// Copies a variable whose type, with its pointer and its scalar, is `depth` deep.
function deepShader(depth) {
  const arrays = depth - 2;
  const type = `%t${arrays}`;
  return shader(
    `%t1 = OpTypeArray %uint %one
    ${repeat(arrays - 1, (i) => `%t${i + 2} = OpTypeArray %t${i + 1} %one`)}
    %DeepPointer = OpTypePointer Workgroup ${type}
    %deep = OpVariable %DeepPointer Workgroup`,
    `%whole = OpLoad ${type} %deep
    %changed = OpCompositeInsert ${type} %old %whole ${"0 ".repeat(arrays)}
    OpStore %deep %changed
    %result = OpCompositeExtract %uint %whole ${"0 ".repeat(arrays)}`,
  );
}

const sample = shader("", "%copy = OpCopyObject %uint %old\n%result = OpIAdd %uint %copy %one");

test("gives the command's words, report and version", () => {
  const result = spvkiln.run(sample, ["-O"]);
  assertSameAsCommand(result, sample, "-O");
  assert.deepEqual(result.messages, []);
  assert.deepEqual(result.report.bindings_removed, [{ set: 1, binding: 3 }]);
  assert.deepEqual(result.report, JSON.parse(command(sample, "-O", "--report=-")));
  assert.equal(`spvkiln ${spvkiln.version}\n`, String(command("", "--version")));
});

test("the types name each key of the report", () => {
  const types = readFileSync("node_modules/spvkiln/index.d.ts", "utf8");
  for (const key of Object.keys(spvkiln.run(sample).report)) assert.ok(types.includes(key), key);
});

test("takes a buffer, words, or a view that is not aligned", () => {
  const buffer = Uint8Array.from(sample).buffer;
  const shifted = Uint8Array.of(9, ...sample, 9).subarray(1, -1);
  for (const input of [buffer, new Uint32Array(buffer), new DataView(buffer), shifted]) {
    assertSameAsCommand(spvkiln.run(input), sample);
  }
});

test("gives the log, with names in UTF-8", () => {
  assert.equal(spvkiln.run(sample, ["--print-ir"]).log, String(command(sample, "--print-ir")));
  assert.match(spvkiln.run(sample, ["--größe"]).messages[0], /^error: unknown flag '--größe'/);
});

test("a bad module is a failure, however often, and the next run works", () => {
  for (let i = 0; i < 5000; i++) {
    const { ok, words, report, messages } = spvkiln.run(sample.subarray(0, i % 100), ["-O"]);
    assert.deepEqual([ok, words, report], [false, null, null]);
    assert.match(messages[0], /^error: /);
  }
  assertSameAsCommand(spvkiln.run(sample, ["-O"]), sample, "-O");
});

test("what needs SPIRV-Tools is refused by name", () => {
  assert.match(spvkiln.run(sample, ["--validate"]).messages[0], /SPIRV-Tools/);
  assert.match(spvkiln.run(Buffer.from("OpCapability Shader\n")).messages[0], /SPIRV-Tools/);
});

test("an argument of the wrong type throws", () => {
  assert.throws(() => spvkiln.run("text"), TypeError);
  assert.throws(() => spvkiln.run(sample, "-O"), TypeError);
  assert.throws(() => spvkiln.run(sample, ["-O\0s"]), TypeError);
  assert.throws(() => spvkiln.run(sample, [], { flags: 1 }), TypeError);
});

test("flags read the files of their own call, and none of the host's", () => {
  for (const name of ["flags", "größe/deep/flags", "/tmp/flags", "../flags"]) {
    const flags = [`-Oconfig=${name}`];
    const result = spvkiln.run(sample, flags, { [name]: "-O\r\n--strip-debug" });
    assertSameAsCommand(result, sample, "-O", "--strip-debug");
    assert.match(spvkiln.run(sample, flags).messages[0], /No such file/);
  }
  assert.match(spvkiln.run(sample, ["-Oconfig=package.json"]).messages[0], /No such file/);
  assert.match(spvkiln.run(sample, [], { "/": "" }).messages[0], /cannot be the name of a file/);
});

test("the deepest type fits the stack, and a deeper one is refused", () => {
  const deepest = deepShader(512);
  for (const flag of ["-O", "-Os", "--legalize-hlsl", "--legalize-vulkan"]) {
    assertSameAsCommand(spvkiln.run(deepest, [flag]), deepest, flag);
  }
  // Makes the innermost array one of %Data, which is a level deeper than %uint.
  const words = new Uint32Array(Uint8Array.from(deepest).buffer);
  const struct = words.indexOf((3 << 16) | 30);
  words[words.indexOf((4 << 16) | 28) + 2] = words[struct + 1];
  assert.match(spvkiln.run(words).messages[0], /512/);
});

test("memory grows for a large module, and earlier results keep their words", () => {
  const earlier = spvkiln.run(sample, ["-O"]);
  const steps = 200000; // their graph outgrows the 16 MiB that memory starts with
  const large = shader(
    "",
    `%v0 = OpCopyObject %uint %old
    ${repeat(steps, (i) => `%v${i + 1} = OpIMul %uint %v${i} %v${i}`)}
    %result = OpCopyObject %uint %v${steps}`,
  );
  assertSameAsCommand(spvkiln.run(large, ["--strip-debug"]), large, "--strip-debug");
  assertSameAsCommand(earlier, sample, "-O");
});

test("an input that memory cannot hold is a failure", () => {
  const result = spvkiln.run(new ArrayBuffer(2 ** 31 - 4));
  assert.deepEqual(result.messages, ["error: out of memory"]);
  assertSameAsCommand(spvkiln.run(sample), sample);
});

test("loads from bytes that the caller supplies", async () => {
  const wasm = readFileSync(createRequire(import.meta.url).resolve("spvkiln/spvkiln.wasm"));
  assertSameAsCommand((await load({ wasm })).run(sample, ["-Os"]), sample, "-Os");
});
