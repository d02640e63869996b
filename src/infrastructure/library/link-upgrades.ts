import { ServerResponse, type IncomingMessage, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { LINK_PATH } from '../../domain/relay/link.js';

/**
 * A relay's link arrives as an ordinary request, unless the server has an `upgrade` listener: then every listener gets
 * it, and an application's own would turn it down. One more listener could not prevent that, and where there was none
 * it would take requests from the application. So the event is turned into a request before any listener hears it.
 */
export function routeLinkUpgrades(server: Server, base: string): void {
  const emit = server.emit.bind(server) as (event: string, ...given: unknown[]) => boolean;
  const isLink = ({ url = '' }: IncomingMessage) => url.split('?')[0] === base + LINK_PATH;

  server.emit = (event: string, ...given: unknown[]) => {
    if (event !== 'upgrade' || !isLink(given[0] as IncomingMessage)) return emit(event, ...given);
    const [request, socket] = given as [IncomingMessage, Socket];
    const response = new ServerResponse(request).on('finish', () => socket.destroySoon());
    response.assignSocket(socket.on('error', () => socket.destroy()));
    return emit('request', request, response);
  };
}
