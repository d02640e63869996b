import { Container } from 'inversify';

/** An inversify container whose bindings are typed by name, and which closes what it opened, last first. */
export class Wiring<Parts> {
  readonly #container = new Container({ defaultScope: 'Singleton' });
  readonly #wrappers = new Map<string, ((part: never) => unknown)[]>();
  readonly #closers: (() => unknown)[] = [];

  /** A part is made only if something asks for it, and a name that is bound already keeps its first binding. */
  bind<Name extends keyof Parts & string, Needs extends keyof Parts & string = never>(
    name: Name,
    needs: readonly Needs[],
    make: (parts: Pick<Parts, Needs>) => Parts[Name] | Promise<Parts[Name]>,
  ): this {
    if (this.#container.isBound(name)) return this;
    this.#container.bind(name).toDynamicValue(async () => {
      let part: unknown = await make(await this.get(needs));
      for (const wrapper of this.#wrappers.get(name) ?? []) part = await wrapper(part as never);
      return part;
    });
    return this;
  }

  /** Whoever asks for the part gets what this makes of it. */
  wrap<Name extends keyof Parts & string>(
    name: Name,
    wrapper: (part: Parts[Name]) => Parts[Name] | Promise<Parts[Name]>,
  ): this {
    this.#wrappers.set(name, [...(this.#wrappers.get(name) ?? []), wrapper]);
    return this;
  }

  /** Has the resource closed along with the container. */
  closing<Resource extends { close(): unknown }>(resource: Resource): Resource {
    this.#closers.push(() => resource.close());
    return resource;
  }

  /** Parts are made one after another, so that a failed start leaves nothing half open. */
  async get<Name extends keyof Parts & string>(names: readonly Name[]): Promise<Pick<Parts, Name>> {
    const parts: [Name, unknown][] = [];
    for (const name of names) parts.push([name, await this.#container.getAsync(name)]);
    return Object.fromEntries(parts) as Pick<Parts, Name>;
  }

  async close(): Promise<void> {
    const close = this.#closers.pop();
    if (!close) return;
    try {
      await close();
    } finally {
      await this.close();
    }
  }
}
