export interface Metrics {
  /** Of the token that was made for scraping, if there is one. */
  readonly tokenHash: string | undefined;
  read(): Promise<{ readonly contentType: string; readonly text: string }>;
}
