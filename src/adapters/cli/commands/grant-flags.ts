import { Option, type Command } from 'commander';
import { CommandError } from '../command-error.js';
import { folderOption, repeated, type Invocation } from '../command-group.js';
import { findFolder } from '../find.js';

// What the commands for members and for groups share: where roles are held, and which.
export type GrantCall<More = unknown> = Invocation<
  More & { readonly wholeTenant?: true; readonly role?: readonly string[] | false }
>;

export const folderOf = ({ api, flags }: GrantCall) => (flags.wholeTenant ? undefined : findFolder(api));

export const placeOf = ({ api, flags }: GrantCall) =>
  flags.wholeTenant ? 'the whole tenant' : `the folder ${api.target.folder}`;

export function rolesOf({ flags }: GrantCall): readonly string[] {
  // The list replaces the roles that are held, so a forgotten flag must not pass for an empty one.
  if (flags.role === undefined) throw new CommandError('Name a role with --role, or give access alone with --no-role.');
  return flags.role || [];
}

export const nowHolds = (call: GrantCall, holder: string, roles: readonly string[]) =>
  `${holder} now holds ${roles.join(', ') || 'no role'} in ${placeOf(call)}.`;

export const withRoles = (command: Command): Command =>
  command
    .option('--role <name>', 'Such as "Automation User", which may call agents; may be repeated', repeated)
    .option('--no-role', 'Access to the folder and nothing more');

export const withScope = (command: Command): Command =>
  command
    .addOption(folderOption())
    .addOption(new Option('--whole-tenant', 'The tenant instead of one folder').conflicts('folder'));
