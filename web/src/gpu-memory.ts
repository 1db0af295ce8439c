// Whether the WebGPU build, several megabytes, is worth fetching on this device.

import { recall, remember } from "./storage";

const KEY = "skip-webgpu-until";
/** Drivers and browsers improve. */
const MEMORY_MS = 30 * 86_400_000;

export function isGpuWorthTrying(): boolean {
  if ((navigator as { connection?: { saveData?: boolean } }).connection?.saveData) return false;
  return Date.now() > (recall<number>("localStorage", KEY) ?? 0);
}

export function rememberThatGpuLost(): void {
  remember("localStorage", KEY, Date.now() + MEMORY_MS);
}
