import type { IncomingHttpHeaders } from 'node:http2';
import type { NoTunnel } from '../../application/ports/relay-links.js';
import { TUNNEL_HEADERS, TUNNEL_STATUS, TUNNEL_STEPS } from '../../domain/relay/link.js';

/** Takes from a client's answer only what is of the expected form, since it ends up in traces and replies. */
export function readAnswer(
  headers: IncomingHttpHeaders,
): NoTunnel | { readonly certificateExpiresAt: number | undefined } {
  const given = (name: keyof typeof TUNNEL_HEADERS, form: RegExp) =>
    form.exec(String(headers[TUNNEL_HEADERS[name]]))?.[0];
  const status = Number(headers[':status']);
  if (status === TUNNEL_STATUS.notListed) return { cause: 'RelayRefusedOrigin' };
  if (status === TUNNEL_STATUS.open) {
    const expiry = given('certificateExpiry', /^\d{1,15}$/);
    return { certificateExpiresAt: expiry === undefined ? undefined : Number(expiry) };
  }
  const step = TUNNEL_STEPS.find((each) => each === headers[TUNNEL_HEADERS.step]) ?? 'tcp';
  return { cause: 'Unreachable', step, code: given('code', /^[A-Z][A-Z\d_]{1,63}$/) ?? 'unknown cause' };
}
