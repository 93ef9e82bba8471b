// The figures that src/explore/report/ writes into the page.

export interface Figures {
  title: string;
  run: Run | null;
  body: BiddingBody | MatchBody | SetsBody | SuckerBody;
}

export interface Run {
  summary: Summary;
  history: Check[];
  caution: string | null;
}

export interface Summary {
  values: number[];
  nash_conv: number | null;
  bounds: [number, number] | null;
  converged: boolean;
  iterations: number;
  seconds: number;
  algorithm: string;
  exact_values?: string[];
  estimate?: { nash_conv: number; interval: [number, number]; confidence: number };
}

export interface Check {
  iterations: number;
  seconds: number;
  nash_conv: number;
}

export interface BiddingBody {
  kind: "dice" | "fields" | "hands";
  faces: number[];
  sides?: Side[];
  charts: { cells: Cell[] }[];
  nodes: Point[];
  coverage: number;
}

export interface Side {
  name: string;
  budgets: number[];
  picks: [string, number][];
}

export interface Cell {
  label: string;
  group: number;
}

export interface Point {
  mover: string;
  reach: number;
  chart: number;
  unsolved: boolean;
  presence: number[];
  beliefs: number[][][];
  actions: Branch[];
}

export interface Branch {
  label: string;
  kind: "bid" | "end" | "open" | "show" | "step";
  face: number;
  level: number;
  bluff?: number;
  untrue?: number;
  frequency: number;
  shares: number[];
  ends: boolean;
  next: number | null;
}

export interface MatchBody {
  kind: "match";
  counted: string;
  scores: Score[];
  total: number;
  round: BiddingBody | null;
}

export interface Score {
  counts: number[];
  opener: number;
  reach: number;
  values: number[];
  nashConv: number;
}

export interface SetsBody {
  kind: "sets";
  players: string[];
  sets: InformationSet[];
  total: number;
  sampled: number | null;
}

export interface InformationSet {
  player: number;
  view: string;
  actions: string[];
  probabilities: number[];
  action_values: number[] | null;
  reach: number;
  parent: [number, number] | null;
}

export interface SuckerBody {
  kind: "sucker";
  players: string[];
  winners: number[];
  openWinners: number[];
  coalitions: number[][];
  openCoalitions: number[][];
  kingmakers: number[];
  openKingmakers: number[];
  complete: boolean;
  steps: Position[];
}

export interface Position {
  hands: number[][];
  piles: number[][];
  living: number[];
  actor: number | null;
  moves: Move[];
}

export interface Move {
  words: string;
  winners: number[];
  open: number[];
  played: boolean;
}
