import { nameKey, type IdentityId, type Name } from '../names.js';
import type { Address } from '../network/address.js';
import type { Sealed } from '../secret.js';

export const ACTIONS = ['block', 'log', 'redact'] as const;
export const CHECKS = ['pii', 'secrets', 'words', 'regex', 'size', 'file-type', 'hook', 'judge'] as const;
export const PERSONAL_DATA = ['email', 'phone', 'card-number', 'iban', 'us-ssn', 'ip-address'] as const;
export const SECRETS = ['api-key', 'private-key', 'jwt'] as const;
export const PRESETS = ['prompt-injection', 'harmful-content'] as const;

export type Action = (typeof ACTIONS)[number];
export type Check = (typeof CHECKS)[number];
export type Entity = (typeof PERSONAL_DATA)[number] | (typeof SECRETS)[number];
export type Preset = (typeof PRESETS)[number];

export interface Named {
  readonly name: Name;
  readonly action: Action;
}

/** A guardrail that the gateway checks by itself. */
export type LocalGuardrail = Named &
  (
    | { readonly check: 'pii' | 'secrets'; readonly entities: readonly Entity[] }
    | { readonly check: 'words'; readonly words: readonly string[] }
    | { readonly check: 'regex'; readonly pattern: string; readonly ignoreCase?: boolean }
    | { readonly check: 'size'; readonly maxBytes?: number; readonly maxFileBytes?: number; readonly maxFiles?: number }
    | { readonly check: 'file-type'; readonly allow: readonly string[] }
  );

/** The server that a hook or judge asks. Whoever set a secret knows it. */
export interface Service {
  readonly address: Address;
  readonly addressSetBy: IdentityId;
  readonly key?: { readonly value: Sealed; readonly setBy: IdentityId };
}

export type RemoteGuardrail<S = Service> = Named & { readonly service: S; readonly timeoutMs: number } & (
    | { readonly check: 'hook' }
    | { readonly check: 'judge'; readonly model: string; readonly preset?: Preset; readonly instructions?: string }
  );

export type Guardrail<S = Service> = LocalGuardrail | RemoteGuardrail<S>;

export const isRemote = <S>(guardrail: Guardrail<S>): guardrail is RemoteGuardrail<S> => 'service' in guardrail;
export const isLocal = <S>(guardrail: Guardrail<S>): guardrail is LocalGuardrail => !isRemote(guardrail);

/** What the API calls the address of each one's server. */
export const URL_FIELD = { hook: 'url', judge: 'baseUrl' } as const;

/** An edit keeps secrets by the guardrail's name. */
export const serviceNamed = (guardrails: readonly Guardrail[], name: string): Service | undefined =>
  guardrails.filter(isRemote).find((guardrail) => nameKey(guardrail.name) === nameKey(name))?.service;
