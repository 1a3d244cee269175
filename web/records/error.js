/** Why a record cannot be used. live/refusals.js has the words for each kind. */
export class RecordError extends Error {
  /**
   * @param {string} kind A `Kind` of the library's errors.py.
   * @param {Record<string, number>} facts The numbers for its sentence.
   */
  constructor(kind, facts = {}) {
    super(kind);
    this.kind = kind;
    this.facts = facts;
  }
}
