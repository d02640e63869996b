import * as t from 'io-ts';
import { listOf, struct } from '../../domain/codec.js';

// These need no token, and stand at the root of the gateway, apart from any tenant's routes.
export const TOKEN_PATH = '/identity_/connect/token';
export const SIGN_IN_PATH = '/identity_/sign-in/{org}/{tenant}';

/** One way for a person to get a token for a tenant. Nothing in it is secret. */
export const SignInOption = struct({ issuer: t.string, clientId: t.string, scope: t.string }, { resource: t.string });
export type SignInOption = t.TypeOf<typeof SignInOption>;

export const SignInOptions = struct({ issuers: listOf(SignInOption) });
