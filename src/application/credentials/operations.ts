import * as assets from './assets.js';
import * as authorization from './authorize-connection.js';
import * as connections from './connections.js';
import * as userConfigurations from './user-configurations.js';

export const credentialUseCases = { ...assets, ...connections, ...authorization, ...userConfigurations };
