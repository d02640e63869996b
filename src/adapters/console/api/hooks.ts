import { keepPreviousData, QueryClient, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { listAll, listPage, send, type Input, type Listing, type Operation } from './client.js';
import { problemIn } from './gateway.js';

const PAGE_SIZE = 50;

export const newQueryClient = () =>
  new QueryClient({
    defaultOptions: {
      // A gateway on this machine or network answers although the browser thinks itself offline.
      queries: { networkMode: 'always', staleTime: 2000, retry: (count, error) => count < 1 && !problemIn(error) },
      // Requests and replies hold secrets, which are not kept once their form has gone.
      mutations: { networkMode: 'always', gcTime: 0 },
    },
  });

interface Options {
  readonly enabled?: boolean;
  readonly refetchInterval?: number | false;
}

export const useApi = <Name extends Operation>(name: Name, input: Input<Name>, options: Options = {}) =>
  useQuery({ queryKey: [name, input], queryFn: ({ signal }) => send(name, input, signal), ...options });

/** A whole list, for a choice among things that are few. */
export const useAll = <Name extends Listing>(name: Name, input: Input<Name>, options: Options = {}) =>
  useQuery({ queryKey: [name, input, 'all'], queryFn: ({ signal }) => listAll(name, input, signal), ...options });

/** One page of a list at a time, so that its length costs nothing. A change of input goes back to the first. */
export function usePaged<Name extends Listing>(
  name: Name,
  input: Input<Name>,
  { limit = PAGE_SIZE, ...options }: Options & { readonly limit?: number } = {},
) {
  const list = JSON.stringify([name, input]);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  if (trail.list !== list) setTrail({ list, cursors: [] });
  const cursors = trail.list === list ? trail.cursors : [];
  const paging = { limit, cursor: cursors.at(-1) };
  const query = useQuery({
    queryKey: [name, input, paging],
    queryFn: ({ signal }) => listPage(name, input, paging, signal),
    placeholderData: keepPreviousData,
    ...options,
  });
  const nextCursor = query.data?.nextCursor;
  const turnTo = (next: string[]) => () => query.isPlaceholderData || setTrail({ list, cursors: next });
  return {
    query,
    number: cursors.length + 1,
    previous: cursors.length > 0 ? turnTo(cursors.slice(0, -1)) : undefined,
    next: nextCursor ? turnTo([...cursors, nextCursor]) : undefined,
  };
}

/** Work that runs once when its component appears, such as a test, and again only on `refetch`. */
export const useOutcome = <Result>(work: (signal: AbortSignal) => Promise<Result>) =>
  useQuery({
    queryKey: [useId()],
    queryFn: ({ signal }) => work(signal),
    staleTime: 'static',
    gcTime: 0,
    retry: false,
  });

/** A change. Whatever is on screen is read again after it, also after a refusal, which often means that it is stale. */
export function useAction<Result, Given = void>(
  work: (given: Given) => Promise<Result>,
  onDone?: (result: Result) => void,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (given: Given) => work(given),
    onSuccess: (result) => onDone?.(result),
    onSettled: () => client.invalidateQueries(),
  });
}
