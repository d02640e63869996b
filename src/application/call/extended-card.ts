import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import { excessIn, type AgentCard } from '../../domain/a2a/card.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import type { Version } from '../../domain/a2a/version.js';
import type { Failure } from '../../domain/failure.js';
import { isObject } from '../../domain/json/parse.js';
import type { Placed, PreparedAgents } from '../projections/prepared-agents.js';
import { replyWith, type Accept, type Conduit } from './conduit.js';
import { headersForCaller } from './headers.js';
import { isRpcError, readWhole } from './whole-reply.js';

const NO_CARD: Failure = { type: 'ReplyUnusable', problem: 'it does not hold a card within the size limit' };

/** Clients replace their card with the extended one, so it is served like any other. */
export const extendedCard =
  (conduit: Conduit, prepared: PreparedAgents, placed: Placed, version: Version): Accept =>
  (status, headers) =>
    readWhole(conduit, conduit.limits.maxCardBytes, NO_CARD, (reply, bytes) => {
      const { result } = reply;
      const answer = (body: Buffer) => replyWith(conduit, status, headersForCaller(headers), [body]);
      if (isRpcError(reply)) {
        conduit.note({ isError: true });
        return answer(bytes);
      }
      if (!isObject(result) || excessIn(result) !== undefined) return conduit.fail(NO_CARD);

      const serve = (stored: Either<Failure, AgentCard>) => {
        if (isLeft(stored)) return conduit.fail(stored.left);
        const card = servedCard(result, prepared.presentation(placed, stored.right), version);
        answer(Buffer.from(`{"jsonrpc":"2.0","id":${conduit.rpcId},"result":${JSON.stringify(card)}}`));
      };
      void prepared
        .published(placed.agent)()
        .then((stored) => conduit.guard(() => serve(stored)));
    });
