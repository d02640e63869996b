import { struct } from '../../domain/codec.js';

export const AsOfQuery = struct({});
