import type { CommandGroup } from '../command-group.js';
import { addApplicationCommands } from './application.js';
import { addFolderCommands } from './folder.js';
import { addGroupCommands } from './group.js';
import { addLoginCommands } from './login.js';
import { addMemberCommands } from './member.js';
import { addRoleCommands } from './role.js';
import { addTokenCommands } from './token.js';
import { addUserCommands } from './user.js';

export function addAccessCommands(root: CommandGroup): void {
  addLoginCommands(root);
  addFolderCommands(root);
  addUserCommands(root);
  addTokenCommands(root);
  addApplicationCommands(root);
  addRoleCommands(root);
  addMemberCommands(root);
  addGroupCommands(root);
}
