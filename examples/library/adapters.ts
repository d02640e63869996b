// A module for the command:
//
//   gatehouse serve --adapters dist/adapters.js
//   gatehouse audit verify --data-dir data --adapters dist/adapters.js
import type { Adapters } from 'a2a-gatehouse';
import { fileAssets } from './file-assets.js';
import { fileEvents } from './file-events.js';

export default { eventStore: fileEvents('events.jsonl'), assetStore: fileAssets('assets') } satisfies Adapters;
