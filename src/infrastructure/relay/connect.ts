import { createSecureContext, rootCertificates } from 'node:tls';
import { Carrier, SOCKET_OPTIONS } from '../../adapters/relay/carrier.js';
import { proxyFor, type GatewayAddress } from '../../adapters/relay-client/dial-gateway.js';
import { keepLinked } from '../../adapters/relay-client/relay-client.js';
import { messageOf } from '../../application/effects.js';
import { variable } from '../../application/environment.js';
import { parseHttpUrl } from '../../domain/network/address.js';
import { makeRoomForBuffers } from '../heap.js';
import { readSecret } from '../settings/settings.js';
import * as type from '../settings/types.js';
import { StartupError } from '../startup-error.js';
import type { ConnectFlags } from './command.js';

const QUIET_MS = 60_000;
const MAX_WARNINGS = 100;

function read<A>(flag: string, { read: from }: Pick<type.SettingType<A>, 'read'>, given: string): A {
  try {
    return from(given);
  } catch (error) {
    throw new StartupError(`${flag}: ${messageOf(error)}`);
  }
}

/** A path is refused, since it would look like a limit and be none. */
function readOrigin(given: string): URL {
  const url = parseHttpUrl(given);
  if (url && url.href === `${url.origin}/` && !url.host.includes('*')) return url;
  throw new Error('each must be an http or https origin, with no path or wildcard, such as http://10.0.0.5:9000');
}

function readGateway(flags: ConnectFlags): GatewayAddress {
  const given = flags.url ?? variable(process.env, 'GATEHOUSE_URL');
  if (given === undefined) throw new StartupError("Give the gateway's public URL with --url.");
  const url = read(flags.url === undefined ? 'GATEHOUSE_URL' : '--url', type.baseUrl, given);
  const token = readSecret('relayToken', process.env);
  if (!token || !/^[!-~]+$/.test(token.reveal())) {
    throw new StartupError(
      'Set GATEHOUSE_RELAY_TOKEN to the token that "gatehouse relay add" printed, and nothing else.',
    );
  }
  const named = proxyFor(url);
  const proxy = parseHttpUrl(named);
  if (named !== '' && !proxy)
    throw new StartupError('The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http or https URL.');
  return { url, token, proxy };
}

const stamped = (message: string): string => `${new Date().toISOString()} ${message}`;

/** Each warning once a minute at most, so that neither an outage nor the gateway can fill a disk with them. */
function newLog() {
  const said = new Set<string>();
  setInterval(() => said.clear(), QUIET_MS).unref();
  return {
    say: (message: string) => {
      said.clear();
      console.log(stamped(message));
    },
    warn: (message: string) => {
      if (said.has(message) || said.size === MAX_WARNINGS) return;
      said.add(message);
      console.error(stamped(message));
    },
  };
}

/** Runs a relay's client in the foreground until it is told to stop. */
export async function connect(flags: ConnectFlags): Promise<void> {
  makeRoomForBuffers();
  const allowed = flags.allow.map((each) => read('--allow', { read: readOrigin }, each));
  if (allowed.length === 0) throw new StartupError('--allow must name an origin, such as http://10.0.0.5:9000');
  const ca =
    flags.caFile === undefined ? undefined : [...rootCertificates, read('--ca-file', type.pemFile, flags.caFile)];
  const limits = {
    maxConnections: read('--max-connections', type.whole(1, 30_000), flags.maxConnections),
    graceMs: read('--shutdown-grace', type.timeout(0), flags.shutdownGrace),
  };
  const [gateway, log, stopping] = [readGateway(flags), newLog(), new AbortController()];

  if (!/^(https:|http:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$))/.test(gateway.url)) {
    log.warn("The gateway's URL is http, so the token, calls and credentials travel unencrypted. Use https.");
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopping.abort());
  stopping.signal.addEventListener('abort', () => log.say('Stopping, once open calls have ended.'));

  const problem = await keepLinked(gateway, {
    ...{ allowed, trust: createSecureContext({ ca }), stop: stopping.signal, ...limits, ...log },
    socketOptions: SOCKET_OPTIONS,
    carrierOf: (socket) => new Carrier(socket),
  });
  if (problem !== undefined)
    throw new StartupError(`The gateway refused the link: ${problem}. Check GATEHOUSE_RELAY_TOKEN.`);
}
