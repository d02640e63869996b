import { CommandError, reference } from './command-error.js';

/** The gateway's messages name the fields of its API. Someone at a command line needs the flags. */
const FLAGS: Readonly<Record<string, string>> = {
  agentCardUrl: '--card-url',
  agentCardJson: '--card',
  endpointUrl: '--endpoint-url',
  approveSecrets: '--approve-secrets',
  confirmOrigin: '--confirm-origin',
  expiresAt: '--expires-at',
  traceId: '--trace-id',
  'runtime.baseUrl': '--base-url',
  'runtime.model': '--model',
  'runtime.apiKey': '--api-key',
  'runtime.instructions': '--instructions',
  'runtime.name': '--runtime-name',
};
const FIELD = new RegExp(`\\b(${Object.keys(FLAGS).join('|')})\\b`, 'g');

const CURES: Readonly<Record<string, string>> = {
  TOKEN_INVALID: 'Check GATEHOUSE_TOKEN, or run "gatehouse login".',
  TOKEN_FOR_OTHER_TENANT: 'Name its own with --org and --tenant.',
  AGENT_NOT_FOUND: 'See "gatehouse agent list".',
  DEPLOYMENT_NOT_FOUND: 'See "gatehouse deployment list".',
  STALE_REVISION: 'Someone else has just changed the agent.',
};

export class Refusal extends CommandError {
  constructor(
    message: string,
    readonly code: string,
    /** The message with fields in place of flags, for a command whose input is a file. */
    readonly inApiWords: string,
  ) {
    super(message);
  }
}

/** A request that the gateway refused, in the command line's words. */
export function refusal(message: string, code: string, traceId: string | undefined): CommandError {
  const cure = Object.hasOwn(CURES, code) ? CURES[code] : undefined;
  const words = [message.replace(FIELD, (field) => FLAGS[field] ?? field), cure, reference(code, traceId)];
  return new Refusal(words.filter(Boolean).join(' '), code, `${message} ${reference(code, traceId)}`);
}
