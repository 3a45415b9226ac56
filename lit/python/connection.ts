import type { Socket } from "node:net";
import type { ByteString } from "../../support/bytes.ts";
import type { MessageKind } from "../config/session.ts";

/** What Python says of its own accord. */
export type Notice =
  | { event: "print"; stream: "stdout" | "stderr"; data: ByteString }
  | { event: "report"; kind: MessageKind; message: string; location?: string }
  | { event: "exit"; code: number };

/** Python asks for one of the services in `services.ts`, and waits. */
export interface Call {
  readonly service: string;
  readonly arguments: object;
}

export type Answer = { value: unknown } | { error: string };

/** What evaluates configuration files: `Loader` in python/tslit/loader.py. */
export interface PythonLoader {
  /** Calls one of its methods on a file or a folder. */
  request<Reply>(method: string, path: string, parameters?: object): Promise<Reply>;
  close(): void;
}

export interface PythonListener {
  onNotice?(notice: Notice): void;
  onCall(call: Call): Promise<Answer>;
}

type Message = Notice | { event: "reply"; value: unknown } | ({ event: "call" } & Call);

/** Our end of python/tslit/channel.py: one request at a time, during which Python may call back. */
export class PythonConnection {
  private readonly socket: Socket;
  private readonly listener: PythonListener;
  private pending: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
  private unfinishedLine = "";

  constructor(socket: Socket, listener: PythonListener) {
    this.socket = socket;
    this.listener = listener;
    // The owner learns of a broken connection from the end of the socket or the process.
    socket.on("error", () => {});
    socket.setEncoding("latin1").on("data", (chunk: string) => this.receive(chunk));
  }

  send(message: object): void {
    this.socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Keeps this process alive only while it waits. */
  request<Reply>(message: object): Promise<Reply> {
    this.socket.ref();
    this.send(message);
    return new Promise<Reply>((resolve, reject) => (this.pending = { resolve, reject })).finally(() => {
      this.pending = undefined;
      this.socket.unref();
    });
  }

  /** Fails the request that is under way, if there is one. */
  abandon(error: unknown): void {
    this.pending?.reject(error);
  }

  /** What Python has already said is still heard. */
  close(): void {
    this.socket.end();
  }

  private receive(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.unfinishedLine + lines[0];
    this.unfinishedLine = lines.pop() ?? "";
    for (const line of lines) this.handle(JSON.parse(line) as Message);
  }

  private handle(message: Message): void {
    if (message.event === "reply") return this.pending?.resolve(message.value);
    if (message.event !== "call") return this.listener.onNotice?.(message);
    this.listener.onCall(message).then(
      (answer) => this.send(answer),
      (error: unknown) => this.send({ error: String(error) }),
    );
  }
}
