import { Component, type ReactNode } from 'react';
import { messageOf } from '../api/gateway.js';
import { Empty } from '../ui/states.js';

interface Props {
  readonly place: string;
  readonly children: ReactNode;
}
interface State {
  readonly place: string;
  readonly crash?: string;
}

/** A bug in one page leaves the navigation working. */
export class CrashBoundary extends Component<Props, State> {
  override state: State = { place: this.props.place };

  static getDerivedStateFromError = (error: unknown) => ({ crash: messageOf(error) });
  static getDerivedStateFromProps = ({ place }: Props, state: State) =>
    place === state.place ? null : { place, crash: undefined };

  override render() {
    if (this.state.crash === undefined) return this.props.children;
    return (
      <Empty icon="alert" title="This page met a bug">
        {this.state.crash}
      </Empty>
    );
  }
}
