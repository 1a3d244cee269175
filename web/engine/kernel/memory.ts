// The kernel's memory is a stack of 32-bit floats. An array is known by its address, in bytes.

export const FLOAT: usize = 4;
export const VECTOR: usize = 16; // SIMD works on four floats at once
/** A point's channels are padded with zeros to a multiple of this many. */
export const GROUP: usize = 16;

let top: usize = (__heap_base + 63) & ~63; // on a cache line

/** The bytes that one point's channels take, with their padding. */
export function bytesOf(channels: usize): usize {
  return ((channels + GROUP - 1) / GROUP) * GROUP * FLOAT;
}

/** Room for that many bytes, which may hold anything. */
export function allocate(bytes: usize): usize {
  top += bytes;
  const pagesShort = i32(top >> 16) + 1 - memory.size();
  if (pagesShort > 0) memory.grow(pagesShort);
  return top - bytes;
}

export function zeros(bytes: usize): usize {
  const address = allocate(bytes);
  memory.fill(address, 0, bytes);
  return address;
}

/** Give back an array, and all that were allocated after it. */
export function freeFrom(address: usize): void {
  top = address;
}
