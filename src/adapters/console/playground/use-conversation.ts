import { useEffect, useRef, useState } from 'react';
import { Exchange, type Question } from './exchange.js';
import type { Turn } from './turn.js';

/** It lives in this page alone, and ends with it. */
export function useConversation() {
  const [turns, setTurns] = useState<readonly Turn[]>([]);
  const current = useRef<Exchange>(undefined);
  useEffect(() => () => current.current?.leave(), []);
  const last = turns.at(-1);
  return {
    turns,
    last,
    isBusy: last !== undefined && last.ms === undefined,
    ask: (question: Omit<Question, 'earlier'>) => {
      const exchange: Exchange = new Exchange(
        { ...question, earlier: turns },
        (turn) => current.current === exchange && setTurns([...turns, turn]),
      );
      current.current = exchange;
      void exchange.run();
    },
    cancel: () => void current.current?.cancel(),
    leave: () => current.current?.leave(),
    reset: () => {
      current.current?.leave();
      current.current = undefined;
      setTurns([]);
    },
  };
}
