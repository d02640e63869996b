import { instantOf } from '../../application/effects.js';
import type { Finding } from '../../application/ports/path-probe.js';

type Advice = readonly [codes: RegExp, detail: string, fix: string];

/** An error's message may hold a DNS answer or text from a certificate, so only its code is used. */
function codeOf(error: unknown): string {
  if (error instanceof AggregateError) return codeOf(error.errors[0]);
  return (error as NodeJS.ErrnoException).code ?? 'unknown cause';
}

/** Who dials, and who can change how. */
export interface Dialler {
  readonly name: string;
  readonly keeper: string;
  /** Completes a sentence about trusting a private authority. */
  readonly trustsWith: string;
}

export const GATEWAY: Dialler = {
  name: 'the gateway',
  keeper: 'the operator',
  trustsWith: 'the operator starts Gatehouse with --ca-file',
};
export const RELAY_CLIENT: Dialler = {
  name: "the relay's client",
  keeper: 'whoever runs it',
  trustsWith: "start the relay's client with --ca-file",
};

export const passed = (detail: string): Finding => ({ outcome: 'passed', detail });
export const RESOLVES = passed('The name resolves.');
export const IS_LITERAL: Finding = { outcome: 'skipped', detail: 'The host is an IP address.' };
export const ACCEPTS = passed('The port accepts connections.');
export const IS_PLAIN: Finding = { outcome: 'skipped', detail: 'The URL is http, so nothing is encrypted.' };

function failure(
  error: unknown,
  otherwise: readonly [detail: string, fix: string],
  ...advice: readonly Advice[]
): Finding {
  const code = codeOf(error);
  const [, detail, fix] = advice.find(([codes]) => codes.test(code)) ?? [undefined, ...otherwise];
  return { outcome: 'failed', detail: `${detail} (${code}).`, fix };
}

const TIMED_OUT = /TIMEOUT|TIMEDOUT/;

export const dnsFailure = ({ name, keeper }: Dialler, error: unknown) =>
  failure(
    error,
    [
      'The DNS server gave no answer',
      `Try again. If it lasts, the DNS settings of ${name} are for ${keeper} to check.`,
    ],
    [
      /ENOTFOUND|ENODATA/,
      `The name is unknown to the DNS of ${name}`,
      "Check its spelling. If the card gives a name that works only on the agent's own network, set endpointUrl.",
    ],
  );

export const tcpFailure = ({ name }: Dialler, error: unknown) =>
  failure(
    error,
    ['The host cannot be reached', `Check the address, and the routes and firewall rules from ${name} to it.`],
    [
      /ECONNREFUSED/,
      'Nothing listens on the port',
      'Start the agent, or correct the port in its card or in endpointUrl.',
    ],
    [
      TIMED_OUT,
      'The host did not answer in time',
      `Check that it is up, and that no firewall drops the packets of ${name}. If it is only slow, raise timeouts.connectMs.`,
    ],
  );

export const tlsFailure = ({ name, trustsWith }: Dialler, error: unknown) =>
  failure(
    error,
    ['The TLS handshake failed', 'Check that the agent offers TLS 1.2 or later, and asks for no client certificate.'],
    [/CERT_HAS_EXPIRED/, 'The certificate has expired', "Renew the agent's certificate."],
    [
      /CERT_NOT_YET_VALID/,
      'The certificate is not valid yet',
      `Check the clocks of ${name} and the certificate's issuer.`,
    ],
    [
      /ALTNAME/,
      'The certificate is for another host',
      'Use a host name that the certificate lists, or have it issued for this one.',
    ],
    [
      /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|UNTRUSTED/,
      `The certificate is from an authority that ${name} does not trust`,
      `Have the agent send its whole chain. For a private authority, ${trustsWith}.`,
    ],
    [/WRONG_VERSION_NUMBER|PACKET_LENGTH|EPROTO/, 'The port does not speak TLS', "Use the agent's https port."],
    [TIMED_OUT, 'The TLS handshake did not finish in time', 'Check that this is the https port of the agent.'],
  );

const EXPIRY_NOTICE_MS = 14 * 86_400_000;

export function certificateFinding(expiresAt: number, now: number): Finding {
  const detail = `The certificate is trusted, and valid until ${instantOf(expiresAt)}.`;
  return expiresAt - now > EXPIRY_NOTICE_MS
    ? { outcome: 'passed', detail }
    : { outcome: 'warning', detail, fix: "Renew the agent's certificate before then." };
}
