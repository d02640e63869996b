/** The memory of those byte arrays in a message that have theirs to themselves, which moves without being copied. */
export const movableIn = (message: object): ArrayBuffer[] =>
  Object.values(message).flatMap((value) =>
    ArrayBuffer.isView(value) && value.byteLength === value.buffer.byteLength ? [value.buffer as ArrayBuffer] : [],
  );
