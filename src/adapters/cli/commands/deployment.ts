import type { CommandGroup } from '../command-group.js';

export function addDeploymentCommands(root: CommandGroup): void {}
