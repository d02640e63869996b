const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const RING = circle(12, 12, 9);

/** Strokes on a grid of 24. */
const PATHS = {
  agent: `${RING}M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18`,
  alert: 'M12 4 2.5 20h19zM12 10v4M12 17v.1',
  application: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  back: 'm15 6-6 6 6 6',
  chart: 'M3 12h4l3-8 4 16 3-8h4',
  chat: 'M4 5h16v11H10l-4 4v-4H4z',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6 6 18',
  connection: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  deployment: 'm12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  download: 'M12 4v11M7 11l5 5 5-5M4 20h16',
  edit: 'M4 20h4L20 8l-4-4L4 16zM13.5 6.5l4 4',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  folder: 'M3 5h6l2 3h10v11H3z',
  history: `${RING}M12 7v5l3.5 2`,
  info: `${RING}M12 11v5M12 8v.1`,
  key: `${circle(8, 15.5, 4.5)}M11.3 12.2 20 3.5M16.5 7l3 3`,
  leave: 'M10 4H4v16h6M10 12h11M17 8l4 4-4 4',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  menu: 'M4 7h16M4 12h16M4 17h16',
  minus: 'M6 12h12',
  people: `${circle(9, 8, 3.5)}M2.5 20a6.5 6 0 0 1 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18 14.6a6 6 0 0 1 3.5 5.4`,
  person: `${circle(12, 8, 4)}M4.5 21a7.5 6.5 0 0 1 15 0`,
  play: 'M7 4.5v15L19.5 12z',
  plus: 'M12 5v14M5 12h14',
  refresh: 'M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 3.5v5h-5',
  relay: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  send: 'M12 19V5M6 11l6-6 6 6',
  shield: 'M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6z',
  theme: `${RING}M12 3v18M12 8l5.5-3M12 13l8-4.5M12 18l9-5`,
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  undo: 'M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg className="icon" viewBox="0 0 24 24" aria-hidden>
    <path d={PATHS[name]} />
  </svg>
);
