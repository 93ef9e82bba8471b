// The figures that src/explore/report/ writes into the page.

export interface Figures {
  /** The saved strategy, for the commands that the page gives. */
  file: string | null;
  /** In So Long Sucker, the chances to win if they were asked for; empty if time ran out. */
  chances: number[] | null;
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
  bounds: [number, number] | null;
  /** False for a figure of the solver's own. */
  confirmed: boolean;
}

/** What a game's hands are made of. */
export interface Pieces {
  kind: "dice" | "fields" | "hands";
  faces: number[];
  sides?: Side[];
}

export interface Round extends Pieces {
  /** The player in each seat. */
  players: number[];
  /** The beliefs before the first action. */
  first: number[][][];
}

/** Keeps a hand as it was typed, or the label of the cell that was picked. */
export interface Holder {
  text: string;
}

export interface Reading {
  /** -1 if there is none. */
  cell: number;
  /** Null for a whole pool. */
  hand: string | null;
  fault: string | null;
}

/** Legal actions that lead to the same kind of point. */
export interface Alike {
  labels: string[];
  next: [string, number] | null;
  endings?: Ending[];
}

export interface Ending {
  fields: number[];
  winners: number[];
  /** The seat whose card the actions do not show, and that card. */
  hidden: [number, number] | null;
  chance: number;
}

export interface BiddingBody extends Round {
  legal: Alike[][];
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
  /** On the live page, its hands as they are typed. */
  hands?: string[];
}

export interface Point {
  mover: string;
  reach: number;
  chart: number;
  legal: number;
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
  endings?: Ending[];
}

export interface MatchBody {
  kind: "match";
  counted: string;
  scores: Score[];
  total: number;
  areChances: boolean;
  charts: BiddingBody["charts"];
  legal: BiddingBody["legal"];
  /** One for each of the first scores. */
  rounds: (Omit<BiddingBody, "charts" | "legal"> | null)[];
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
  start: string;
  deals: string;
  words: string[];
  /** How many of the first positions are the main line. */
  steps: number;
  positions: Position[];
}

export interface Board {
  hands: number[][];
  piles: number[][];
  living: number[];
  actor: number | null;
}

export interface Position extends Board {
  moves: Move[];
  /** The move of the main line, or else a promising one. */
  natural: number | null;
}

/** The number of its words, the proven and the open winners as bits, and the next position. */
export type Move = [number, number, number, number | null];
