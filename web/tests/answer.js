// Answers the Python tests, which compare this engine with the library.
// It reads a question as JSON: its name, a list of cases, and what the page would be given.

import { readFileSync } from "node:fs";

import { count } from "../engine/counting/agreed.js";
import { loadCounter } from "../engine/counting/counter.js";
import { playedOut } from "../engine/counting/playouts.js";
import { handicapPoints } from "../engine/grid.js";
import { JOBS } from "../engine/jobs.js";
import { loadNetwork } from "../engine/network.js";
import { PLANES, featurePlanes } from "../engine/planes.js";
import { lastPosition } from "../engine/position.js";
import { Node, simulate } from "../engine/search.js";
import { useLanguage } from "../live/language.js";
import { komiInWords, leadInWords, resultInWords } from "../live/words.js";
import { RecordError, readRecord, writeRecord } from "../records/sgf.js";

const { question, cases, model, counterFile, usualKomi } = JSON.parse(readFileSync(0, "utf8"));
const evaluate = model && loadNetwork(new Uint8Array(readFileSync(model)).buffer);
const counter = counterFile && {
  ...loadCounter(new Uint8Array(Buffer.from(counterFile, "base64")).buffer),
  usualKomi,
};

function finish(steps) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

const QUESTIONS = {
  rules(game) {
    const position = lastPosition(game);
    const planes = featurePlanes(position);
    const packed = position.board.colour.map((_, point) =>
      planes
        .subarray(point * PLANES, (point + 1) * PLANES)
        .reduceRight((bits, bit) => 2 * bits + bit),
    );
    return { legal: position.legalMoves(), packed };
  },
  evaluate: ({ game, view }) => ({ ...evaluate(lastPosition(game), view), layers: undefined }),
  layers: (game) => evaluate(lastPosition(game)).layers.map((layer) => [...layer]),
  visits({ game, simulations }) {
    const root = new Node(lastPosition(game), evaluate);
    for (let done = 0; done < simulations; done++) simulate(root, evaluate);
    return root.priors.map((_, move) => root.children.get(move)?.visits ?? 0);
  },
  playouts: (game) => finish(playedOut(lastPosition(game).board, counter)),
  count(game) {
    const ownership = finish(JOBS.finalOwnership(game, evaluate, undefined, counter));
    return { ownership, ...count(lastPosition(game), ownership) };
  },
  handicap: ({ size, stones }) => handicapPoints(size, stones),
  job: ({ name, game, option }) => finish(JOBS[name](game, evaluate, option, counter)),
  read(text) {
    try {
      return readRecord(text);
    } catch (error) {
      if (error instanceof RecordError) return { fault: error.fault, move: error.move };
      throw error;
    }
  },
  words({ language, result, komi, lead }) {
    useLanguage(language);
    return [resultInWords(result), komiInWords(komi), leadInWords(lead)];
  },
  write: ({ game, info }) => writeRecord(game, info),
};

process.stdout.write(JSON.stringify(cases.map(QUESTIONS[question])));
