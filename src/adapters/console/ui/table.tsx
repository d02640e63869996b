import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Paged, type Paging } from './paged.js';
import { Empty } from './states.js';

interface Column<Row> {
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

interface PagedProps<Row> extends TableProps<Row> {
  readonly paged: Paging<Row>;
  /** With one, no rows means that nothing matches, and not that there is nothing. */
  readonly search?: string;
}

export const PagedTable = <Row,>({ paged, search, empty, ...table }: PagedProps<Row>) => (
  <Paged
    label={table.label}
    paged={paged}
    empty={search ? <Empty icon="search" title={`Nothing matches “${search}”`} /> : empty}
  >
    {(rows) => <Table {...table} rows={rows} />}
  </Paged>
);

/** A row's name, with a line of detail under it. */
export const Named = ({ name, to, detail }: { name: ReactNode; to?: string; detail?: ReactNode }) => (
  <div className="named">
    {to ? <Link to={to}>{name}</Link> : <strong>{name}</strong>}
    {detail && <small>{detail}</small>}
  </div>
);
