import type { Command } from 'commander';
import type { ItemOf } from '../api-client.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent, findUser } from '../find.js';
import type { Columns } from '../output.js';
import { connectionIdOf } from './find-connection.js';

type Call = Invocation<{ readonly user?: string; readonly all?: true }>;

const COLUMNS: Columns<ItemOf<'listUserConfigurations'>> = {
  CALLER: ({ identityName, identityId }) => identityName ?? identityId,
  USES: ({ source }) => source,
  CONNECTION: ({ connectionName }) => connectionName,
  STATE: ({ state }) => state,
  PROBLEM: ({ problem }) => problem,
};

const find = async ({ api, flags }: Call, agent: string) => ({
  ...(await findAgent(api, agent)),
  ...(await findUser(api, flags.user)),
});

async function attach(call: Call, agent: string, connection: string) {
  const { api, print } = call;
  const [params, connectionId] = [await find(call, agent), await connectionIdOf(api, connection)];
  const attached = await api.send('attachUserConnection', { params, body: { connectionId } });
  print.line(
    attached,
    `Your calls to ${params.slug} now use ${connection}. ${attached.problem ?? `State: ${attached.state}.`}`,
  );
}

async function detach(call: Call, agent: string) {
  const params = await find(call, agent);
  await call.api.send('detachUserConnection', { params });
  call.print.line(
    params,
    `Calls to ${params.slug} by ${call.flags.user ?? 'you'} now use the agent's own credentials.`,
  );
}

async function connections(call: Call, agent: string) {
  const { api, flags, print } = call;
  const rows = flags.all
    ? await api.list('listUserConfigurations', { params: await findAgent(api, agent) })
    : [await api.send('getUserConfiguration', { params: await find(call, agent) })];
  print.table(rows, COLUMNS);
}

const USER = ['--user <user>', 'Whose, by name or id (default: your own)'] as const;

export const userConnectionCommands = (agent: CommandGroup): Command[] => [
  agent.command('attach <agent> <connection>', 'Call an agent with a connection of your own', attach),
  agent.command('detach <agent>', "Go back to the agent's own credentials", detach).option(...USER),
  agent
    .command('connections <agent>', 'Show which connection you call an agent with, and its state', connections)
    .option(...USER)
    .option('--all', 'Everyone who has attached one'),
];
