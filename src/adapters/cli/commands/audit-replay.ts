import { stat } from 'node:fs/promises';
import { Instant } from '../../../application/api/common.js';
import { shortened, valueText } from '../../../application/audit/difference-text.js';
import type { ExportedEvent, Seal } from '../../../application/audit/export-format.js';
import { Replay, type Thing } from '../../../application/audit/replay.js';
import { CommandError } from '../command-error.js';
import type { Anonymous, Invocation } from '../command-group.js';
import { jsonIn } from '../http.js';
import { bytesOfFile } from '../read-lines.js';
import { STDIN } from '../read-text.js';
import { align, oneLine, toJson } from '../text.js';
import { briefly, reachOf, type ReachFlags } from './history-flags.js';
import { coverageOf, readExport, verifyExport } from './read-export.js';

export type ReplayFlags = ReachFlags & Readonly<Partial<Record<'file' | 'publicKey' | 'at', string>>>;

const MAX_STATE_LENGTH = 160;

function eventIn(line: string): ExportedEvent {
  const event = line.startsWith('{') ? jsonIn(line) : undefined;
  if (event === undefined) throw new CommandError('Only an export in JSON Lines can be replayed, and none in CSV.');
  return event as ExportedEvent;
}

const headingIn = ({ stream, schemaVersion, data, names, ...heading }: ExportedEvent) => heading;

function instantIn(text: string | undefined): string | undefined {
  const decoded = Instant.decode(text);
  if ('right' in decoded) return decoded.right;
  if (text === undefined) return undefined;
  throw new CommandError(`--at must be ${Instant.name}.`);
}

function stateText(replay: Replay, things: readonly Thing[], most: number): string {
  const rows = things.map(({ kind, id, folderKey, name, fields }) => {
    const values = Object.entries(fields).map(([field, value]) => `${field}: ${valueText(value)}`);
    return [kind, folderKey && (replay.nameOf(folderKey) ?? folderKey), name, id, shortened(values.join('; '), most)];
  });
  return align([['KIND', 'FOLDER', 'NAME', 'ID', 'STATE'], ...rows]);
}

const isComplete = ({ filter: { actorId, type, subjectId, from } }: Seal): boolean =>
  [actorId, type, subjectId, from].every((term) => term === undefined);

/** The timeline is printed as it is read, so only the state is held. `checked` is the seal from an earlier reading. */
async function play(
  { flags, terminal }: Pick<Anonymous<ReplayFlags>, 'flags' | 'terminal'>,
  bytes: AsyncIterable<Uint8Array>,
  checked?: Seal,
) {
  const isWhole = !checked || isComplete(checked);
  const [replay, until, subject] = [new Replay(isWhole), instantIn(flags.at), flags.subject?.toLowerCase()];
  // A stream ends at its first event after that time, also if the clock was then set back.
  const ended = new Set<string>();
  let shown = 0;

  const textOf = (event: ExportedEvent): string => {
    if (until !== undefined && event.at > until) ended.add(event.stream);
    if (ended.has(event.stream)) return '';
    const diff = replay.take(event);
    if (subject !== undefined && event.subjectId !== subject) return '';
    if (flags.json) return `${shown++ === 0 ? '{"timeline": [' : ','}\n${toJson({ ...headingIn(event), diff })}`;
    const what = `${event.type} ${event.subjectName ?? event.subjectId}`;
    return `${oneLine(`${event.at}  ${event.actor.name}  ${what}  ${briefly(diff)}`)}\n`;
  };
  const events = (lines: readonly string[]) => terminal.write(lines.map((line) => textOf(eventIn(line))).join(''));
  const { signature } = await readExport(terminal, bytes, { events });
  if (checked && checked.signature !== signature) throw new CommandError('--file was replaced after it was checked.');

  const state = isWhole ? replay.state().filter(({ id }) => (subject ?? id) === id) : null;
  if (flags.json) terminal.write(`${shown === 0 ? '{"timeline": [' : ''}\n], "state": ${toJson(state)}}\n`);
  else if (state) terminal.write(`\n${stateText(replay, state, subject === undefined ? MAX_STATE_LENGTH : Infinity)}`);
  if (replay.unknownTypes.size > 0) {
    const types = [...replay.unknownTypes].join(', ');
    throw new CommandError(`The state leaves out events that only a newer version of Gatehouse knows: ${types}.`);
  }
}

export async function replayLive(invocation: Invocation<ReplayFlags>): Promise<void> {
  await play(invocation, invocation.api.download('exportHistory', { query: await reachOf(invocation) }));
}

/** The state at the end of an export must not pass for that of a later time. */
function requireReach({ at, filter: { to } }: Seal, until: string | undefined): void {
  if (until === undefined) return;
  const end = to !== undefined && to <= at ? to : at;
  if (until > at || (end === to && until >= to))
    throw new CommandError(`The export ends at ${end}, so it does not reach --at.`);
}

/** Nothing of a file is printed before all of it has been checked. */
export async function replayFile(invocation: Anonymous<ReplayFlags>): Promise<void> {
  const { flags, terminal } = invocation;
  const { file, publicKey } = flags;
  if (file === undefined) throw new CommandError('--public-key goes with --file.');
  // Reading it will say why one is not there.
  if (file === STDIN || (await stat(file).catch(() => undefined))?.isFile() === false)
    throw new CommandError('--file is read twice, so it must be a file, and not standard input or a pipe.');
  const seal = await verifyExport(terminal, file, publicKey);
  requireReach(seal, instantIn(flags.at));
  terminal.remark(`The export of ${seal.at} covers ${coverageOf(seal)}.`);
  if (publicKey === undefined) terminal.remark('Without --public-key, nothing shows that the gateway signed it.');
  if (!isComplete(seal))
    terminal.remark('Its filter leaves events out, so there is no state, and no values from before.');
  await play(invocation, bytesOfFile(file, '--file'), seal);
}
