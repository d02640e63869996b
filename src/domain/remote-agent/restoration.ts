import { hidesNothing } from '../credentials/references.js';
import { isLocal, serviceNamed, type Guardrail } from '../guardrail/guardrail.js';
import { originOf, type Address } from '../network/address.js';
import type { Sealed } from '../secret.js';
import type { AgentEdit } from './decisions.js';
import { headerNamed, type Header, type HeaderInput } from './headers.js';
import type { Configuration, StoredCard } from './remote-agent.js';

/**
 * The edit that takes an agent back to an earlier configuration. A secret that has since been replaced or removed may
 * have leaked, so it never comes back: the current one stays where there is one, and `notes` tell of each such place.
 */
export class Restoration {
  readonly edit: AgentEdit;
  readonly #notes = new Set<string>();

  constructor(
    private readonly now: Configuration,
    then: Configuration,
    isConnectionGone: boolean,
  ) {
    const { name, description, isActive, tasks, pushNotifications, extraMethods, timeouts, rateLimits } = then;
    if (isConnectionGone) this.#notes.add('The default connection of that revision is gone, so the agent has none.');
    this.edit = {
      ...{ name, description, isActive, tasks, pushNotifications, extraMethods, timeouts, rateLimits },
      relayId: then.relayId,
      card: this.#card(then.card),
      cardUrl: then.cardUrl && this.#address('agentCardUrl', then.cardUrl, now.cardUrl),
      endpointUrl: then.endpointUrl && this.#address('endpointUrl', then.endpointUrl, now.endpointUrl),
      headers: then.headers.flatMap((header) => this.#header(header) ?? []),
      connectionId: then.connection && !isConnectionGone ? then.connection.id : null,
      guardrails: then.guardrails.map((guardrail) => this.#guardrail(guardrail)),
    };
  }

  get notes(): string[] {
    return [...this.#notes];
  }

  #note(what: string, old: Sealed | undefined, current: Sealed | undefined): void {
    if (!old || old.id === current?.id) return;
    const outcome = current ? 'keeps its current value' : 'is left out, and must be given again';
    this.#notes.add(`A rollback restores no old secret, so ${what} ${outcome}.`);
  }

  #header({ name, value, references }: Header): HeaderInput<Sealed> | undefined {
    if (hidesNothing(references)) return { name, value, references };
    const current = headerNamed(this.now.headers, name);
    this.#note(`the header ${name}`, value, current?.value);
    return current && { name, value: undefined };
  }

  /** The current query stays only with the URL that it was given for. */
  #address(what: string, old: Address, current: Address | null | undefined): Address {
    const kept = current?.url === old.url ? current : undefined;
    this.#note(`the query of ${what}`, old.query, kept?.query);
    return kept ?? { url: old.url.replace(/\?.*/s, '') };
  }

  #card({ document, endpoints }: StoredCard): StoredCard {
    const { card } = this.now;
    if (document.id === card.document.id) return card;
    return {
      document,
      endpoints: endpoints.map(({ version, address }) => {
        const current = card.endpoints.find((endpoint) => endpoint.version === version)?.address;
        return { version, address: this.#address("the card's endpoint", address, current) };
      }),
    };
  }

  #guardrail(guardrail: Guardrail): Guardrail {
    if (isLocal(guardrail)) return guardrail;
    const [old, current] = [guardrail.service, serviceNamed(this.now.guardrails, guardrail.name)];
    const what = `the guardrail "${guardrail.name}"`;
    const address = this.#address(what, old.address, current?.address);
    const { addressSetBy } = address === current?.address ? current : old;
    // A key is for one service, and would be of no use at another.
    const key = old.key && current && originOf(current.address) === originOf(address) ? current.key : undefined;
    this.#note(`the apiKey of ${what}`, old.key?.value, key?.value);
    return { ...guardrail, service: { address, addressSetBy, ...(key && { key }) } };
  }
}
