import * as folders from './folders.js';
import { listMembers, removeMember, setMember } from './members.js';
import * as roles from './roles.js';
import * as tokens from './tokens.js';
import * as users from './users.js';
import { whoAmI } from './who-am-i.js';

export const accessUseCases = {
  whoAmI,
  ...folders,
  ...users,
  ...tokens,
  ...roles,
  listTenantMembers: listMembers,
  setTenantMember: setMember,
  removeTenantMember: removeMember,
  listFolderMembers: listMembers,
  setFolderMember: setMember,
  removeFolderMember: removeMember,
};
