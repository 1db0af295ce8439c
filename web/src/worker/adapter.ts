export type AdapterKind = "hardware" | "software" | "none";

// Not every browser flags these as fallback adapters.
const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|lavapipe|basic render|\bwarp\b|software/i;

export async function adapterKind(): Promise<AdapterKind> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  if (!adapter) return "none";

  const { isFallbackAdapter, vendor, architecture, description } = adapter.info ?? {};
  const name = `${vendor} ${architecture} ${description}`;
  return isFallbackAdapter || SOFTWARE_RENDERERS.test(name) ? "software" : "hardware";
}
