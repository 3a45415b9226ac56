/** Jobs that may run only so many at a time. */
export interface JobGroup {
  readonly limit: number;
}

interface GroupState {
  active: number;
  readonly heldBack: number[];
  /** How many of `heldBack` have been let go. */
  released: number;
}

/** Hands out the numbers of jobs in order, holding back those whose group is full. */
export class JobQueue {
  private readonly count: number;
  private readonly groupOf: (job: number) => JobGroup | undefined;
  private readonly groups = new Map<JobGroup, GroupState>();
  private readonly ready: number[] = [];
  private cursor = 0;

  constructor(count: number, groupOf: (job: number) => JobGroup | undefined = () => undefined) {
    this.count = count;
    this.groupOf = groupOf;
  }

  take(most: number): number[] {
    const jobs = this.ready.splice(0, Math.max(most, 0));
    for (; jobs.length < most && this.cursor < this.count; this.cursor++) {
      if (this.admit(this.cursor)) jobs.push(this.cursor);
    }
    return jobs;
  }

  /** Returns a job that was taken but has not run. */
  putBack(job: number): void {
    this.ready.push(job);
  }

  finish(job: number): void {
    const group = this.groupOf(job);
    const state = group && this.groups.get(group);
    if (!state) return;
    if (state.released < state.heldBack.length) this.ready.push(state.heldBack[state.released++]);
    else state.active--;
  }

  private admit(job: number): boolean {
    const group = this.groupOf(job);
    if (!group) return true;
    const state = this.groups.get(group) ?? { active: 0, heldBack: [], released: 0 };
    this.groups.set(group, state);
    const hasRoom = state.active < group.limit;
    if (hasRoom) state.active++;
    else state.heldBack.push(job);
    return hasRoom;
  }
}
