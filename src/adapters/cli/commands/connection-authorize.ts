import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Command } from 'commander';
import { RETURN_PATH } from '../../../application/api/connection-routes.js';
import type { Environment } from '../../../application/environment.js';
import { CommandError } from '../command-error.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { openBrowser } from '../login/browser.js';
import { confirmOriginOption } from './agent-flags.js';
import { findConnection } from './find-connection.js';

type Call = Invocation<{ readonly browser: boolean; readonly proof?: string; readonly confirmOrigin?: string | true }>;
type Params = Awaited<ReturnType<typeof findConnection>>;

const PATIENCE_MINUTES = 10;

async function linkFor({ api, flags, terminal }: Call, params: Params, returnPort?: number) {
  const link = await api.send('startAuthorization', {
    params,
    body: { returnPort, confirmOrigin: flags.confirmOrigin },
  });
  // Someone else may have set this up, and whoever runs the token URL gets what the consent gives.
  const { tokenUrl = '' } = await api.send('getConnection', { params });
  terminal.remark(`Open this link and give your consent. The gateway will then get its tokens from ${tokenUrl}`);
  return link;
}

/** Listens on loopback for the browser, which the gateway sends here with the proof. */
async function proofFromBrowser(call: Call, params: Params, environment: Environment): Promise<string> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const { authorizationUrl } = await linkFor(call, params, (server.address() as AddressInfo).port);
    call.terminal.remark(authorizationUrl);
    return await new Promise((resolve, reject) => {
      const giveUp = (cause: string) => reject(new CommandError(`${cause}. Try again, or use --no-browser.`));
      setTimeout(giveUp, PATIENCE_MINUTES * 60_000, `Nobody came back within ${PATIENCE_MINUTES} minutes`).unref();
      server.on('request', (request, response) => {
        const url = URL.parse(`http://127.0.0.1${request.url ?? ''}`);
        if (url?.pathname !== RETURN_PATH) return void response.writeHead(404).end();
        const proof = url.searchParams.get('proof');
        response.on('close', () => (proof ? resolve(proof) : giveUp('The provider did not grant access')));
        response
          .writeHead(200, { 'content-type': 'text/plain' })
          .end('The terminal has the outcome. Close this page.\n');
      });
      openBrowser(authorizationUrl, environment);
    });
  } finally {
    server.close().closeAllConnections();
  }
}

const authorize = (environment: Environment) => async (call: Call, name: string) => {
  const { api, flags, print, terminal } = call;
  const params = await findConnection(api, name);
  if (flags.proof === undefined && !flags.browser) {
    const link = await linkFor(call, params);
    print.line(link, link.authorizationUrl);
    return terminal.remark(
      `Then run "gatehouse connection authorize ${params.connectionId} --proof" with what the page shows.`,
    );
  }
  const proof = flags.proof ?? (await proofFromBrowser(call, params, environment));
  const connection = await api.send('finishAuthorization', { params, body: { proof } });
  print.line(connection, `Authorized ${connection.name}.`);
};

export const authorizeCommand = (group: CommandGroup, environment: Environment): Command =>
  group
    .command('authorize <connection>', 'Give your consent at the provider, in a browser', authorize(environment))
    .option('--no-browser', 'Only print the link, for a browser on another machine')
    .addOption(confirmOriginOption())
    .option('--proof <proof>', 'Finish with what that browser was shown');
