import { readManifest, workerOf } from "./download";
import type { Port, ToWorker } from "./protocol";

export interface Connection {
  port: Port;
  close(): void;
}

/** The worker for a bundle: this script's own, or from the npm package the bundle's. */
export async function findWorker(bundle: string): Promise<URL> {
  if (WORKER_FILE) return new URL(WORKER_FILE, import.meta.url);

  const manifest = await readManifest(bundle);
  if (manifest.format > FORMAT) {
    throw new Error(
      `the bundle has format ${manifest.format}, and this package is for ${FORMAT}; upgrade the package`,
    );
  }
  const worker = workerOf(manifest);
  if (!worker) throw new Error(`${bundle} has no worker; train it with a released dejabug`);
  return new URL(worker, bundle);
}

/**
 * Starts the worker and sends it `load`. Where the page's CSP allows no worker for a script of another
 * origin, the same script runs in the page, on the CPU.
 */
export function connect(
  url: URL,
  load: ToWorker,
  onMessage: Port["onmessage"],
  onFailure: (error: Error) => void,
): Connection {
  const fail = (cause = "check that it is served as JavaScript and the CSP allows it") =>
    onFailure(new Error(`${url} could not run: ${cause}`));
  const open = (port: Port, close: () => void, message: object) => {
    port.onmessage = onMessage;
    port.postMessage(message);
    return { port, close };
  };
  const inPage = () => {
    const { port1, port2 } = new MessageChannel();
    import(/* @vite-ignore */ /* webpackIgnore: true */ url.href).then(
      ({ serve }) => serve(port2),
      () => fail(),
    );
    return open(port1, () => port1.close(), { ...load, backend: "cpu" });
  };

  try {
    const worker = startWorker(url);
    const connection = open(worker, () => worker.terminate(), load);
    worker.onerror = ({ message }) => {
      // An error without a message is the browser's refusal to start it.
      if (message || url.origin === location.origin) fail(message);
      else Object.assign(connection, inPage());
    };
    return connection;
  } catch {
    return inPage();
  }
}

function startWorker(url: URL): Worker {
  const options = { type: "module", name: "dejabug" } as const;
  if (url.origin === location.origin) return new Worker(url, options);

  // A worker's own URL must be of the page's origin, but what it imports need not be.
  const stub = new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" });
  const stubUrl = URL.createObjectURL(stub);
  try {
    return new Worker(stubUrl, options);
  } finally {
    URL.revokeObjectURL(stubUrl);
  }
}
