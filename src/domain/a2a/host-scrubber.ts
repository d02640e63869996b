import type { JsonObject } from '../json/parse.js';
import { interfacesOf, MAX_INTERFACES } from './card.js';

/** Stands for a host with letters outside ASCII, so that the text around it need not be taken for part of a URL. */
const PLACEHOLDER = '\uffff';
/** A run of characters that a URL or a host name could be made of. */
const ADDRESS_LIKE = /[\w.~:/?#@!$&*+=%[\]\uffff-]+/g;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The host as the card spells it and as a URL parser does. A gRPC address has no scheme. */
function spellingsOf(address: string): string[] {
  const url = /^[\w+.-]+:\/\//.test(address) ? address : `http://${address}`;
  const written = /^[^/]*\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)/.exec(url)?.[1];
  return [URL.parse(url)?.hostname, written]
    .map((host = '') => host.replace(/^\[|\]$|\.$/g, ''))
    .filter((host) => host !== '' && host !== '::' && host.length < 256);
}

/** A container's name can be an everyday word, such as "weather", so it counts only where it is used as an address. */
const patternFor = (host: string): string =>
  /[.:]|^localhost$/.test(host) ? escaped(host) : `//${escaped(host)}(?!\\.?[\\w-])|\\b${escaped(host)}:\\d`;

/** Takes an agent's hosts out of text, and puts the gateway in their place. */
export class HostScrubber {
  readonly #hosts: RegExp;
  readonly #gatewayHost: string;

  /** `addresses` are the agent's that the card does not list. */
  constructor(
    card: JsonObject,
    addresses: readonly string[],
    private readonly gatewayUrl: string,
  ) {
    const listed = interfacesOf(card)
      .slice(0, MAX_INTERFACES)
      .map(({ url }) => url);
    const hosts = new Set([...listed, ...addresses].flatMap(spellingsOf));
    this.#hosts = new RegExp([...hosts].map(patternFor).join('|') || '(?!)', 'gi');
    this.#gatewayHost = new URL(gatewayUrl).host;
  }

  names(text: string): boolean {
    return text.search(this.#hosts) >= 0;
  }

  text(text: string): string {
    if (!this.names(text)) return text;
    const ascii = text.replace(this.#hosts, (host) => (/[^ -~]/.test(host) ? PLACEHOLDER : host));
    return ascii.replace(ADDRESS_LIKE, (word) => {
      if (!word.includes(PLACEHOLDER) && !this.names(word)) return word;
      const punctuation = /[.:?!*\]]{0,3}$/.exec(word.slice(-3))?.[0] ?? '';
      return (word.includes('/') ? this.gatewayUrl : this.#gatewayHost) + punctuation;
    });
  }
}
