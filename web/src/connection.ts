import { codeFolder, readManifest, workerOf } from "./files";
import type { FromWorker, Load, Port } from "./protocol";
import { importAnew } from "./retry";

/**
 * Starts the bundle's worker, sends it `load`, and resolves at its first message. Where the page
 * allows no worker, the same script runs in the page, on the CPU.
 */
export async function connect(
  load: Load,
  signal: AbortSignal,
  onMessage: (message: FromWorker, port: Port) => void,
): Promise<void> {
  const open = (port: Port, close: () => void, message = load) =>
    new Promise<void>((resolve, reject) => {
      if (signal.aborted) close();
      signal.addEventListener("abort", close);
      port.onerror = (event) => {
        event.preventDefault();
        close();
        reject();
      };
      port.onmessage = ({ data }) => {
        port.onerror = null;
        onMessage(data, port);
        resolve();
      };
      port.postMessage(message);
    });
  const inWorker = async (url: URL) => {
    const worker = startWorker(url);
    return open(worker, () => worker.terminate());
  };

  const folder = codeFolder(load.bundle);
  let url = WORKER_FILE ? new URL(WORKER_FILE, folder) : await namedWorker(folder);
  try {
    return await inWorker(url);
  } catch {
    // A worker does not say why it failed. A deploy may have replaced it, the host may be down, or the
    // page may refuse workers, which is certain only if the script is there and fails once more.
    url = await namedWorker(folder).catch(() => url);
  }
  const { serve } = await importAnew<typeof import("./worker/main")>(url).catch(() => {
    throw new Error(`${url} could not run: check that it is served, and that the CSP allows it`);
  });
  return inWorker(url).catch(() => {
    const { port1, port2 } = new MessageChannel();
    serve(port2);
    return open(port1, () => port1.close(), { ...load, backend: "cpu" });
  });
}

async function namedWorker(folder: string): Promise<URL> {
  const manifest = await readManifest(folder);
  if (!WORKER_FILE && manifest.format > FORMAT) {
    throw new Error(
      `the bundle has format ${manifest.format}, and this package is for ${FORMAT}; upgrade the package`,
    );
  }
  const worker = workerOf(manifest);
  if (!worker) throw new Error(`${folder} has no worker; train it with a released dejabug`);
  return new URL(worker, folder);
}

function startWorker(url: URL): Worker {
  const start = (url: URL | string) => new Worker(url, { type: "module", name: "dejabug" });
  if (url.origin === location.origin) return start(url);

  // A worker's own URL must be of the page's origin, but what it imports need not be. The import is
  // dynamic, since a CSP's `worker-src` would have to allow a static one too.
  const stub = `onmessage=e=>import(${JSON.stringify(url)}).then(()=>onmessage(e),reportError)`;
  const stubUrl = URL.createObjectURL(new Blob([stub], { type: "text/javascript" }));
  try {
    return start(stubUrl);
  } finally {
    URL.revokeObjectURL(stubUrl);
  }
}
