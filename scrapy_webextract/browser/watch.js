// Runs before a page's own scripts, among them. It keeps the page from navigating away, tells when it is quiet, and
// stills it afterwards.
// A page can tamper with this, and so spoil its own wait: the deadlines are kept outside.
(() => {
  const HORIZON = 2000; // ms; a timer that is due within this of the last sign of life is waited for
  const STEP = 50; // ms
  const GROWTH = 20; // characters; a ticking clock changes the text too, but does not lengthen it
  const { setTimeout, stop, Promise, MutationObserver } = window;
  const now = performance.now.bind(performance);
  const due = new Map(); // pending timer -> when it fires
  let destination = null;
  let retired = false;

  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument && event.downloadRequest === null) return;
    event.preventDefault();
    const { url } = event.destination;
    const leaves = /^https?:/.test(url) && url.split("#")[0] !== location.href.split("#")[0];
    if (leaves && !event.formData && event.downloadRequest === null) destination ??= url;
  });

  // Images are not loaded. This gives them back the sizes that they declare, before anything is laid out.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@layer { :where(img:not([hidden])) { display: inline-block } }");
  document.adoptedStyleSheets.push(sheet);

  History.prototype.back = History.prototype.go = () => {}; // behind the page there is only a blank one

  const track = (setName, clearName, prefix, repeats) => {
    const [set, clear] = [window[setName], window[clearName]];
    window[setName] = (callback, delay, ...rest) => {
      const run = function (...values) {
        if (retired) return clear(id);
        if (repeats) due.set(prefix + id, now() + (+delay || 0));
        else due.delete(prefix + id);
        return typeof callback === "function" ? callback.apply(this, values) : (0, eval)(callback);
      };
      const id = set(run, delay, ...rest);
      due.set(prefix + id, now() + (+delay || 0));
      return id;
    };
    window[clearName] = (id) => {
      due.delete(prefix + id);
      clear(id);
    };
  };
  track("setTimeout", "clearTimeout", "timer");
  track("setInterval", "clearInterval", "timer", true);
  track("requestAnimationFrame", "cancelAnimationFrame", "frame");
  track("requestIdleCallback", "cancelIdleCallback", "idle");

  // Resolves, within `limit` ms, to where the page tried to go, or to null.
  const quiet = async (limit) => {
    const start = now();
    const length = () => document.documentElement?.textContent.length ?? 0;
    let [alive, longest, changed] = [start, length(), false];
    const observer = new MutationObserver(() => (changed = true));
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    while (!destination && document.scripts.length + due.size > 0 && now() < start + limit) {
      changed = false;
      await new Promise((resolve) => setTimeout(resolve, STEP));
      if (changed && length() > longest + GROWTH) [alive, longest] = [now(), length()];
      const horizon = alive + HORIZON;
      if (now() > horizon || !(changed || [...due.values()].some((time) => time <= horizon))) break;
    }
    observer.disconnect();
    return destination;
  };
  Object.defineProperty(window, "__webextractQuiet", { value: quiet });

  // Once captured, a page does nothing more and leaves nothing behind, so that the next can have its tab.
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    addEventListener(type, (event) => retired && event.stopImmediatePropagation(), true);
  }
  const retire = () => {
    retired = true;
    stop.call(window);
    document.documentElement?.remove();
    sessionStorage.clear();
    window.name = "";
    return true;
  };
  Object.defineProperty(window, "__webextractRetire", { value: retire });
})();
