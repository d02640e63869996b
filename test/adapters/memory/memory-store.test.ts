import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { logStoreContract } from '../../contract/log-store.js';

logStoreContract(memoryStore);
