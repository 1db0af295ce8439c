import { messageOf } from "../errors";

export async function download(url: URL, cache: RequestCache = "default"): Promise<Uint8Array> {
  const unreachable = (error: unknown): never => {
    throw new Error(
      `${url} could not be fetched (${messageOf(error)}); check the connection, and CORS if the bundle is on another origin`,
    );
  };
  const advice = "check the bundle's address, and that its whole folder was uploaded";

  const response = await fetch(url, { cache }).catch(unreachable);
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}; ${advice}`);

  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (isWebPage(bytes)) throw new Error(`${url}: the host sent a web page instead; ${advice}`);
  return bytes;
}

// Some hosts answer a missing file with a page and status 200. The content type cannot tell,
// since other hosts give that type to every file they do not know.
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}
