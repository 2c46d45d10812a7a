/** Any view, such as a Uint8Array, a Uint32Array or Node's Buffer, stands for its bytes. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/**
 * Compiles the optimizer. It finds spvkiln.wasm beside this module, unless `wasm` gives that file's
 * contents. Each instance has its own memory, which grows as needed, up to 2 GiB, and is released
 * with the instance.
 */
export function load(options?: { wasm?: Bytes }): Promise<Spvkiln>;

export interface Spvkiln {
  /** "MAJOR.MINOR.PATCH" */
  readonly version: string;

  /**
   * Runs the flags on a module, synchronously. A bad module or flag, or a lack of memory, gives a
   * Failure; only an argument of the wrong type throws.
   *
   * @param flags As the command spells them, with any value after "=": "--target-env=vulkan1.2".
   * @param files What flags such as -Oconfig=NAME and --next-stage=NAME read, by name.
   */
  run(input: Bytes, flags?: readonly string[], files?: Record<string, Bytes | string>): Result;
}

export type Result = Success | Failure;

export interface Success {
  ok: true;
  /** A copy that belongs to the caller. */
  words: Uint32Array;
  /** Lines that start with "warning: ". */
  messages: string[];
  /** What --print-ir and --time-report printed. */
  log: string;
  report: Report;
}

export interface Failure {
  ok: false;
  words: null;
  /** Lines that start with "error: " or "warning: ". */
  messages: string[];
  log: string;
  report: null;
}

export interface Place {
  set: number;
  binding: number;
}

export interface Size {
  bytes: number;
  instructions: number;
}

/** An input or an output of a stage: a builtin, or else a location. */
export interface Port {
  name: string;
  builtin: number | null;
  location: number | null;
  location_count: number | null;
  component: number;
  type: string;
  component_count: number;
}

export interface EntryPoint {
  name: string;
  stage: string;
  inputs: Port[];
  outputs: Port[];
  workgroup_size: (number | null)[] | null;
  workgroup_size_ids: (number | null)[] | null;
}

/** What the host must know about the output. The manual's page on usage describes each key. */
export interface Report {
  before: Size;
  after: Size;
  bindings_added: Place[];
  bindings_removed: Place[];
  bindings_moved?: { from: Place; to: Place }[];
  /** These four are null for a module that was left unchanged for its unknown words. */
  entry_points: EntryPoint[] | null;
  bindings: (Place & { name: string; kind: string; count: number | null; stages: string[] })[] | null;
  push_constants: { offset: number; size: number | null; stages: string[] } | null;
  spec_constants: { name: string; id: number; type: string; default: boolean | number | null }[] | null;
  needs_storage_buffer_sizes: boolean;
  size_buffer: Place | null;
  size_slots: (Place & { slot: number; count: number })[];
  external_textures: { plane0: Place; plane1: Place; params: Place }[];
  live_inputs?: { locations: number[]; builtins: number[] };
  /** Some flags add keys, and so may later versions. */
  [key: string]: unknown;
}
