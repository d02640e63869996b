import type { KeyRing } from '../ports/key-ring.js';

/** How far a caller has come in an agent's listing. */
export interface ListingCursor {
  /** The agent's token for the page to go on from. */
  readonly agentToken: string;
  /** How many of the caller's tasks on that page they have had already. */
  readonly skip: number;
  /** How many of the caller's tasks came before that page. */
  readonly before: number;
}

export const START: ListingCursor = { agentToken: '', skip: 0, before: 0 };
const PADDED_TO = 256;

/** An agent's page token may hold another's task id or an offset, so ours is sealed, and padded to hide its length. */
export class ListingCursors {
  constructor(
    private readonly keys: KeyRing,
    /** Ties a token to one caller and one agent. */
    private readonly binding: string,
  ) {}

  write(cursor: ListingCursor): string {
    const text = JSON.stringify(cursor);
    const padded = text.padEnd(Math.ceil(text.length / PADDED_TO) * PADDED_TO);
    return Buffer.from(this.keys.seal(padded, this.binding)).toString('base64url');
  }

  read(token: string): ListingCursor | undefined {
    const text = this.keys.open(Buffer.from(token, 'base64url'), this.binding);
    return text === undefined ? undefined : (JSON.parse(text) as ListingCursor);
  }
}
