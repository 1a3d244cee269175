// Regular expressions cannot search a Uint8Array, so bytes are held as a string with one character
// for each.

const AT_ONCE = 8192; // a call can take only so many arguments
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {Uint8Array} array */
export function byteString(array) {
  let bytes = "";
  for (let at = 0; at < array.length; at += AT_ONCE) {
    bytes += String.fromCharCode(...array.subarray(at, at + AT_ONCE));
  }
  return bytes;
}

/** @param {string} bytes */
export const byteArray = (bytes) =>
  new Uint8Array(bytes.length).map((_, at) => bytes.charCodeAt(at));

/** @param {string} bytes */
export const isAscii = (bytes) => !/[\x80-\xff]/.test(bytes);

/** @param {string} text */
export const toUtf8 = (text) => byteString(new TextEncoder().encode(text));

/** @param {string} bytes */
export const fromUtf8 = (bytes) => (isAscii(bytes) ? bytes : UTF8.decode(byteArray(bytes)));
