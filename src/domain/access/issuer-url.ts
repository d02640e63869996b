import { hasUserInfo, parseHttpUrl } from '../network/address.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const isOnLoopback = (url: URL | undefined): boolean => url !== undefined && LOOPBACK.test(url.hostname);

/** Whoever can change an issuer's answers can be anyone, so plain http will do only if both are on this machine. */
export function isSafeEndpoint(endpoint: string, issuer: string): boolean {
  const url = parseHttpUrl(endpoint);
  if (!url || hasUserInfo(url)) return false;
  return url.protocol === 'https:' || (isOnLoopback(url) && isOnLoopback(parseHttpUrl(issuer)));
}

export const isIssuerUrl = (text: string): boolean => isSafeEndpoint(text, text) && !/[?#\s]/.test(text);
