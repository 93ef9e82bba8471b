// The answers of src/explore/serve/.

import type { Board, Cell, Check, Ending, Pieces, Point, Run } from "../types.js";

/** What follows the # of the address. */
export type Place = Record<string, string | undefined>;

/** What a view gets. */
export interface Stage {
  game: Game;
  status: Status;
  place: Place;
  /** Puts cards on the page, unless the reader has gone elsewhere. */
  show: (...parts: (Node | false | null | undefined)[]) => void;
  isCurrent: () => boolean;
}

export interface Answers {
  offers: { offers: Offer[]; hasGame: boolean };
  status: Status;
  solve: Status;
  stop: Status;
  play: Sight;
  advance: Sight;
  hint: Hint;
  review: Review;
  judge: Judgement;
  point: LinePoint;
  node: TreeNode;
  weigh: Hint;
}

export interface Offer {
  name: string;
  about: string;
  flags: Flag[];
}

export interface Flag {
  name: string;
  help: string;
  /** Null for a switch. */
  example: string | null;
}

export interface Status {
  game: Game | null;
  isSolving: boolean;
  checks: Check[];
  fault: string | null;
}

export interface Game {
  title: string;
  names: string[];
  playable: number[];
  guide: "player" | "saved" | "search" | null;
  /** Whether it has public play that can be followed without the hands. */
  hasLines: boolean;
  run: Run | null;
}

export interface Sight {
  moves: number[];
  log: string[];
  /** Null once the round is over. */
  mover: number | null;
  actions: string[];
  scene: string | null;
  picture: Picture | null;
  ending: string | null;
  payoffs: number[] | null;
}

export type Picture = DicePicture | CardPicture | FieldPicture | ChipPicture;

/** A die or a card that is hidden is null. */
export interface DicePicture {
  kind: "dice";
  faces: number[];
  wild: number | null;
  cups: { player: number; dice: (number | null)[]; open: number[]; said: string | null }[];
  bid: string | null;
  /** The faces that count for the bid. */
  counting: number[];
  mugs?: number[] | null;
  isPalifico?: boolean;
}

export interface CardPicture {
  kind: "cards";
  hands: (string | null)[][];
  board: string[];
  pot: number;
}

export interface FieldPicture {
  kind: "fields";
  fields: number;
  seats: { player: number; budget: number; bid: number; field: number | null }[];
  picks: (number | null)[][];
  holder: number | null;
  winners: number[] | null;
}

export interface ChipPicture extends Board {
  kind: "chips";
  mover: number;
}

export interface Hint {
  actions: Weighed[];
  note: string | null;
  standingBid: { bid: string; chance_true: number; chance_by_dice: number } | null;
  isEstimate: boolean;
}

export interface Weighed {
  label: string;
  advised: number;
  value: number | null;
  roughValue: number | null;
  /** Those who are proven to be able to win, and those who still may be. */
  winners: [number[], number[]] | null;
}

export interface Review {
  decisions: { scene: string; hint: Hint; taken: number }[];
}

export interface Judgement {
  /** Where an alliance stopped being needed, in a sentence. */
  summary: string;
  /** As `parlour review` prints it. */
  review: { moves: JudgedMove[]; alliance_end: { move_index: number } | null; complete: boolean };
  /** The index of every action of the game. */
  path: number[];
}

export interface JudgedMove {
  player: number;
  move: string;
  verdict: "best" | "lost-forced-win" | "lost-possible-win" | "kingmaker" | "open";
  /** How many actions have been taken after it. */
  actions: number;
  forced_winner: number | null;
  possible_winners: number[];
  open_winners: number[];
}

export interface Standing {
  label: string;
  counts: number[];
  opener: number | null;
  payoffs: number[] | null;
}

export interface LinePoint {
  steps: { label: string; player: number | null; name: string | null }[];
  players: number[];
  mover: number | null;
  name: string | null;
  legal: string[];
  isOver: boolean;
  score?: Standing;
  counted?: string;
  outcomes?: Standing[];
  keys?: Pieces;
  /** A hand for each seat. */
  examples?: string[];
  first?: number[][][];
  endings?: Ending[];
  node?: Point;
  chart?: { cells: Cell[] };
  members?: string[][];
  hint?: Hint;
  /** Why the mover's hand gets no advice. */
  misfit?: string;
}

export interface TreeNode {
  steps: { label: string; player: number | null }[];
  mover: number | null;
  scene: string;
  picture: Picture | null;
  actions: string[];
  chances: number[] | null;
  payoffs: number[] | null;
}
