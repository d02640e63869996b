import { CONVERSATION_SETTINGS } from './conversations.js';
import { EXTERNAL_STORE_SECRETS, EXTERNAL_STORE_SETTINGS } from './external-stores.js';
import { GUARDRAIL_SETTINGS } from './guardrails.js';
import { optional, setting } from './setting.js';
import { SIGN_IN_SETTINGS } from './sign-in.js';
import { TELEMETRY_SECRETS } from './telemetry.js';
import * as type from './types.js';

/** Every setting. `dataDir` is the flag `--data-dir` and the variable `GATEHOUSE_DATA_DIR`. */
export const SETTINGS = {
  host: setting(type.text('address'), '127.0.0.1', 'Address to listen on'),
  port: setting(type.whole(0, 65535), '8700', 'Port to listen on; 0 picks a free one'),
  tlsCert: optional(type.pemFile, 'Certificate chain to serve https with'),
  tlsKey: optional(type.pemFile, 'Private key of that certificate'),
  publicUrl: optional(type.baseUrl, 'Base of every URL handed out; by default the listening address'),
  dataDir: setting(type.text('directory'), './data', 'Embedded database and generated master key'),
  database: optional(type.storeUrl('postgres', 'postgresql'), 'PostgreSQL, in place of the data directory'),
  eventStore: optional(type.storeUrl('esdb', 'esdb+discover'), 'EventStoreDB, to keep the events out of the database'),
  checkpointInterval: setting(type.timeout(), '1m', 'How often a checkpoint is signed, if there are new events'),
  nodeLease: setting(type.timeout(1000), '10s', 'How long a node that has gone silent still counts as live'),
  allowPrivate: setting(type.allowances, '', 'Private CIDR ranges and host:port pairs that agents may be at'),
  caFile: optional(type.pemFile, "Certificate authorities to trust for agents, beside Node's own"),
  corsOrigins: setting(type.origins, '', 'Browser origins that may use the A2A routes'),
  logLevel: setting(type.choice(['error', 'warn', 'info']), 'info', 'Least severe log lines to write'),
  shutdownDelay: setting(type.timeout(0), '0s', 'How long to go on serving at shutdown, while /readyz fails'),
  shutdownGrace: setting(type.timeout(0), '10s', 'How long open calls get to finish at shutdown'),

  connectTimeout: setting(type.timeout(), '10s', 'Time to connect to an agent'),
  firstByteTimeout: setting(type.timeout(), '300s', 'Time for an agent to begin its reply'),
  idleTimeout: setting(type.timeout(), '300s', 'Longest silence in a reply, and longest stall of its reader'),
  requestTimeout: setting(type.timeout(), '60s', 'Time for a request body to arrive'),

  maxRequestBytes: setting(type.size(), '32MiB', 'Largest request body'),
  maxJsonDepth: setting(type.whole(8, 1000), '128', 'Deepest JSON nesting in a request or card'),
  maxJsonValues: setting(type.whole(1), '1000000', 'Most JSON values in a request or card'),
  maxIdBytes: setting(type.size(64), '256', 'Longest task, context or JSON-RPC id'),
  maxCardBytes: setting(type.size(), '1MiB', 'Largest agent card'),
  maxHeaders: setting(type.whole(1, 1000), '64', 'Most headers configured on one agent'),
  maxHeaderBytes: setting(type.size(), '8KiB', 'Longest configured header value'),
  maxHeldBytes: setting(type.size(), '512MiB', 'Request bodies held at once; one identity may use a quarter'),
  maxOpenCalls: setting(type.whole(1), '20000', 'Most open calls'),
  maxOpenCallsPerIdentity: setting(type.whole(1), '5000', 'Most open calls of one identity'),

  traceRetention: setting(type.duration(), '30d', 'How long traces are kept'),
  traceMaxBytes: setting(type.size(), '2GiB', 'Most space for traces; the oldest go first'),
  minFreeBytes: setting(type.size(0), '256MiB', 'Free disk space below which traces and new conversations stop'),

  ...CONVERSATION_SETTINGS,
  ...GUARDRAIL_SETTINGS,
  ...SIGN_IN_SETTINGS,
  ...EXTERNAL_STORE_SETTINGS,
};

/** These have a variable, and one with `_FILE` added, and no flag. */
export const SECRETS = [
  'masterKey',
  'newMasterKey',
  'adminToken',
  ...EXTERNAL_STORE_SECRETS,
  ...TELEMETRY_SECRETS,
] as const;

export type SettingName = keyof typeof SETTINGS;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
export const variableOf = (name: string): string => `GATEHOUSE_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
