// The parts of @sabaki/sgf that we use. It comes without types.
declare module "@sabaki/sgf" {
  type Token = { type: string; value: string; pos: number };
  type Node = { data: Record<string, string[]>; children: Node[] };
  const sgf: {
    tokenizeIter(text: string): Iterable<Token>;
    parseTokens(tokens: Token[]): Node[];
    parseVertex(letters: string): number[];
    parseCompressedVertices(letters: string): number[][];
    stringifyVertex(place: number[]): string;
    stringify(trees: object[], options: { linebreak: string }): string;
  };
  export default sgf;
}
