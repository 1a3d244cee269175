// Two things that Python has for lists, and JavaScript lacks.

/** @param {number} count */
export const range = (count) => [...Array(count).keys()];

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
