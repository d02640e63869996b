export { readWitnesses } from '../../adapters/cli/read-witnesses.js';
