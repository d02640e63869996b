// What the two ends of a link agree on. A link is a WebSocket that the relay's client opens. Inside it runs HTTP/2, in
// which the gateway asks and the client answers. Each CONNECT stream is a tunnel: one connection to one agent.

export const LINK_PATH = '/relay_/link';
export const LINK_PROTOCOL = 'gatehouse-relay.v1';

/**
 * A gateway may be several nodes behind one URL, and a client links to each. In a handshake this header lists those that
 * it has. In a PUT, which a node sends as a link begins and when the list changes, it has that node and then its peers.
 */
export const NODES_HEADER = 'gatehouse-nodes';
export const MAX_NODES = 64;

export const nodesIn = (header: string | readonly string[] | undefined): string[] =>
  typeof header === 'string' ? header.split(',', MAX_NODES).filter((id) => /^[\w-]{1,64}$/.test(id)) : [];

export const TUNNEL_HEADERS = {
  /** In the request. Its authority means nothing. */
  origin: 'tunnel-origin',
  /** With `unreachable`: the step of dialling that failed, and the system's code for why. */
  step: 'tunnel-step',
  code: 'tunnel-code',
  /** With `open`, for an https origin: in milliseconds since 1970. */
  certificateExpiry: 'tunnel-certificate-expiry',
} as const;

export const TUNNEL_STATUS = { open: 200, notListed: 403, unreachable: 502 } as const;

export const TUNNEL_STEPS = ['dns', 'tcp', 'tls'] as const;
export type TunnelStep = (typeof TUNNEL_STEPS)[number];

/** What a stalled tunnel may hold at its reader's end. It lets one reply cross a round trip of 50 ms at 10 MB/s. */
export const TUNNEL_WINDOW_BYTES = 512 * 1024;

/** What may be on its way at once. Bytes count only until they arrive, so stalled tunnels do not use this up. */
export const LINK_WINDOW_BYTES = 8 * 1024 * 1024;

/**
 * Node refuses every new stream while a session holds 10 MB, which a hundred stalled tunnels would. Their number and
 * their windows bound the memory instead.
 */
export const LINK_MEMORY_MB = 4000;
