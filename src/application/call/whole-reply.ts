import { isRight } from 'fp-ts/lib/Either.js';
import { ByteQueue } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import { parseBytes } from '../../domain/json/build.js';
import { isObject, type JsonObject } from '../../domain/json/parse.js';
import { inSlices } from '../in-slices.js';
import type { BodyReader, Conduit } from './conduit.js';

/** Reads a small reply that is needed whole. Unless it is a JSON object within `limit`, the call ends in `otherwise`. */
export function readWhole(
  conduit: Conduit,
  limit: number,
  otherwise: Failure,
  use: (reply: JsonObject, bytes: Buffer) => void,
): BodyReader {
  const body = new ByteQueue();
  return {
    chunk(bytes) {
      body.push(bytes);
      if (body.length > limit) conduit.fail(otherwise);
    },
    end() {
      const bytes = Buffer.concat(body.take());
      conduit.when(inSlices(parseBytes(bytes, conduit.limits)), (reply) =>
        isRight(reply) && isObject(reply.right) ? use(reply.right, bytes) : conduit.fail(otherwise),
      );
    },
    fail: (failure) => conduit.fail(failure),
  };
}

export const isRpcError = ({ jsonrpc, error, result }: JsonObject): boolean =>
  jsonrpc === '2.0' && isObject(error) && typeof error.code === 'number' && (result === undefined || result === null);
