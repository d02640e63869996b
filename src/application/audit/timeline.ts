import type { Instant } from '../../domain/names.js';
import type { Moment } from '../api/as-of.js';
import { timeOf } from '../effects.js';
import type { Envelope } from '../history/envelope.js';
import { folderNamedIn, isEnding, membershipOf, thingOf } from './event-place.js';
import { weightOf } from './slices.js';

/** How many of the items, from the start, pass a test that none passes after one has failed. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const lastBefore = (places: readonly number[] = [], place: number): number | undefined =>
  places[countWhile(places, (each) => each < place) - 1];

/** Most lists stay short, and `push` would give each room for 16 more. */
function extended(places: number[] = [], place: number): number[] {
  if (places.length < 16) return places.concat(place);
  places.push(place);
  return places;
}

const append = (lists: Map<string, number[]>, key: string, place: number) =>
  lists.set(key, extended(lists.get(key), place));

/** Where the events of one thing stand. */
interface Course {
  places: number[];
  /** The last that it had. */
  name: string | undefined;
  /** By field, the events that set it. The first event is left out: most things have no other. */
  setters: Map<string, number[]> | undefined;
  endings: number[] | undefined;
}

/**
 * Where things stand in one stream, as places: the stream's own revisions. It holds a few numbers for each event and none
 * of their data. Unlike the event index, it comes from events that were checked, so what it says may be signed.
 */
export class Timeline {
  /** The time of each event, or of an earlier one where the clock was set back, so that they never fall. */
  readonly times: number[] = [];
  /** The most, in milliseconds, that an event's own time lies before that. */
  setBackBy = 0;
  /** By folder, the events of a tenant's stream that concern it. */
  readonly byFolder = new Map<string, number[]>();
  /** By scope. The nth of these events leads to revision n of the membership. */
  readonly memberships = new Map<string, number[]>();
  readonly #courses = new Map<string, Course>();
  /** By place, for the few events that are large, or that replace values of one that is. */
  readonly #weights = new Map<number, { readonly own: number; readonly withSources: number }>();

  /** `key` is the id of its tenant or the key of its folder. */
  constructor(
    readonly stream: string,
    readonly key: string,
  ) {}

  note(event: Envelope): void {
    const { revision: place, data } = event;
    const time = Date.parse(event.at);
    const latest = Math.max(time, this.times.at(-1) ?? time);
    this.times.push(latest);
    this.setBackBy = Math.max(this.setBackBy, latest - time);

    const [folder, scope] = [folderNamedIn(event), membershipOf(event)];
    if (folder !== undefined) append(this.byFolder, folder, place);
    if (scope !== undefined) append(this.memberships, scope, place);

    this.#weigh(event);

    const thing = thingOf(event, event.entity.id);
    const given = data.name ?? data.group;
    const name = typeof given === 'string' ? given : undefined;
    const course = this.#courses.get(thing);
    if (!course)
      return void this.#courses.set(thing, { places: [place], name, setters: undefined, endings: undefined });
    course.places = extended(course.places, place);
    course.name = name ?? course.name;
    if (isEnding(event)) course.endings = extended(course.endings, place);
    else for (const field in data) append((course.setters ??= new Map<string, number[]>()), field, place);
  }

  /** The last event that had happened by then, or by now; else 0. */
  placeAt(instant?: Instant): number {
    const time = timeOf(instant) ?? Infinity;
    return countWhile(this.times, (each) => each <= time);
  }

  /** How many of the events at these places lead up to that moment. */
  revisionAt(places: readonly number[], moment?: Moment): number {
    if (typeof moment === 'number') return moment;
    const last = this.placeAt(moment);
    return countWhile(places, (place) => place <= last);
  }

  placesOf(thing: string): readonly number[] {
    return this.#courses.get(thing)?.places ?? [];
  }

  /** What it takes to show this event, with its values from before. */
  weightAt(place: number): number {
    return this.#weights.get(place)?.withSources ?? 0;
  }

  nameOf(thing: string): string | undefined {
    return this.#courses.get(thing)?.name;
  }

  /** The few earlier events, oldest first, that hold the values which this one replaces or ends. */
  sourcesOf(event: Envelope): number[] {
    const course = this.#courses.get(thingOf(event, event.entity.id));
    if (!course) return [];
    const { places, setters, endings } = course;
    const [first = 0] = places;
    const fields = isEnding(event) ? [...(setters?.keys() ?? [])] : Object.keys(event.data);
    const found = fields.map((field) => lastBefore(setters?.get(field), event.revision) ?? first);
    const since = lastBefore(endings, event.revision) ?? 0;
    return [...new Set(isEnding(event) ? [first, ...found] : found)]
      .filter((place) => place > since && place < event.revision)
      .sort((a, b) => a - b);
  }

  #weigh(event: Envelope): void {
    const own = weightOf(event.data);
    const sources = this.#weights.size > 0 ? this.sourcesOf(event) : [];
    const withSources = sources.reduce((sum, place) => sum + (this.#weights.get(place)?.own ?? 0), own);
    if (withSources > 0) this.#weights.set(event.revision, { own, withSources });
  }
}
