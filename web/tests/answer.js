// Answers the Python tests, which compare the page's code with the library.
// It reads JSON: a question ("FILE/FUNCTION" in questions/), a list of cases, and what a board would
// be given. The function gets each case and the model. It may be a generator, as a job is.

import { readFileSync } from "node:fs";

import { loadNetwork } from "../engine/network.js";
import { readArrays } from "../engine/weights.js";

const { question, cases, networks, files } = JSON.parse(readFileSync(0, "utf8"));
const [file, name] = question.split("/");
const answerTo = (await import(`./questions/${file}.js`))[name];

const [weights, counter] = (files ?? []).map(
  (text) => new Uint8Array(Buffer.from(text, "base64")).buffer,
);
const evaluate = weights && loadNetwork(weights);
const strengths = counter && readArrays(counter).tensors.strengths.numbers;

function modelFor(asked) {
  const { size } = asked.game ?? asked;
  const network = networks.find((each) => each.size >= size) ?? networks.at(-1);
  return { evaluate, network, strengths };
}

function finished(answer) {
  if (!answer?.next) return answer;
  for (;;) {
    const { done, value } = answer.next();
    if (done) return value;
  }
}

const answers = [];
for (const each of cases) answers.push(await finished(answerTo(each, networks && modelFor(each))));
process.stdout.write(JSON.stringify(answers));
