// The detectors as the benchmark's page runs them.

import type { Detector } from "../web/src/detector";
import type { BackendChoice, Draft } from "../web/src/types";

type Check = (draft: Draft) => Promise<unknown>;

const WIDTH = 384;
const MOST_TOKENS = 128;

const fromHost = (path: string) => import(new URL(path, location.href).href);
let detector: Detector | undefined;
/** The text of every report, for MiniSearch. Its download is not counted. */
let history: Draft[] = [];

const OPENERS = {
  async dejabug(_size: number, backend: BackendChoice = "cpu"): Promise<Check> {
    const opened: Detector = await (await fromHost("/bundle/dejabug.js")).load("/bundle/", {
      backend,
    });
    detector = opened;
    return (draft) => opened.check(draft);
  },

  /** From the field's event to the element's. */
  async element(): Promise<Check> {
    await fromHost("/bundle/dejabug.js");
    const [title, body] = document.querySelectorAll("textarea") as unknown as [
      HTMLTextAreaElement,
      HTMLTextAreaElement,
    ];
    return (draft) =>
      new Promise((resolve) => {
        const listener = ({ detail }: CustomEvent) => detail.complete && resolve(detail);
        addEventListener("dejabug:result", listener);
        [title.value, body.value] = [draft.title, draft.body ?? ""];
        title.dispatchEvent(new Event("input"));
      });
  },

  /** Its index is made up in the page: a scan takes as long over any numbers, and it is spared their download. */
  async peer(size: number): Promise<Check> {
    const { env, AutoModel, AutoTokenizer, mean_pooling } = await fromHost(
      "/transformers/transformers.min.js",
    );
    Object.assign(env, {
      allowRemoteModels: false,
      allowLocalModels: true,
      localModelPath: "/models/",
      useBrowserCache: false,
    });
    const runtime = new URL("/runtime/ort-wasm-simd-threaded.asyncify", location.href);
    env.backends.onnx.wasm.wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
    const [tokenizer, model] = await Promise.all([
      AutoTokenizer.from_pretrained("minilm"),
      AutoModel.from_pretrained("minilm", { dtype: "q8", device: "wasm" }),
    ]);
    const stored = new Float32Array(size * WIDTH).fill(0.05);
    return async ({ title, body = "" }) => {
      const inputs = tokenizer(`${title}\n${body.slice(0, 8 * MOST_TOKENS)}`, {
        truncation: true,
        max_length: MOST_TOKENS,
      });
      const states = (await model(inputs)).last_hidden_state;
      return nearest(mean_pooling(states, inputs.attention_mask).normalize(2, -1).data, stored);
    };
  },

  async miniSearch(): Promise<Check> {
    const index = new (await fromHost("/minisearch/index.js")).default({
      fields: ["title", "body"],
    });
    index.addAll(history);
    return async ({ title, body = "" }) =>
      index.search(`${title} ${body.slice(0, 1000)}`, { boost: { title: 3 } }).slice(0, 10);
  },
};

export type Contender = keyof typeof OPENERS;

function nearest(vector: Float32Array, stored: Float32Array): number {
  let [best, bestCosine] = [0, -1];
  for (let start = 0; start < stored.length; start += WIDTH) {
    let cosine = 0;
    for (let at = 0; at < WIDTH; at++)
      cosine += (vector[at] as number) * (stored[start + at] as number);
    if (cosine > bestCosine) [best, bestCosine] = [start / WIDTH, cosine];
  }
  return best;
}

async function milliseconds(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** Or the next to wait for a worker would be charged for drawing the element. */
function drawn(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

const checks = new Map<Contender, Check>();

export const bench = {
  /** From nothing to an answer. */
  first(contender: Contender, size: number, draft: Draft): Promise<number> {
    return milliseconds(async () => (await OPENERS[contender](size))(draft));
  },

  async open(contenders: Contender[], size: number, backend?: BackendChoice): Promise<void> {
    if (contenders.includes("miniSearch"))
      history = await (await fetch("/work/history.json")).json();
    for (const contender of contenders) {
      const check = await OPENERS[contender](size, backend);
      await check({ title: "The first check warms it up" });
      checks.set(contender, check);
    }
    await detector?.complete;
  },

  /** Each draft goes to each contender in turn. */
  async race(drafts: Draft[]): Promise<Record<string, number[]>> {
    const times = Object.fromEntries(
      [...checks.keys()].map((contender) => [contender, [] as number[]]),
    );
    for (const draft of drafts) {
      for (const [contender, check] of checks) {
        times[contender]?.push(await milliseconds(() => check(draft)));
        await drawn();
      }
    }
    return times;
  },
};

Object.assign(globalThis, { bench });
