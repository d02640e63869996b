import { Slug } from '../../domain/names.js';
import { hasUserInfo, parseHttpUrl } from '../../domain/network/address.js';
import { optional, setting } from './setting.js';
import * as type from './types.js';

const services: type.SettingType<ReadonlyMap<string, URL>> = {
  placeholder: 'list',
  read(given) {
    const urls = new Map<string, URL>();
    for (const entry of given.split(/[\s,]+/).filter(Boolean)) {
      const [, name = '', text = ''] = /^([^=]*)=(.*)/.exec(entry) ?? [];
      const url = parseHttpUrl(text);
      if (!Slug.is(name) || !url || hasUserInfo(url)) {
        throw new Error(`is a comma list of name=url: a name of ${Slug.name}, and an http or https URL with no user`);
      }
      if (urls.has(name)) throw new Error(`names the service ${name} twice`);
      urls.set(name, url);
    }
    return urls;
  },
};

export const CONVERSATION_SETTINGS = {
  runtimeServices: setting(
    services,
    '',
    "Agent services that deployments may name, as name=url; they get callers' tokens",
  ),
  turnTimeout: setting(type.timeout(), '10m', 'Time for a deployed agent to finish a turn, tool calls included'),
  conversationRetention: optional(type.duration(), 'Erase a conversation this long after its last event'),
};
