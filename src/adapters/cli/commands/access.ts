import type { CommandGroup } from '../command-group.js';
import { addFolderCommands } from './folder.js';
import { addMemberCommands } from './member.js';
import { addRoleCommands } from './role.js';
import { addTokenCommands } from './token.js';
import { addUserCommands } from './user.js';

export function addAccessCommands(root: CommandGroup): void {
  addFolderCommands(root);
  addUserCommands(root);
  addTokenCommands(root);
  addRoleCommands(root);
  addMemberCommands(root);
}
