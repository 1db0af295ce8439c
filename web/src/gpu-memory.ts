// Whether the WebGPU build, several megabytes, is worth fetching on this device.

const KEY = "dejabug:skip-webgpu-until";
/** Drivers and browsers improve. */
const MEMORY_MS = 30 * 86_400_000;

export function isGpuWorthTrying(): boolean {
  if ((navigator as { connection?: { saveData?: boolean } }).connection?.saveData) return false;
  return Date.now() > Number(withStorage((storage) => storage.getItem(KEY)) ?? 0);
}

export function rememberThatGpuLost(): void {
  withStorage((storage) => storage.setItem(KEY, `${Date.now() + MEMORY_MS}`));
}

/** A page may be denied storage. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
