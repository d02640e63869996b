import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, TLSSocket, type SecureContext } from 'node:tls';
import { bareHostOf, parseHttpUrl } from '../../domain/network/address.js';
import { TUNNEL_HEADERS, TUNNEL_STATUS, type TunnelStep } from '../../domain/relay/link.js';
import { RequestGate } from './request-gate.js';

export interface TunnelPolicy {
  /** The only origins that are ever dialled. */
  readonly allowed: readonly URL[];
  /** The authorities that agents' certificates may come from. */
  readonly trust: SecureContext;
  readonly warn: (message: string) => void;
}

function dial(origin: URL, secureContext: SecureContext): Socket {
  const [host, isSecure] = [bareHostOf(origin), origin.protocol === 'https:'];
  const address = { host, port: Number(origin.port || (isSecure ? 443 : 80)) };
  const servername = isIP(host) === 0 ? host : undefined;
  const socket = isSecure
    ? connectTls({ ...address, servername, secureContext, rejectUnauthorized: true })
    : connect(address);
  return socket.setNoDelay().setKeepAlive(true, 60_000);
}

function answer(stream: ServerHttp2Stream, outcome: keyof typeof TUNNEL_STATUS, headers = {}): void {
  if (stream.closed || stream.destroyed) return;
  stream.respond({ ':status': TUNNEL_STATUS[outcome], ...headers }, { endStream: outcome !== 'open' });
  if (outcome !== 'open') stream.resume();
}

function carry(stream: ServerHttp2Stream, agent: Socket, origin: URL, { warn }: TunnelPolicy): void {
  const expiry = agent instanceof TLSSocket && Date.parse(agent.getPeerCertificate().valid_to);
  answer(stream, 'open', expiry ? { [TUNNEL_HEADERS.certificateExpiry]: expiry } : {});
  // An error resets the stream, so the gateway can tell a reply that broke off from one that ended.
  agent.on('error', (error) => stream.destroy(error)).pipe(stream);
  const gate = new RequestGate(stream, agent, origin.host).on('close', () => {
    if (stream.destroyed) return;
    warn(`Refused a request that was not a plain GET or POST for ${origin.origin}.`);
    stream.destroy(new Error('refused'));
  });
  stream.on('close', () => gate.destroy());
}

/** Opens one connection for the gateway. What it asks for only picks an entry of the allow-list, and that is dialled. */
export function serveTunnel(stream: ServerHttp2Stream, headers: IncomingHttpHeaders, policy: TunnelPolicy): void {
  stream.on('error', () => undefined);
  const asked = String(headers[TUNNEL_HEADERS.origin]);
  const origin = headers[':method'] === 'CONNECT' ? policy.allowed.find((each) => each.origin === asked) : undefined;
  if (!origin) {
    const named = parseHttpUrl(asked)?.origin.slice(0, 300);
    policy.warn(`Refused a connection to ${named ?? 'an unreadable address'}, which no --allow names.`);
    return answer(stream, 'notListed');
  }

  const agent = dial(origin, policy.trust);
  let step: TunnelStep = 'tcp';
  const unreachable = ({ code = 'UNKNOWN', syscall }: NodeJS.ErrnoException) => {
    policy.warn(`Could not reach ${origin.origin} (${code}).`);
    answer(stream, 'unreachable', {
      [TUNNEL_HEADERS.step]: syscall === 'getaddrinfo' ? 'dns' : step,
      [TUNNEL_HEADERS.code]: code,
    });
  };
  agent.on('error', unreachable).once('connect', () => (step = 'tls'));
  agent.once(agent instanceof TLSSocket ? 'secureConnect' : 'connect', () =>
    carry(stream, agent.off('error', unreachable), origin, policy),
  );
  // The gateway ends its side only when it wants no more of the tunnel.
  stream.on('end', () => stream.destroy()).on('close', () => agent.destroy());
}
