import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from './button.js';
import { Empty, Loaded } from './states.js';

export interface Column<Row> {
  readonly header: string;
  readonly cell: (row: Row) => ReactNode;
  readonly isNumeric?: boolean;
}

interface TableProps<Row> {
  readonly label: string;
  /** One that is false is left out. */
  readonly columns: readonly (Column<Row> | false)[];
  readonly keyOf: (row: Row, index: number) => string | number;
  readonly actions?: (row: Row) => ReactNode;
  /** Stands in for a table with no rows. */
  readonly empty?: ReactNode;
}

/** On a phone each row becomes a block, with the first column as its heading. */
export function Table<Row>({
  label,
  rows,
  keyOf,
  actions,
  empty,
  ...props
}: TableProps<Row> & { rows: readonly Row[] }) {
  const columns = props.columns.filter((column) => column !== false);
  if (rows.length === 0) return empty;
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, isNumeric }) => (
              <th key={header} data-numeric={isNumeric}>
                {header}
              </th>
            ))}
            {actions && (
              <th>
                <span className="unseen">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)}>
              {columns.map(({ header, cell, isNumeric }) => (
                <td key={header} data-label={header} data-numeric={isNumeric}>
                  {cell(row)}
                </td>
              ))}
              {actions && <td className="actions">{actions(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface Paging {
  readonly number: number;
  readonly previous: (() => void) | undefined;
  readonly next: (() => void) | undefined;
}

export const Pager = ({ label, paged: { number, previous, next } }: { label: string; paged: Paging }) =>
  (previous ?? next) && (
    <nav className="pager" aria-label={`Pages of ${label}`}>
      <span className="muted">Page {number}</span>
      <Button disabled={!previous} onClick={previous}>
        Previous
      </Button>
      <Button disabled={!next} onClick={next}>
        Next
      </Button>
    </nav>
  );

interface PagedProps<Row> extends TableProps<Row> {
  readonly paged: Paging & { readonly query: UseQueryResult<{ readonly items: readonly Row[] }> };
  /** With one, no rows means that nothing matches, and not that there is nothing. */
  readonly search?: string;
}

export function PagedTable<Row>({ paged, search, empty, ...table }: PagedProps<Row>) {
  const noMatch = <Empty icon="search" title={`Nothing matches “${search ?? ''}”`} />;
  return (
    <>
      <Loaded query={paged.query}>
        {({ items }) => <Table {...table} rows={items} empty={search ? noMatch : empty} />}
      </Loaded>
      <Pager label={table.label} paged={paged} />
    </>
  );
}

/** A row's name, with a line of detail under it. */
export const Named = ({ name, to, detail }: { name: ReactNode; to?: string; detail?: ReactNode }) => (
  <div className="named">
    {to ? <Link to={to}>{name}</Link> : <strong>{name}</strong>}
    {detail && <small>{detail}</small>}
  </div>
);
