// Answers the Python tests, which compare this engine with the library.
// It reads a question as JSON: its name, the path of a model file, and a list of cases.

import { readFileSync } from "node:fs";

import { count } from "../engine/counting.js";
import { handicapPoints } from "../engine/grid.js";
import { JOBS } from "../engine/jobs.js";
import { loadNetwork } from "../engine/network.js";
import { PLANES, featurePlanes } from "../engine/planes.js";
import { lastPosition } from "../engine/position.js";
import { Node, simulate } from "../engine/search.js";
import { useLanguage } from "../live/language.js";
import { komiInWords, leadInWords, resultInWords } from "../live/words.js";
import { RecordError, readRecord, writeRecord } from "../records/sgf.js";

const { question, model, cases } = JSON.parse(readFileSync(0, "utf8"));
const evaluate = model && loadNetwork(new Uint8Array(readFileSync(model)).buffer);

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
  count: ({ game, ownership, dead }) => count(lastPosition(game), ownership, dead),
  handicap: ({ size, stones }) => handicapPoints(size, stones),
  job({ name, game, option }) {
    for (const steps = JOBS[name](game, evaluate, option); ;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  },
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
