/// The gallery's page, before and after its data: a list of the title and then an object for each job.
enum GalleryPage {
  static let start = """
    <!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>flipd batch</title>
    <style>
    \(style)
    </style>
    <header>
      <h1></h1>
      <p id="summary" role="status"></p>
      <input id="filter" type="search" placeholder="Filter by value, file or reason" aria-label="Filter">
      <nav aria-label="Pages">
        <button id="previous">Previous</button><span id="range"></span><button id="next">Next</button>
      </nav>
    </header>
    <noscript>This page needs JavaScript.</noscript>
    <main></main>
    <script id="data" type="application/json">
    """

  static let end = "</script>\n<script>\n\(script)\n</script>\n</html>\n"

  private static let style = """
    :root { color-scheme: light dark; --page: #f4f4f5; --card: #fff; --line: #d4d4d8; --dim: #5b5b66; --bad: #b91c1c;
      --warn: #92400e; }
    @media (prefers-color-scheme: dark) {
      :root { --page: #18181b; --card: #27272a; --line: #3f3f46; --dim: #a1a1aa; --bad: #fca5a5; --warn: #fcd34d; }
    }
    * { box-sizing: border-box; }
    body { margin: 0; background: var(--page); font: 14px/1.4 system-ui, sans-serif; }
    header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: center;
      padding: 12px 16px; background: var(--card); border-bottom: 1px solid var(--line); }
    h1, h2, p { margin: 0; overflow-wrap: anywhere; }
    h1 { font-size: 18px; }
    h2 { font-size: 14px; }
    #summary { flex: 1; color: var(--dim); white-space: nowrap; }
    input, button { font: inherit; padding: 5px 10px; }
    input { width: 280px; max-width: 100%; }
    nav { display: flex; gap: 10px; align-items: center; }
    main { display: grid; grid-template-columns: repeat(auto-fill, minmax(230px, 1fr)); gap: 14px; padding: 16px; }
    article { background: var(--card); border: 1px solid var(--line); border-radius: 8px; overflow: hidden; }
    article > div { padding: 8px 12px 10px; }
    article a { display: block; background: repeating-conic-gradient(#8882 0 25%, #0000 0 50%) 0 0 / 16px 16px; }
    img, video { display: block; width: 100%; height: 190px; object-fit: scale-down; }
    .failed { grid-column: 1 / -1; border-left: 4px solid var(--bad); }
    .failed .value { display: inline; margin-right: 1.2em; }
    .place, .value span { color: var(--dim); }
    .reason { color: var(--bad); }
    .warning { color: var(--warn); }
    """

  private static let script = #"""
    "use strict";
    const [title, ...all] = JSON.parse(document.getElementById("data").textContent);
    const failed = all.filter(job => job.reasons);
    const jobs = failed.concat(all.filter(job => !job.reasons));
    const [main, filter, previous, next] = ["main", "#filter", "#previous", "#next"].map(s => document.querySelector(s));
    // Only one page of jobs is in the document, and only those in sight play, so the size of the batch costs nothing.
    const pageSize = 60;
    const players = new WeakMap();
    const inSight = new Set();
    let matches = jobs, first = 0;

    const watcher = new IntersectionObserver(changes => {
      for (const {target, isIntersecting} of changes) {
        if (isIntersecting) inSight.add(target); else inSight.delete(target);
        if (target.play) isIntersecting ? target.play().catch(() => {}) : target.pause();
      }
    });

    function add(parent, tag, className = "", text = "") {
      return parent.appendChild(Object.assign(document.createElement(tag), {className, textContent: text}));
    }

    function addPreview(card, job, preview) {
      const {image, video, prefix, suffix, digits, first, count, fps} = preview;
      const frame = index => prefix + String(first + index).padStart(digits, "0") + suffix;
      const link = add(card, "a");
      const media = add(link, video ? "video" : "img");
      Object.assign(media, video ? {muted: true, loop: true, playsInline: true, preload: "none"}
                                 : {loading: "lazy", alt: `Preview of row ${job.row}`});
      link.href = media.src = image ?? video ?? frame(0);
      if (count) {
        players.set(media, seconds => {
          const source = frame(Math.floor(seconds * fps) % count);
          if (media.complete && media.getAttribute("src") !== source) media.src = source;
        });
      }
      watcher.observe(media);
    }

    function addCard(job) {
      const card = add(main, "article", job.reasons ? "failed" : "");
      for (const preview of job.previews) addPreview(card, job, preview);
      const text = add(card, "div");
      add(text, "h2", "", job.reasons ? `Row ${job.row} failed` : job.output);
      add(text, "p", "place", job.reasons ? job.place : `Row ${job.row}, ${job.place}`);
      for (const reason of job.reasons ?? []) add(text, "p", "reason", reason);
      for (const warning of job.warnings ?? []) add(text, "p", "warning", warning);
      for (const [column, value] of job.values) {
        const line = add(text, "p", "value");
        add(line, "span", "", column + " ");
        add(line, "bdi", "", value);
      }
    }

    function show(start) {
      first = start;
      watcher.disconnect();
      inSight.clear();
      main.replaceChildren();
      const page = matches.slice(first, first + pageSize);
      page.forEach(addCard);
      document.getElementById("range").textContent =
        page.length ? `${first + 1}–${first + page.length} of ${matches.length}` : "No matches";
      previous.disabled = first === 0;
      next.disabled = first + pageSize >= matches.length;
      scrollTo(0, 0);
    }

    const fold = text => text.normalize().toLowerCase();
    const searchText = job => job.searchText ??= fold([
      job.place, job.output, ...job.values.map(pair => pair[1]), ...job.reasons ?? [], ...job.warnings ?? [],
      job.reasons && "failed", job.warnings && "warning",
    ].join("\n"));

    filter.oninput = () => {
      const words = fold(filter.value).split(/\s+/).filter(Boolean);
      matches = jobs.filter(job => words.every(word => searchText(job).includes(word)));
      show(0);
    };
    previous.onclick = () => show(first - pageSize);
    next.onclick = () => show(first + pageSize);

    requestAnimationFrame(function play(milliseconds) {
      for (const media of inSight) players.get(media)?.(milliseconds / 1000);
      requestAnimationFrame(play);
    });

    document.title = document.querySelector("h1").textContent = title;
    document.getElementById("summary").textContent =
      `${jobs.length} job${jobs.length === 1 ? "" : "s"}, ${failed.length || "none"} failed`;
    filter.oninput();
    """#
}
