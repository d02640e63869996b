import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { variable, type Environment } from '../../../application/environment.js';
import { CommandError } from '../command-error.js';
import type { IssuerClient, Tokens } from './issuer-client.js';

const CALLBACK_PATH = '/callback';
const PATIENCE_MINUTES = 5;

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** No shell is involved. A failure goes unreported, since the URL has been printed as well. */
export function openBrowser(url: string, environment: Environment): void {
  const chosen = variable(environment, 'BROWSER');
  const [command = 'xdg-open', ...args] = chosen === undefined ? (OPENERS[process.platform] ?? []) : [chosen];
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

/** Listens on loopback, has the person sent to the issuer, and waits for their browser to come back. */
export async function signInWithBrowser(issuer: IssuerClient, port: number, visit: (url: string) => void) {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => {
    throw new CommandError(`Port ${port} of this machine is not free for the sign-in. Choose another with --port.`);
  });
  try {
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const state = randomUUID();
    const { url, finish } = await issuer.startInBrowser(origin + CALLBACK_PATH, state);

    return await new Promise<Tokens>((resolve, reject) => {
      const tooLate = new CommandError(
        `Nobody signed in within ${PATIENCE_MINUTES} minutes. Try again, or use --device.`,
      );
      setTimeout(reject, PATIENCE_MINUTES * 60_000, tooLate).unref();
      let tokens: Promise<Tokens> | undefined;
      server.on('request', (request, response) => {
        const returned = URL.parse(origin + (request.url ?? ''));
        // Any page or program on this machine can call here. Without the state, it cannot even spoil the sign-in.
        if (returned?.pathname !== CALLBACK_PATH || returned.searchParams.get('state') !== state)
          return void response.writeHead(404).end();
        response
          .on('close', () => resolve((tokens ??= finish(returned))))
          .writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
          .end('You can close this page and go back to the terminal.\n');
      });
      visit(url);
    });
  } finally {
    server.close().closeAllConnections();
  }
}
