// What the page and the server exchange. `src/state.rs` and `src/jobs` are the other side.

type Triple = [number, number, number];

interface State {
  program: Program;
  baseline: Program | null;
  launch: Launch;
  view: { panes: string[]; tab: string; options: Record<string, string> };
}

interface Program {
  tabs: Tab[];
  main: number;
  flags: Flags;
}

interface Tab {
  name: string;
  text: string;
  binary: boolean;
}

interface Flags {
  language: string;
  entry: string;
  defines: string[];
  include: string[];
  target: string;
  spec: string[];
  debug: boolean;
  optnone: boolean;
}

interface Launch {
  groups: Triple | null;
  local: Triple | null;
  subgroup: number | null;
  runner: string;
  checks: string[];
  data: Record<string, string>;
  samplers?: Record<string, string>;
  files?: Record<string, string>;
  types: Record<string, string>;
}

interface Start {
  files: DiskFile[];
  flags: Flags;
  examples: { title: string; state: State }[];
  limits: { sourceBytes: number };
}

interface DiskFile {
  stamp: string;
  tab: Tab;
}

type Stage = "ast" | "spirv" | "glslang" | "mlir" | "ir" | "agx";
type Language = Stage | "glsl" | "metal" | "wgsl";
type Glossary = Record<"spirv" | "extended" | "mlir" | "ir" | "agx" | "ast", Record<string, string>>;

interface Place {
  file: string;
  line: number;
}

interface Mark extends Place {
  column: number;
  width: number;
  text: string;
}

interface Message {
  severity: "error" | "warning" | "note";
  message: string;
  marks: Mark[];
  notes: string[];
  text: string;
}

interface Finding extends Message {
  kind: string;
  sides: { mark: Mark | null; workgroup: Triple; subgroup: number; lane: number }[];
}

interface Spots {
  files: string[];
  lines: [file: number, line: number][];
  echoes: [file: number, line: number, spot: number][];
}

interface Compiled {
  language: Language;
  built: boolean;
  messages: Message[];
  units: string[];
  included: string[];
  documents: [name: string, text: string][];
  watched: [path: string, stamp: string][];
  kernels: string[];
  signature: string | null;
  spots: Spots;
  listings: Partial<Record<Stage, Listing | { refusal: Message }>>;
}

interface Listing {
  text: string;
  spots: number[];
  functions: ListedFunction[];
  calls: [row: number, target: number][];
  jumps: [row: number, target: number][];
  live: number[];
  ids: number[][];
  changed: number[];
  passes: { all: { name: string; function: string | null; key: string }[]; shown: number | null } | null;
}

interface ListedFunction {
  name: string;
  first: number;
  end: number;
  blocks: { first: number; end: number; next: number[] }[];
  instructions: number;
  isKernel: boolean;
  callsIndirectly: boolean;
  isAddressTaken: boolean;
  cost: { bytes: number; registers: number; stackBytes: number; threads: number } | null;
}

interface Form {
  kernel: string | null;
  groups: Triple;
  local: Triple;
  isLocalOpen: boolean;
  hasRegisters: boolean;
  slots: FormSlot[];
  constants: { key: string; type: string; default: string | null }[];
}

interface FormSlot {
  name: string;
  title: string;
  layout: string;
  isWritable: boolean;
  data: string;
  sampler: string | null;
  fields: { name: string | null; type: string }[];
}

interface Ran {
  description: string;
  seconds: number;
  warnings: Message[];
  findings: Finding[];
  findingCount: number;
  printed: string[];
  printCount: number;
  results: Result[];
}

interface Result {
  slot: string;
  type: string;
  shape: number[];
  count: number;
  names: string[];
  /** Null if the run has changed none of the values. */
  before: string[] | null;
  values: string[];
  picture: Picture | null;
}

interface Picture {
  format: string;
  levels: Triple[];
  channels: number;
  type: "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "f32" | "f64";
  /** The number that stands for 1, in a format of fractions. */
  one: number | null;
  /** The numbers in Base64. Null if the run has changed none. */
  before: string | null;
  after: string;
}

interface Recording {
  invocations: Triple[];
  subgroups: number;
  calls: { function: string; caller: number | null; place: Place | null }[];
  variables: { name: string; call: number | null }[];
  steps: { place: Place | null; call: number; active: string; writes: Write[] }[];
  isCutShort: boolean;
  findings: { finding: Finding; steps: (number | null)[] }[];
  firstNan: [step: number, lane: number] | null;
}

interface Write {
  variable: number;
  lanes: number[];
  values: string[];
  elements: (string | null)[] | null;
}

interface Layout {
  nodes: [x: number, y: number][];
  edges: [x: number, y: number][][];
}

/** Each job, with what it is given and what it answers. */
interface Jobs {
  compile: [{ program: Program; wanted: Wanted }, Compiled];
  form: [{ program: Program; launch: Launch }, Form];
  run: [{ program: Program; launch: Launch }, Ran];
  lanes: [{ program: Program; launch: Launch; workgroup: Triple; subgroup: number }, Recording];
  layout: [{ nodes: number[][]; edges: number[][]; sideways: boolean }, Layout];
  open: [{ name: string; bytes: string }, { tab: Tab } | { state: State }];
  read: [{ name: string }, DiskFile];
  share: [{ state: State }, { fragment: string; added: string[] }];
  follow: [{ link: string }, { state: State }];
  export: [{ state: State }, { page: string }];
}

interface Wanted {
  stages: Stage[];
  pass?: string;
  bytes?: boolean;
  signature?: boolean;
}

// The page's own.

interface Token {
  start: number;
  text: string;
  kind: string;
}

interface Pane {
  body: HTMLElement;
  /** What stands in its header. */
  tools: Node[];
  /** Shows the program as it was last built. */
  update(): void;
  close?(): void;
  /** The arguments of the command that gives the same. */
  command?(): Promise<string[]> | string[];
}

/** The bundle has only these parts of it. */
type Monaco = Pick<typeof import("monaco-editor"), "editor" | "languages">;
type TextModel = import("monaco-editor").editor.ITextModel;
type CodeEditor = import("monaco-editor").editor.IStandaloneCodeEditor;
type Decoration = import("monaco-editor").editor.IModelDeltaDecoration;
