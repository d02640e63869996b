import * as folders from './folders.js';
import { listGroupMappings, listIssuers, removeGroupMapping, setGroupMapping } from './group-mappings.js';
import { createApplication, createUser, listIdentities, switchIdentity } from './identities.js';
import { listMembers, removeMember, setMember } from './members.js';
import * as roles from './roles.js';
import * as tokens from './tokens.js';
import { whoAmI } from './who-am-i.js';

export const accessUseCases = {
  whoAmI,
  ...folders,
  ...roles,

  createUser,
  listUsers: listIdentities('user'),
  switchUser: switchIdentity('user'),
  issueToken: tokens.issueToken,
  listTokens: tokens.list('token'),
  revokeToken: tokens.revoke('token'),

  createApplication,
  listApplications: listIdentities('application'),
  switchApplication: switchIdentity('application'),
  issueClientSecret: tokens.issueClientSecret,
  listClientSecrets: tokens.list('client secret'),
  revokeClientSecret: tokens.revoke('client secret'),

  listTenantMembers: listMembers,
  setTenantMember: setMember,
  removeTenantMember: removeMember,
  listFolderMembers: listMembers,
  setFolderMember: setMember,
  removeFolderMember: removeMember,

  listIssuers,
  listTenantGroupMappings: listGroupMappings,
  setTenantGroupMapping: setGroupMapping,
  removeTenantGroupMapping: removeGroupMapping,
  listFolderGroupMappings: listGroupMappings,
  setFolderGroupMapping: setGroupMapping,
  removeFolderGroupMapping: removeGroupMapping,
};
