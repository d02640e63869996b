import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { esdbLog } from './esdb-log.js';
import * as wire from './esdb-messages.js';

/** An error as the server sends one: its kind and its particulars are trailers. */
export function esdbError(code, trailers = {}, details = 'Refused by the double') {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(trailers)) metadata.set(name, String(value));
  return { code, details, metadata };
}

const sizeOf = (events) =>
  events.reduce((size, { type, data, metadata }) => size + 2 * type.length + data.length + metadata.length, 0);

/**
 * Speaks EventStoreDB's gRPC protocol on a free loopback port. It proves an adapter's wiring, not a server's behaviour.
 * `tls` is `{ key, cert }`, and `login` the `user:password` that it then demands.
 */
export async function startEsdbDouble({ batchAppend = true, tls = undefined, login = undefined } = {}) {
  const log = esdbLog();
  let server, lostAnswer;

  /** Notes the call, and says whether it is to be served. */
  function admits(method, call, fail) {
    const [requiresLeader, authorization] = ['requires-leader', 'authorization'].map((n) => call.metadata.get(n)[0]);
    const noted = { method, requiresLeader: requiresLeader === 'true', isCancelled: false };
    double.calls.push(noted);
    if (double.isSilent) {
      call.on('cancelled', () => (noted.isCancelled = true));
      return false;
    }
    let error = double.failures.shift();
    if (login && authorization !== `Basic ${btoa(login)}`) error = esdbError(status.UNAUTHENTICATED);
    if (double.leader && noted.requiresLeader) {
      const leader = { 'leader-endpoint-host': '127.0.0.1', 'leader-endpoint-port': double.leader.port };
      error = esdbError(status.NOT_FOUND, { exception: 'not-leader', ...leader });
    }
    if (error) fail(error);
    return !error;
  }

  function commit(options, events, answer, fail) {
    if (sizeOf(events) > double.maxAppendSize) return answer({ limit: double.maxAppendSize });
    const outcome = log.append(wire.streamIn(options), wire.expectedIn(options), events);
    const loss = lostAnswer;
    lostAnswer = undefined;
    if (loss === 'broken') fail(esdbError(status.UNAVAILABLE));
    if (loss === undefined) answer(outcome);
  }

  const streams = {
    append(call, done) {
      if (!admits('append', call, done)) return;
      const requests = [];
      const answer = ({ limit, ...outcome }) => {
        const trailers = { exception: 'maximum-append-size-exceeded', 'maximum-append-size': limit };
        return limit ? done(esdbError(status.INVALID_ARGUMENT, trailers)) : done(null, wire.appendReply(outcome));
      };
      call.on('data', (request) => requests.push(request));
      call.on('end', () => {
        if (call.cancelled || requests.length === 0) return;
        const events = requests.slice(1).map((request) => wire.proposedIn(request.getProposedMessage()));
        commit(requests[0].getOptions(), events, answer, done);
      });
    },

    batchAppend(call) {
      const fail = (error) => call.emit('error', error);
      if (!admits('batchAppend', call, fail)) return;
      const begun = new Map();
      call.on('end', () => call.end());
      call.on('data', (request) => {
        const id = request.getCorrelationId();
        if (request.hasOptions()) begun.set(id.getString(), { options: request.getOptions(), events: [] });
        const { options, events } = begun.get(id.getString());
        events.push(...request.getProposedMessagesList().map(wire.proposedIn));
        if (!request.getIsFinal() || double.isSilent) return;
        begun.delete(id.getString());
        commit(options, events, (outcome) => call.write(wire.batchReply(id, wire.streamIn(options), outcome)), fail);
      });
    },

    read(call) {
      if (!admits('read', call, (error) => call.emit('error', error))) return;
      const options = call.request.getOptions();
      const [one, all, isForwards] = [options.getStream(), options.getAll(), options.getReadDirection() === 0];
      const edge = (one ?? all).hasEnd() ? Infinity : 0;
      const found = one
        ? log.readStream(wire.streamIn(one), one.hasRevision() ? Number(one.getRevision()) : edge, isForwards)
        : log.readAll(all.hasPosition() ? BigInt(all.getPosition().getCommitPosition()) : edge, isForwards);
      const page = found?.slice(0, Number(options.getCount()));
      double.recordsSent += page?.length ?? 0;
      const replies = page?.map(wire.eventReply) ?? [wire.notFoundReply(wire.streamIn(one))];
      Readable.from(replies.slice(0, double.stallAfter)).pipe(call, { end: replies.length <= double.stallAfter });
    },
  };

  const double = {
    url: '',
    port: 0,
    /** The whole log, with the server's own `$` events: see `esdbLog`. */
    events: log.events,
    add: log.add,
    calls: [],
    recordsSent: 0,

    batchAppend,
    maxAppendSize: 2 ** 20,
    /** Takes calls and never answers them. */
    isSilent: false,
    /** Falls silent after this many records of a read. */
    stallAfter: Infinity,
    /** The next calls fail with these, each made by `esdbError`. */
    failures: [],
    /** Another double, which makes this one its follower. */
    leader: undefined,

    /** The next append takes effect, and its call is then 'broken' or stays 'silent'. */
    loseNextAnswer: (how = 'broken') => void (lostAnswer = how),

    /** Starts it again after `stop`, on the same port and log. */
    async start() {
      server = new Server({ 'grpc.max_receive_message_length': -1 });
      server.addService(wire.generated('streams_grpc_pb').StreamsService, streams);
      server.addService(wire.generated('serverfeatures_grpc_pb').ServerFeaturesService, {
        getSupportedMethods: (_call, done) =>
          done(null, wire.featuresReply(['read', 'append', ...(double.batchAppend ? ['batchappend'] : [])])),
      });
      server.addService(wire.generated('gossip_grpc_pb').GossipService, {
        read(_call, done) {
          const { port } = double.leader ?? double;
          done(null, wire.gossipReply([...new Set([double.port, port])], port));
        },
      });
      const credentials = tls
        ? ServerCredentials.createSsl(null, [{ private_key: tls.key, cert_chain: tls.cert }])
        : ServerCredentials.createInsecure();
      double.port = await promisify(server.bindAsync).call(server, `127.0.0.1:${double.port}`, credentials);
      double.url = `esdb://127.0.0.1:${double.port}${tls ? '' : '?tls=false'}`;
    },

    stop: async () => server.forceShutdown(),
  };

  await double.start();
  return double;
}
