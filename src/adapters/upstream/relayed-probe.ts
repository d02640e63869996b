import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import type { DialFindings, Finding } from '../../application/ports/path-probe.js';
import type { NoTunnel, Tunnels } from '../../application/ports/relay-links.js';
import type { RelayId } from '../../domain/names.js';
import { bareHostOf } from '../../domain/network/address.js';
import * as found from './dial-findings.js';

const failed = (detail: string, fix: string): Finding => ({ outcome: 'failed', detail, fix });

const ONLINE = { relay: found.passed('The relay is online.') };
const LISTED = { ...ONLINE, 'allow-list': found.passed("The relay's client allows the origin.") };

function findingsOf(why: NoTunnel, origin: string, dns: Finding): DialFindings {
  switch (why.cause) {
    case 'RelayOffline':
      return { relay: failed('The relay is offline.', 'Run "gatehouse relay connect" in the agent\'s network.') };
    case 'RelayFull':
      return { relay: failed("The relay's clients are full.", 'Start another, or raise their --max-connections.') };
    case 'RelayRefusedOrigin':
      return {
        ...ONLINE,
        'allow-list': failed("The relay's client refuses the origin.", `Start it with --allow ${origin}`),
      };
    case 'TimedOut': {
      const unknown: Finding = { outcome: 'skipped', detail: "The relay's client gave no answer in time." };
      return {
        ...ONLINE,
        'allow-list': unknown,
        dns: unknown,
        tcp: found.tcpFailure(found.RELAY_CLIENT, { code: 'ETIMEDOUT' }),
      };
    }
    case 'Unreachable':
      if (why.step === 'dns') return { ...LISTED, dns: found.dnsFailure(found.RELAY_CLIENT, why) };
      if (why.step === 'tcp') return { ...LISTED, dns, tcp: found.tcpFailure(found.RELAY_CLIENT, why) };
      return { ...LISTED, dns, tcp: found.ACCEPTS, tls: found.tlsFailure(found.RELAY_CLIENT, why) };
  }
}

/** Opens a tunnel as a call would, and tells from the client's answer how far it got. */
export const relayedProbe =
  (tunnels: Tunnels<Duplex>, now: () => number) =>
  async (relayId: RelayId, origin: string, connectMs: number): Promise<DialFindings> => {
    const dns = isIP(bareHostOf(new URL(origin))) === 0 ? found.RESOLVES : found.IS_LITERAL;
    const opened = await tunnels.open(relayId, origin, connectMs);
    if ('cause' in opened) return findingsOf(opened, origin, dns);
    opened.destroy();
    const expiresAt = opened.certificateExpiresAt;
    const tls = expiresAt === undefined ? found.IS_PLAIN : found.certificateFinding(expiresAt, now());
    return { ...LISTED, dns, tcp: found.ACCEPTS, tls };
  };
