import * as t from 'io-ts';
import { integer, listOf, nullable, oneOf, scalar, struct } from '../../domain/codec.js';
import { ACTIONS, CHECKS, PERSONAL_DATA, PRESETS, SECRETS } from '../../domain/guardrail/guardrail.js';
import { Name } from '../../domain/names.js';
import { textOfUpTo } from './common.js';
import type { Route } from './route.js';

const Bytes = integer(1, 2 ** 32);
const MediaType = scalar('a media type such as application/pdf, or image/*', { type: 'string' }, (input) =>
  typeof input === 'string' && /^[\w.+-]{1,127}\/(?:\*|[\w.+-]{1,127})$/.test(input) ? input.toLowerCase() : undefined,
);

/** Each check takes only some of the options. Without MCPServers.Edit or Audit.View, none is shown. */
const Guardrail = struct(
  { name: Name, check: oneOf(CHECKS), action: oneOf(ACTIONS) },
  {
    entities: listOf(oneOf([...PERSONAL_DATA, ...SECRETS]), 20),
    words: listOf(textOfUpTo(200), 5000),
    pattern: textOfUpTo(1000),
    ignoreCase: t.boolean,
    maxBytes: Bytes,
    maxFileBytes: Bytes,
    maxFiles: integer(0, 1_000_000),
    allow: listOf(MediaType, 100),
    url: t.string,
    baseUrl: t.string,
    apiKey: nullable(textOfUpTo(8192)),
    timeoutMs: integer(1, 120_000),
    model: textOfUpTo(200),
    preset: oneOf(PRESETS),
    instructions: textOfUpTo(8000),
    needsReentry: t.boolean,
  },
);
export const Guardrails = listOf(Guardrail, 32);

export const guardrailRoutes = {
  tryGuardrails: {
    method: 'POST',
    path: '/folders/{folderKey}/agents/{slug}/guardrails/try',
    summary: "Screen a text with an agent's guardrails, hooks and judges included, without calling the agent",
    needs: ['MCPServers.Edit'],
    body: struct({ text: textOfUpTo(1_000_000) }),
    reply: struct({
      outcome: oneOf(['passed', 'redacted', 'blocked']),
      results: listOf(
        struct({
          name: t.string,
          outcome: oneOf(['blocked', 'logged', 'redacted', 'failed']),
          found: listOf(t.string),
        }),
      ),
      problems: listOf(t.string),
      redactedText: nullable(t.string),
    }),
  },
} as const satisfies Record<string, Route>;
