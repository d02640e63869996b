import './card-summary.css';
import { useState } from 'react';
import type { servedCard } from '../../../domain/a2a/served-card.js';
import { Badge, Badges } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Json } from '../ui/code.js';
import { Disclosure, Facts } from '../ui/panel.js';

type ServedCard = ReturnType<typeof servedCard>;

const FIRST_SKILLS = 8;

function Skills({ skills }: Pick<ServedCard, 'skills'>) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? skills : skills.slice(0, FIRST_SKILLS);
  if (skills.length === 0) return null;
  return (
    <>
      <ul className="skills" aria-label="Skills">
        {shown.map(({ name, description, tags }, index) => (
          <li key={index}>
            <div className="row">
              <strong>{name}</strong>
              {tags.length > 0 && <Badges of={tags} />}
            </div>
            {description && <p className="muted">{description}</p>}
          </li>
        ))}
      </ul>
      {shown.length < skills.length && (
        <Button onClick={() => setShowsAll(true)}>Show all {skills.length} skills</Button>
      )}
    </>
  );
}

/** A card as the gateway serves it, in either version. Its links and icon are someone else's, so they stay text. */
export function CardSummary({ card }: { card: Readonly<Record<string, unknown>> }) {
  const { name, description, version, provider, capabilities, skills, ...modes } = card as ServedCard;
  const offers = [capabilities.streaming && 'Streaming', capabilities.pushNotifications && 'Push notifications'];
  return (
    <div className="card-summary stack">
      <div>
        <div className="row">
          <h3>{name}</h3>
          <Badge>{version}</Badge>
        </div>
        {description && <p className="muted prose">{description}</p>}
      </div>
      <Facts
        of={{
          Provider: provider?.organization,
          Offers: <Badges of={offers.filter((each) => each !== false)} none="Single replies" />,
          Takes: <Badges of={modes.defaultInputModes} />,
          Gives: <Badges of={modes.defaultOutputModes} />,
        }}
      />
      <Skills skills={skills} />
      <Disclosure summary="As JSON">
        <Json value={card} what="the card" />
      </Disclosure>
    </div>
  );
}
