import { left, right, type Either } from 'fp-ts/lib/Either.js';
import ipaddr from 'ipaddr.js';

type Ip = ipaddr.IPv4 | ipaddr.IPv6;

/** One entry of `--allow-private`. */
export type Allowance = { readonly tenant: string | undefined } & (
  { readonly range: readonly [Ip, number] } | { readonly hostPort: string }
);

/** A host as a URL writes it, with its port spelled out. */
export const hostPortOf = (url: URL): string => `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;

/** Reads `10.0.0.0/8`, `10.0.0.5` or `agent.internal:9000`, each optionally after `organization/tenant=`. */
export function readAllowance(entry: string): Either<string, Allowance> {
  const [, tenant, target = ''] = /^(?:([a-z0-9-]+\/[a-z0-9-]+)=)?(.*)$/s.exec(entry) ?? [];
  const [, address = '', bits] = /^([^/]*)(?:\/(\d{1,3}))?$/.exec(target) ?? [];
  // Short forms are refused: ipaddr.js would read 10/8 as 0.0.0.10/8.
  if (ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address)) {
    const ip = ipaddr.parse(address);
    const width = ip.kind() === 'ipv4' ? 32 : 128;
    const prefix = Number(bits ?? width);
    if (prefix <= width) return right({ tenant, range: [ip, prefix] });
  }
  const url = /^[^/@?#*=\s]+:\d+$/.test(target) ? URL.parse(`http://${target}`) : null;
  return url ? right({ tenant, hostPort: hostPortOf(url) }) : left(`"${entry}" is neither a CIDR range nor host:port`);
}

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
/** Azure answers for its own platform at this public address. */
const AZURE_PLATFORM = '168.63.129.16';

function isPublicUnicast(ip: Ip): boolean {
  if (ip.range() !== 'unicast') return false;
  return ip instanceof ipaddr.IPv6 ? ip.match(GLOBAL_IPV6) : ip.toString() !== AZURE_PLATFORM;
}

/** Decides which addresses one tenant's requests may be sent to. */
export class NetworkGuard {
  readonly #allowances: readonly Allowance[];

  constructor(allowances: readonly Allowance[], tenant: string) {
    this.#allowances = allowances.filter((allowance) => allowance.tenant === undefined || allowance.tenant === tenant);
  }

  /** `address` is what would be dialled for `hostPort`: the literal itself, or one DNS answer. */
  permits(hostPort: string, address: string): boolean {
    if (!ipaddr.isValid(address)) return false;
    const ip = ipaddr.process(address);
    return (
      isPublicUnicast(ip) ||
      this.#allowances.some((allowance) =>
        'hostPort' in allowance
          ? allowance.hostPort === hostPort
          : allowance.range[0].kind() === ip.kind() && ip.match(...allowance.range),
      )
    );
  }

  /** Whether a URL will be refused, as far as that shows without asking DNS. */
  plainlyRefuses(url: URL): boolean {
    const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
    if (ipaddr.isValid(host)) return !this.permits(hostPortOf(url), host);
    if (/(^|\.)localhost$/.test(host)) return !['127.0.0.1', '::1'].some((ip) => this.permits(hostPortOf(url), ip));
    const named = this.#allowances.some((each) => 'hostPort' in each && each.hostPort === hostPortOf(url));
    return !named && /^[^.]+$|\.(local|internal|svc|home\.arpa)$/.test(host);
  }
}

export const guardAdvice = (hostPort: string): string =>
  `${hostPort} is not a public address. To allow it, the operator starts Gatehouse with --allow-private ${hostPort}`;
