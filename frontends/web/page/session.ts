// The page's side of the worker: one piece of work at a time, Stop, and a fresh start if the worker dies.
import type { Calls, Message, Outcome, Request, Shown, StoredFile } from "../protocol.ts";

/** How long work has to end by itself after Stop, in milliseconds. */
const PATIENCE = 700;

type Changing = "run" | "press" | "goTo" | "addFiles" | "removeFile";
type Asking = "read" | "complete" | "lineForFiles" | "diagram";

export interface Watcher {
  shapes(svg: string): void;
  show(shown: Shown[]): void;
  /** `undefined` once there is no work that can be stopped. */
  progress(progress?: { words?: string; share?: number }): void;
  settle(outcome: Outcome): Promise<void>;
}

class Stopped extends Error {}

export class Session {
  readonly files = new Map<string, StoredFile>();
  private snapshot?: string;
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();
  private running?: { permit: string; abandon: (cause: Error) => void };

  constructor(private watcher: Watcher) {}

  /** Whatever is asked meanwhile waits. */
  start(kept: Promise<[files: StoredFile[], snapshot?: string]>): Promise<void> {
    return this.inTurn(async () => {
      const [files, snapshot] = await kept;
      for (const file of files) this.files.set(file.name, file);
      this.snapshot = snapshot;
      await this.restart(true);
    });
  }

  /** Forgets all but the files. */
  reset(): Promise<void> {
    return this.inTurn(() => {
      this.snapshot = undefined;
      return this.restart(true);
    });
  }

  /** `begin` is called when its turn comes. Gives nothing if the worker had to be replaced. */
  change<Name extends Changing>(method: Name, values: Parameters<Calls[Name]>, begin?: () => void): Promise<Outcome | undefined> {
    return this.inTurn(async () => {
      begin?.();
      try {
        const outcome = (await this.call(method, values, true)) as Outcome;
        if (outcome.isStopped) this.tell(new Stopped());
        await this.settle(outcome, method === "run");
        return outcome;
      } catch (cause) {
        this.tell(cause as Error);
        await this.restart(true);
        return undefined;
      }
    });
  }

  /** `isWanted` is asked when its turn comes. */
  ask<Name extends Asking>(method: Name, values: Parameters<Calls[Name]>, isWanted = () => true): Promise<ReturnType<Calls[Name]> | undefined> {
    return this.inTurn(async () => {
      try {
        return isWanted() ? ((await this.call(method, values, false)) as ReturnType<Calls[Name]>) : undefined;
      } catch (cause) {
        this.tell(cause as Error);
        await this.restart(true);
        return undefined;
      }
    });
  }

  /** Gives whether there was anything to stop. */
  stop(): boolean {
    const running = this.running;
    if (!running) return false;
    URL.revokeObjectURL(running.permit);
    setTimeout(() => running.abandon(new Stopped()), PATIENCE);
    return true;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private tell(cause: Error): void {
    const rest = "The board, the names and the files are as they were.";
    this.watcher.show([
      cause instanceof Stopped
        ? { kind: "note", text: `Stopped. ${rest}` }
        : { kind: "error", report: `error: ${cause.message}\n${rest}`, retry: null, place: null },
    ]);
  }

  private async restart(withGames: boolean): Promise<void> {
    this.worker?.terminate();
    this.worker = new Worker("worker.js");
    this.watcher.shapes((await this.call("start", [URL.createObjectURL(new Blob())], false)) as string);
    try {
      const outcome = await this.call("restore", [[...this.files.values()], this.snapshot, withGames], withGames);
      await this.settle(outcome as Outcome, false);
    } catch (cause) {
      if (!withGames) throw cause;
      this.watcher.show([{ kind: "note", text: "The games that were open are closed, since opening them again did not finish." }]);
      await this.restart(false);
    }
  }

  private async settle(outcome: Outcome, isWritten: boolean): Promise<void> {
    this.snapshot = outcome.snapshot;
    for (const file of outcome.changed) this.files.set(file.name, Object.assign(file, { isWritten }));
    for (const name of outcome.removed) this.files.delete(name);
    await this.watcher.settle(outcome);
  }

  private async call(method: keyof Calls, values: unknown[], canStop: boolean): Promise<unknown> {
    const worker = this.worker as Worker;
    const permit = canStop ? URL.createObjectURL(new Blob()) : undefined;
    try {
      return await new Promise((resolve, reject) => {
        this.running = permit === undefined ? undefined : { permit, abandon: reject };
        if (canStop) this.watcher.progress({});
        worker.onerror = () => reject(new Error("its worker did not load"));
        worker.onmessage = ({ data }: MessageEvent<Message>) => {
          if ("shown" in data) this.watcher.show(data.shown);
          else if ("progress" in data) this.watcher.progress(data.progress);
          else if ("result" in data) resolve(data.result);
          else reject(new Error(data.failure));
        };
        worker.postMessage({ method, arguments: values, permit } satisfies Request);
      });
    } finally {
      worker.onmessage = null;
      this.running = undefined;
      if (permit !== undefined) URL.revokeObjectURL(permit);
      this.watcher.progress();
    }
  }
}
