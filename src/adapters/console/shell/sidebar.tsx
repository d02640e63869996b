import { useState } from 'react';
import { Link } from 'wouter';
import type { ItemOf } from '../api/client.js';
import { signOut } from '../api/session.js';
import { IconButton } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import logo from '../ui/logo.svg';
import { useAccess } from './access.js';
import { folderPath, navigate, usePath } from './location.js';
import { isOpenTo, linkTo, sectionAt, SECTIONS } from './sections.js';
import { toggleTheme } from './theme.js';

export function Sidebar({ folders }: { folders: readonly ItemOf<'listFolders'>[] }) {
  const access = useAccess();
  const { me, tenant, folder } = access;
  const current = sectionAt(usePath(), folder?.key);
  // On a phone, the navigation folds away behind a button.
  const [isUnfolded, setUnfolded] = useState(false);
  const sections = SECTIONS.filter((section) => isOpenTo(access, section));
  const enter = (key: string) =>
    navigate(current && current.group !== 'Tenant' ? linkTo(current, key) : folderPath(key));

  return (
    <header className="sidebar" data-unfolded={isUnfolded}>
      <Link to="/" className="brand">
        <img src={logo} alt="" width={24} height={24} />
        Gatehouse
      </Link>
      {folder && (
        <label className="folder-choice">
          <Icon name="folder" />
          <select aria-label="Folder" value={folder.key} onChange={({ target }) => enter(target.value)}>
            {folders.map(({ key, name }) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <IconButton
        icon={isUnfolded ? 'close' : 'menu'}
        label="Menu"
        className="unfold"
        aria-expanded={isUnfolded}
        onClick={() => setUnfolded(!isUnfolded)}
      />
      <nav aria-label="Main">
        {[...new Set(sections.map(({ group }) => group))].map((group) => (
          <div key={group} role="group" aria-label={group}>
            <p aria-hidden>{group}</p>
            {sections
              .filter((section) => section.group === group)
              .map((section) => (
                <Link
                  key={section.path}
                  to={linkTo(section, folder?.key)}
                  aria-current={section === current ? 'page' : undefined}
                  onClick={() => setUnfolded(false)}
                >
                  <Icon name={section.icon} />
                  {section.label}
                </Link>
              ))}
          </div>
        ))}
      </nav>
      <div className="account">
        <div>
          <strong>{me.name}</strong>
          <small>{tenant}</small>
        </div>
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
        <IconButton icon="leave" label="Sign out" onClick={() => void signOut()} />
      </div>
    </header>
  );
}
