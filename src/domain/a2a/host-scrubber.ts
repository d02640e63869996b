import type { JsonObject } from '../json/parse.js';
import { hostsIn, interfacesOf } from './card.js';

/** Stands for a host with letters outside ASCII, so that the text around it need not be taken for part of a URL. */
const PLACEHOLDER = '\uffff';
/** A run of characters that a URL or a host name could be made of. */
const ADDRESS_LIKE = /[\w.~:/?#@!$&*+=%[\]\uffff-]+/g;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/**
 * A test for lower-case text. One regular expression for all hosts would be quadratic on text that nearly matches them.
 * A container's name can be an everyday word, such as "weather", so it counts only where it is used as an address.
 */
function finderOf(host: string): (text: string) => boolean {
  if (/[.:]|^localhost$/.test(host)) return (text) => text.includes(host);
  const asAddress = new RegExp(`//${escaped(host)}(?!\\.?[\\w-])|\\b${escaped(host)}:\\d`);
  return (text) => (text.includes(`//${host}`) || text.includes(`${host}:`)) && asAddress.test(text);
}

/** Takes an agent's hosts out of text, and puts the gateway in their place. */
export class HostScrubber {
  readonly #finders: readonly ((text: string) => boolean)[];
  readonly #outsideAscii: readonly string[];
  readonly #gatewayHost: string;

  /** `addresses` are the agent's that the card does not list. */
  constructor(
    card: JsonObject,
    addresses: readonly string[],
    private readonly gatewayUrl: string,
  ) {
    const hosts = hostsIn([...interfacesOf(card).map(({ url }) => url), ...addresses]);
    this.#finders = hosts.map((host) => finderOf(host.toLowerCase()));
    this.#outsideAscii = hosts.filter((host) => /[^ -~]/.test(host));
    this.#gatewayHost = new URL(gatewayUrl).host;
  }

  names(text: string): boolean {
    const lower = text.toLowerCase();
    return this.#finders.some((finds) => finds(lower));
  }

  text(text: string): string {
    if (!this.names(text)) return text;
    const marked = this.#outsideAscii.reduce((rest, host) => rest.replaceAll(host, PLACEHOLDER), text);
    // Such a host in other letter case cannot be cut out exactly, so all the text goes.
    if (this.#outsideAscii.some((host) => marked.toLowerCase().includes(host.toLowerCase()))) return this.#gatewayHost;
    return marked.replace(ADDRESS_LIKE, (word) => {
      if (!word.includes(PLACEHOLDER) && !this.names(word)) return word;
      const punctuation = /[.:?!*\]]{0,3}$/.exec(word.slice(-3))?.[0] ?? '';
      return (word.includes('/') ? this.gatewayUrl : this.#gatewayHost) + punctuation;
    });
  }
}
