// The data that the page is given. The Rust modules beside this folder write it.

type Status = "ALLOW" | "LIMIT" | "PAUSE" | "BLOCK";
type Outcome = Status | "missingFacts";
type Counts = Record<Outcome, number>;
type Child = Node | string | false | null | undefined;

interface Place {
  at: string;
  label: string;
  /** The source before, in and after the marked part. */
  excerpt: [string, string, string];
}

interface Finding {
  code: string;
  /** The severity, or `accepted`. */
  level: string;
  fails: boolean;
  message: string;
  places: Place[];
  remarks: [title: string, text: string][];
  rules: string[];
  /** Whether it is a finding of the conflict check between two rules. */
  collides: boolean;
  request: unknown;
}

interface Rule {
  id: string;
  text: string;
  words: string;
  /** What it answers. A plan rule has no status. */
  status: Status | null;
  setBy: string;
  /** Indices into `Data.sets`. A plan rule has none. */
  selects: [roles: number, actions: number] | null;
}

interface Grid {
  roles: string[];
  actions: string[];
  /** For each action, one hex digit a role: a bit for each status, or 0 if the role lacks it. */
  cells: string[];
}

type Totals = Counts & { events: number };

interface Tallied {
  count: number;
  examples: string[];
}

interface Events<T> {
  count: number;
  first: T[];
}

/** The formats' backtest report. */
interface Replay {
  totals: Totals;
  byRole: Record<string, Totals>;
  byArea: Record<string, Totals>;
  byRule: Record<string, { matched: number; decided: number }>;
  wouldStall: (Tallied & { ruleId: string; status: Status })[];
  conflictsOccurred: (Tallied & { kind: string; severity: string; ruleIds: string[] })[];
  gaps: (Tallied & { action?: string; tool?: string })[];
  missingFacts: (Tallied & { fact: string })[];
  differences: Events<{ at: string; status: Status; outcome: string; ruleIds: string[] }>;
}

interface ChangedEvent {
  at: string;
  from: Status;
  to: Status;
  before: string[];
  after: string[];
}

/** The formats' comparison of two backtests. */
interface Comparison {
  totals: [baseline: Totals, proposed: Totals];
  newlyBlocked: Events<ChangedEvent>;
  newlyAllowed: Events<ChangedEvent>;
  otherChanges: Events<ChangedEvent>;
  byRule: { ruleId: string; baseline: number; proposed: number; change: number }[];
}

interface Timeline {
  /** How long a column is, in words. */
  step: string;
  columns: [startMillis: number, counts: Counts][];
}

interface Log {
  timeline: Timeline;
  replay: Replay;
  comparison: Comparison | null;
}

interface Data {
  command: string;
  /** What the format calls actions and areas. */
  words: { action: string; area: string };
  findings: Finding[];
  rules: Rule[];
  /** The sets of roles and of actions that rules select, each once. */
  sets: number[][];
  grid: Grid | null;
  log: Log | null;
}

interface View {
  name: string;
  /** The number beside its name. */
  count?: number;
  render(params: URLSearchParams): Child[];
}
