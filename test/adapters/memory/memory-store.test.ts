import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { logAndValues } from '../log-and-values.js';

logAndValues(memoryStore);
