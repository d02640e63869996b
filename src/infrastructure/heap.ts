import { setFlagsFromString } from 'node:v8';

/**
 * V8 counts the buffers of large bodies against a small heap's limit, and would then run a full collection for every
 * few of them. This pins the limit at the most that it ever allows by itself.
 */
export const makeRoomForBuffers = (): void => setFlagsFromString('--heap-growing-percent=300');
