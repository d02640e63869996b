import { Option, type Command } from 'commander';
import type { ReplyOf, RequestOf } from '../../../application/api/routes.js';
import type { ApiClient, Unchecked } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { commaList, repeated, wholeNumber } from '../command-group.js';
import { readText, STDIN } from '../read-text.js';
import { connectionIdOf } from './find-connection.js';
import { findRelay } from './find-relay.js';
import { guardrailsIn } from './guardrail-flags.js';
import { editedHeaders, givenHeaders, type HeaderFlags } from './header-flags.js';
import { rateLimitsOf, withRateLimitFlags, type RateLimitFlags } from './rate-limit-flags.js';

export interface AgentFlags extends HeaderFlags, RateLimitFlags {
  readonly name?: string;
  readonly description?: string;
  readonly cardUrl?: string;
  readonly card?: string;
  readonly endpointUrl?: string | false;
  readonly connection?: string | false;
  readonly relay?: string | false;
  readonly approveSecrets?: string;
  readonly tasks?: string;
  readonly pushNotifications?: boolean;
  readonly extraMethods?: readonly string[];
  readonly connectMs?: string;
  readonly firstByteMs?: string;
  readonly idleMs?: string;
  readonly guardrails?: string;
  readonly confirmOrigin?: string | true;
}

type Changes = Unchecked<RequestOf<'editAgent'>['body']>;
type Current = Pick<ReplyOf<'getAgent'>, 'headers' | 'timeouts' | 'rateLimits'>;

export const confirmOriginOption = (): Option =>
  new Option('--confirm-origin [origins]', 'Accept the origins that a refusal named');

/** The flags that registering and editing share. */
export const withAgentFlags = (command: Command): Command =>
  withRateLimitFlags(
    command
      .option('--card-url <url>', "URL of the agent's card, or the agent's base URL")
      .option('--card <file>', 'The card itself, as a JSON file; - reads standard input')
      .option('--header <Name:Value>', 'Header to send to the agent; may be repeated', repeated)
      .option('--header-file <file>', 'Name:Value lines, to keep secrets off the command line; - reads stdin', repeated)
      .option('--connection <connection>', 'Shared connection for callers who have none of their own, by name or id')
      .option('--relay <relay>', 'Relay through which the agent is reached, by name or id')
      .option('--name <name>', "Display name (at first, the card's)")
      .option('--description <text>', "Description (at first, the card's)")
      .option('--endpoint-url <url>', 'Where to send calls, instead of the address in the card')
      .addOption(
        new Option('--tasks <privacy>', "Whether callers see each other's tasks").choices(['private', 'shared']),
      )
      .option('--push-notifications', 'Let callers ask for push notifications')
      .option('--no-push-notifications', 'Refuse push notifications')
      .option('--extra-methods <list>', 'JSON-RPC methods to let through beside those of A2A', commaList)
      .option('--connect-ms <ms>', 'Time to connect; "default" is the server\'s setting')
      .option('--first-byte-ms <ms>', 'Time for the reply to begin, or "default"')
      .option('--idle-ms <ms>', 'Longest silence in a reply, or "default"'),
  )
    .option('--guardrails <file>', 'All of its guardrails, as a JSON list; - reads standard input')
    .addOption(confirmOriginOption());

function timeoutsOf(flags: AgentFlags, current: Current['timeouts']): Changes['timeouts'] {
  if ((flags.connectMs ?? flags.firstByteMs ?? flags.idleMs) === undefined) return undefined;
  const read = (name: keyof typeof current, flag: string) => {
    const given = flags[name];
    if (given === undefined) return current[name];
    return given === 'default' ? undefined : wholeNumber(flag, given);
  };
  return {
    connectMs: read('connectMs', '--connect-ms'),
    firstByteMs: read('firstByteMs', '--first-byte-ms'),
    idleMs: read('idleMs', '--idle-ms'),
  };
}

/** The API replaces headers, timeouts and rate limits whole, so those that the flags do not mention are taken from `current`. */
export async function changesOf(
  api: ApiClient,
  flags: AgentFlags,
  current: Current = { timeouts: {}, rateLimits: {} },
): Promise<Changes> {
  const { card, guardrails, connection, relay, headerFile = [], removeHeader = [] } = flags;
  if ([card, guardrails, ...headerFile].filter((path) => path === STDIN).length > 1) {
    throw new CommandError('Standard input can be read only once. Put the card, headers or guardrails in a file.');
  }
  const given = await givenHeaders(flags);
  const changesHeaders = given.length + removeHeader.length > 0;
  return {
    name: flags.name,
    description: flags.description,
    agentCardUrl: flags.cardUrl,
    agentCardJson: card === undefined ? undefined : await readText(card, '--card'),
    endpointUrl: flags.endpointUrl === false ? null : flags.endpointUrl,
    headers: changesHeaders ? editedHeaders(current.headers ?? [], given, removeHeader) : undefined,
    connectionId:
      typeof connection === 'string'
        ? await connectionIdOf(api, connection, 'shared')
        : connection === false
          ? null
          : undefined,
    relayId: relay === false ? null : relay && (await findRelay(api, relay)).relayId,
    approveSecrets: flags.approveSecrets,
    tasks: flags.tasks,
    pushNotifications: flags.pushNotifications,
    extraMethods: flags.extraMethods,
    timeouts: timeoutsOf(flags, current.timeouts),
    guardrails: guardrails === undefined ? undefined : await guardrailsIn(guardrails),
    rateLimits: rateLimitsOf(flags, current.rateLimits),
    confirmOrigin: flags.confirmOrigin,
  };
}
