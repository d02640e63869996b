import { createRequire } from 'node:module';

const require = createRequire(import.meta.resolve('@eventstore/db-client'));
const { Any } = require('google-protobuf/google/protobuf/any_pb');
export const generated = (name) => require(`../generated/${name}`);

const shared = generated('shared_pb');
const { AppendResp, BatchAppendResp, ReadResp } = generated('streams_pb');
const { Status } = generated('status_pb');
const { SupportedMethod, SupportedMethods } = generated('serverfeatures_pb');
const { ClusterInfo, EndPoint, MemberInfo } = generated('gossip_pb');

const identifier = (stream) => new shared.StreamIdentifier().setStreamName(Buffer.from(stream));
export const streamIn = (options) => Buffer.from(options.getStreamIdentifier().getStreamName_asU8()).toString();

export function expectedIn(options) {
  if (options.hasAny()) return 'any';
  return options.hasNoStream() ? -1 : Number(options.getRevision?.() ?? options.getStreamPosition());
}

export const proposedIn = (message) => ({
  id: message.getId().getString(),
  type: message.getMetadataMap().get('type'),
  contentType: message.getMetadataMap().get('content-type'),
  data: Buffer.from(message.getData_asU8()),
  metadata: Buffer.from(message.getCustomMetadata_asU8()),
});

export function eventReply({ id, stream, revision, type, contentType, data, metadata, position = 0n }) {
  const record = new ReadResp.ReadEvent.RecordedEvent()
    .setId(new shared.UUID().setString(id))
    .setStreamIdentifier(identifier(stream))
    .setStreamRevision(String(revision))
    .setCommitPosition(String(position))
    .setPreparePosition(String(position))
    .setData(data)
    .setCustomMetadata(metadata);
  record.getMetadataMap().set('type', type).set('content-type', contentType).set('created', '0');
  return new ReadResp().setEvent(new ReadResp.ReadEvent().setEvent(record).setCommitPosition(String(position)));
}

export const notFoundReply = (stream) =>
  new ReadResp().setStreamNotFound(new ReadResp.StreamNotFound().setStreamIdentifier(identifier(stream)));

const placed = (at, position) => at.setCommitPosition(String(position)).setPreparePosition(String(position));
const revised = (message, current) =>
  current < 0 ? message.setNoStream(new shared.Empty()) : message.setCurrentRevision(String(current));

export function appendReply({ current, position }) {
  if (position !== undefined) {
    const success = revised(new AppendResp.Success(), current);
    return new AppendResp().setSuccess(success.setPosition(placed(new AppendResp.Position(), position)));
  }
  const wrong = new AppendResp.WrongExpectedVersion();
  if (current >= 0) wrong.setCurrentRevision(String(current));
  return new AppendResp().setWrongExpectedVersion(wrong);
}

function statusOf(name, message) {
  const details = new Any();
  details.pack(message.serializeBinary(), `event_store.client.${name}`);
  return new Status().setDetails(details);
}

export function batchReply(correlationId, stream, { current, position, limit }) {
  const reply = new BatchAppendResp().setCorrelationId(correlationId).setStreamIdentifier(identifier(stream));
  if (limit !== undefined) {
    const exceeded = new shared.MaximumAppendSizeExceeded().setMaxappendsize(limit);
    return reply.setError(statusOf('MaximumAppendSizeExceeded', exceeded));
  }
  if (position !== undefined) {
    const success = new BatchAppendResp.Success().setCurrentRevision(String(Math.max(current, 0)));
    return reply.setSuccess(success.setPosition(placed(new shared.AllStreamPosition(), position)));
  }
  const wrong = new shared.WrongExpectedVersion();
  if (current >= 0) wrong.setCurrentStreamRevision(String(current));
  return reply.setError(statusOf('WrongExpectedVersion', wrong));
}

export const featuresReply = (methods) =>
  new SupportedMethods()
    .setEventStoreServerVersion('24.10.0')
    .setMethodsList(
      methods.map((name) =>
        new SupportedMethod().setServiceName('event_store.client.streams.streams').setMethodName(name),
      ),
    );

export function gossipReply(ports, leaderPort) {
  const { LEADER, FOLLOWER } = MemberInfo.VNodeState;
  const member = (port) =>
    new MemberInfo()
      .setIsAlive(true)
      .setState(port === leaderPort ? LEADER : FOLLOWER)
      .setHttpEndPoint(new EndPoint().setAddress('127.0.0.1').setPort(port));
  return new ClusterInfo().setMembersList(ports.map(member));
}
