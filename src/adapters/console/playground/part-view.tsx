import { useCallback, useMemo } from 'react';
import type { Part } from '../../../domain/a2a/model.js';
import { IconButton } from '../ui/button.js';
import { Json } from '../ui/code.js';
import { size } from '../ui/figures.js';
import { Icon } from '../ui/icon.js';
import { saveFile } from '../ui/save-file.js';

/** Not SVG, which can hold scripts. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

function decoded(base64: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const text = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
    return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  } catch {
    return undefined;
  }
}

function Picture({ content, type, name }: { content: BlobPart; type: string; name: string }) {
  const show = useCallback(
    (image: HTMLImageElement) => {
      image.src = URL.createObjectURL(new Blob([content], { type }));
      return () => URL.revokeObjectURL(image.src);
    },
    [content, type],
  );
  return <img ref={show} alt={name} />;
}

function FileView({ bytes, filename = 'file', mediaType = '' }: Extract<Part, { kind: 'file' }>) {
  const content = useMemo(() => decoded(bytes), [bytes]);
  return (
    <>
      {content && PICTURE.test(mediaType) && <Picture content={content} type={mediaType} name={filename} />}
      <div className="file">
        <Icon name="file" />
        <div>
          <strong>{filename}</strong>
          <small>{[mediaType, content ? size(content.length) : 'not in base64'].filter(Boolean).join(' · ')}</small>
        </div>
        {content && (
          <IconButton icon="download" label={`Save ${filename}`} onClick={() => saveFile(filename, content)} />
        )}
      </div>
    </>
  );
}

/** Nothing is fetched from an address that an agent names, and a link shows where it leads. */
const LinkView = ({ url, filename = 'A file elsewhere' }: Extract<Part, { kind: 'link' }>) => (
  <div className="file">
    <Icon name="file" />
    <div>
      <strong>{filename}</strong>
      <small>
        {/^https?:\/\//i.test(url) ? (
          <a href={url} target="_blank" rel="noreferrer">
            {url}
          </a>
        ) : (
          url.slice(0, 200)
        )}
      </small>
    </div>
  </div>
);

export function PartView({ part }: { part: Part }) {
  if (part.kind === 'text') {
    return (
      <p className="prose" dir="auto">
        {part.text}
      </p>
    );
  }
  if (part.kind === 'data') return <Json value={part.data} what="the data" />;
  return part.kind === 'file' ? <FileView {...part} /> : <LinkView {...part} />;
}
