import type { ServerResponse } from 'node:http';
import type { Download } from '../../application/api/download.js';
import type { Services } from '../../application/services.js';
import { logIfOurs, sendProblem } from './answers.js';
import { onClose, ResponseSink } from './response-sink.js';

/** Writes at the reader's pace. One that fails midway is broken off, so that nobody takes it for complete. */
export async function sendDownload(
  { log, limits }: Pick<Services, 'log' | 'limits'>,
  response: ServerResponse,
  { mediaType, fileName, writeTo }: Download,
  traceId: string,
): Promise<void> {
  const headers = {
    'content-type': `${mediaType}; charset=utf-8`,
    'content-disposition': `attachment; filename="${fileName}"`,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  };
  let isOpen = !response.req.socket.destroyed;
  let wake: (() => void) | undefined;
  response.on('drain', () => wake?.());
  onClose(response, () => {
    isOpen = false;
    wake?.();
  });

  const write = async (text: string): Promise<boolean> => {
    if (!response.headersSent) response.writeHead(200, headers).flushHeaders();
    if (!isOpen || text === '' || response.write(text)) return isOpen;
    const patience = setTimeout(() => response.req.socket.destroy(), limits.timeouts.idleMs);
    await new Promise<void>((resolve) => (wake = resolve));
    clearTimeout(patience);
    return isOpen;
  };

  const failure = await writeTo(write).catch((error: unknown) => {
    log.error({ traceId, err: error }, 'A request met a bug');
    return { type: 'InternalError' } as const;
  });
  if (!failure) return void response.end();
  if (response.headersSent) return new ResponseSink(response, traceId, log).fail(failure, 'null');
  logIfOurs(log, failure, traceId);
  sendProblem(response, failure, traceId);
}
