import { MAX_NODES } from '../../domain/relay/link.js';

export interface HeldLink {
  /** The node at its other end, and then those that this knows of. Empty until it has said. */
  nodes: readonly string[];
  readonly ended: Promise<void>;
}

/** A client's links, and what they say of the gateway's nodes. */
export class HeldLinks extends Set<HeldLink> {
  linkedNodes(): string[] {
    return [...this].flatMap(({ nodes }) => nodes.slice(0, 1));
  }

  knownNodes(): Set<string> {
    return new Set([...this].flatMap(({ nodes }) => nodes));
  }

  /** While a link has yet to say whose it is, another dial might only double it. */
  lackNode(): boolean {
    const [{ size }, linked] = [this, this.linkedNodes()];
    return size === 0 || (linked.length === size && size < MAX_NODES && this.knownNodes().size > new Set(linked).size);
  }
}
