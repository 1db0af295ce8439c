import assert from "node:assert/strict";
import { test } from "node:test";
import { checkInPage, loadDetector, startBrowser } from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, ORIGINAL_TITLE } from "./support/drafts.js";
import { host } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();
const { webGpuBuild } = await filesOf(sample);

/** Loads a detector and, if `logged` is given, waits until the worker has logged that. */
async function start(t, backend, { logged, ...options } = {}) {
  const { url, timesFetched } = await host(t, sample, options);
  const page = await open(t, url);
  await Promise.all([logged && consoleMessage(page, logged), loadDetector(page, backend)]);
  return { page, fetchedWebGpu: () => webGpuBuild.some((name) => timesFetched(name) > 0) };
}

function consoleMessage(page, pattern) {
  return page.waitForEvent("console", (message) => pattern.test(message.text()));
}

async function assertAnswersOn(page, backend) {
  const result = await checkInPage(page, DUPLICATE);
  assert.equal(result.backend, backend);
  assert.equal(result.matches[0].title, ORIGINAL_TITLE);
}

/** Loads with `auto`, and gives the backend that the page then asks its worker for. */
async function backendAskedFor(page) {
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      window.askedFor ??= message.backend;
      post.call(this, message);
    };
  });
  await loadDetector(page, "auto");
  return page.evaluate(() => askedFor);
}

/** Runs in the worker. The software adapter passes for a GPU, and the clock is the test's. */
function fakeHardware() {
  const info = { vendor: "acme", architecture: "", description: "", isFallbackAdapter: false };
  for (const [name, value] of Object.entries(info)) {
    Object.defineProperty(GPUAdapterInfo.prototype, name, { get: () => value });
  }
  let now = 0;
  performance.now = () => now;
  const submit = GPUQueue.prototype.submit;
  GPUQueue.prototype.submit = function (commands) {
    now += self.msPerSubmit ?? 0;
    submit.call(this, commands);
  };
}

test("a check on WebGPU takes at most 40 dispatches and two read-backs", async (t) => {
  const inWorker = () => {
    self.calls = [];
    for (const [{ prototype }, name] of [
      [GPUComputePassEncoder, "dispatchWorkgroups"],
      [GPUBuffer, "mapAsync"],
    ]) {
      const original = prototype[name];
      prototype[name] = function (...args) {
        calls.push(name);
        return original.apply(this, args);
      };
    }
  };
  const { page } = await start(t, "webgpu", { inWorker });
  const takeCalls = () => page.workers()[0].evaluate(() => calls.splice(0));
  await takeCalls();
  await assertAnswersOn(page, "webgpu");
  const made = await takeCalls();
  const readBacks = made.filter((name) => name === "mapAsync").length;
  assert.ok(readBacks === 2 && made.length - readBacks <= 40, `${made}`);
});

test("cpu never fetches the WebGPU build", async (t) => {
  const { page, fetchedWebGpu } = await start(t, "cpu", { inWorker: fakeHardware });
  await page.evaluate(() => detector.complete);
  await assertAnswersOn(page, "cpu");
  assert.equal(webGpuBuild.length, 2);
  assert.equal(fetchedWebGpu(), false);
});

test("auto stays on the CPU with a software adapter, and fetches no WebGPU build", async (t) => {
  const { page, fetchedWebGpu } = await start(t, "auto", { logged: /no hardware adapter/ });
  assert.ok(await page.evaluate(async () => (await navigator.gpu.requestAdapter()) !== null));
  await assertAnswersOn(page, "cpu");
  assert.equal(fetchedWebGpu(), false);
});

test("auto answers on the CPU first, then moves to a GPU that is no slower", async (t) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const wasm = webGpuBuild.find((name) => name.endsWith(".wasm"));
  const files = { [wasm]: (bytes) => released.then(() => bytes) };
  const { page } = await start(t, "auto", { inWorker: fakeHardware, files });
  await assertAnswersOn(page, "cpu");

  await Promise.all([consoleMessage(page, /WebGPU takes over/), release()]);
  await assertAnswersOn(page, "webgpu");
});

test("auto fetches no WebGPU build under Save-Data", async (t) => {
  const { url, timesFetched } = await host(t, sample, { inWorker: fakeHardware });
  const page = await open(t, url);
  await page.evaluate(() =>
    Object.defineProperty(navigator.connection, "saveData", { value: true }),
  );
  assert.equal(await backendAskedFor(page), "cpu");
  assert.equal(webGpuBuild.some(timesFetched), false);
});

test("auto stays on the CPU where the GPU is slower, and remembers that", async (t) => {
  const inWorker = `() => { self.msPerSubmit = 1; (${fakeHardware})(); }`;
  const { page } = await start(t, "auto", { inWorker, logged: /WebGPU is slower/ });
  await assertAnswersOn(page, "cpu");
  await page.waitForFunction(() => localStorage.length > 0);
  await page.reload();
  assert.equal(await backendAskedFor(page), "cpu");
});

for (const [cause, options] of Object.entries({
  "the browser has no WebGPU": { inWorker: () => delete WorkerNavigator.prototype.gpu },
  "there is no adapter": {
    inWorker: () => {
      navigator.gpu.requestAdapter = async () => null;
    },
  },
  "the device is refused": {
    inWorker: () => {
      GPUAdapter.prototype.requestDevice = () =>
        Promise.reject(new DOMException("refused", "OperationError"));
    },
  },
  "the GPU's numbers are wrong": {
    inWorker: () => {
      GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
    },
  },
  "its build is missing": {
    files: Object.fromEntries(webGpuBuild.map((name) => [name, () => null])),
  },
})) {
  test(`webgpu falls back to the CPU, and says so, when ${cause}`, async (t) => {
    const { page } = await start(t, "webgpu", { ...options, logged: /WebGPU failed/ });
    await assertAnswersOn(page, "cpu");
  });
}

/** Runs in the worker. */
function rememberDevice() {
  const requestDevice = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    self.device = await requestDevice.call(this, descriptor);
    return self.device;
  };
}

for (const [failure, arrange] of Object.entries({
  "a lost device": () => {
    const submit = GPUQueue.prototype.submit;
    GPUQueue.prototype.submit = function (commands) {
      self.device.destroy();
      submit.call(this, commands);
    };
  },
  "a trap in the WebGPU build": () => {
    GPUBuffer.prototype.mapAsync = () =>
      new Promise(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  },
})) {
  test(`${failure} does not lose the check in flight`, async (t) => {
    const { page } = await start(t, "webgpu", { inWorker: rememberDevice });
    await assertAnswersOn(page, "webgpu");

    await page.workers()[0].evaluate(arrange);
    await Promise.all([consoleMessage(page, /WebGPU failed/), assertAnswersOn(page, "cpu")]);
    await assertAnswersOn(page, "cpu");
  });
}
