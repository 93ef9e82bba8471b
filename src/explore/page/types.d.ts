// The figures that src/explore/report/ writes into the page.

export interface Figures {
  /** The saved strategy, for the commands that the page gives. */
  file: string | null;
  title: string;
  run: Run | null;
  body: BiddingBody | MatchBody | SetsBody | SuckerBody;
}

export interface Run {
  summary: Summary;
  history: Check[];
  caution: string | null;
  /** The name of player 0. */
  first: string;
  /** Whether there are two players and a constant sum. */
  isDuel: boolean;
}

/** What the view of a round needs to know of the page around it. */
export interface Context {
  file: string | null;
  isDuel: boolean;
  score: string | null;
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
  estimate?: { nash_conv: number; at_least: number; confidence: number };
}

export interface Check {
  iterations: number;
  seconds: number;
  nash_conv: number;
  /** False for a figure of the solver's own. */
  confirmed: boolean;
}

export interface BiddingBody {
  kind: "dice" | "fields" | "hands";
  faces: number[];
  sides?: Side[];
  players: number[];
  hand: string;
  charts: { cells: Cell[] }[];
  nodes: Point[];
  coverage: number;
}

export interface Side {
  name: string;
  seats: number[];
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
  seat: number;
  origin: "saved" | "resolved" | "unsolved" | "player";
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
  hand?: string;
}

export interface MatchBody {
  kind: "match";
  counted: string;
  scores: Score[];
  total: number;
  areChances: boolean;
  charts: BiddingBody["charts"];
  /** One for each of the first scores. */
  rounds: (Omit<BiddingBody, "charts"> | null)[];
}

export interface Score {
  label: string;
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
  deals: string;
  /** How many of the first positions are the main line. */
  steps: number;
  positions: Position[];
}

export interface Position {
  hands: number[][];
  piles: number[][];
  living: number[];
  actor: number | null;
  moves: Move[] | null;
  typed: string | null;
}

export interface Move {
  words: string;
  winners: number[];
  open: number[];
  played: boolean;
  next: number;
}
