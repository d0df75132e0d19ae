function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className ? { className } : {});
  made.append(...children);
  return made;
}

const link = (text) => Object.assign(element("a", "", text), { href: "#" });

async function showPaper() {
  const paper = await (await fetch("paper.json")).json();
  document.title = `${paper.title} - Open Storage Letters`;
  document.getElementById("root").replaceChildren(
    element("div", "x1", ...["Open Storage Letters", "Browse", "Collections", "Submit", "Sign in"].map(link)),
    element("div", "x2",
      element("div", "x5", "Letter"),
      element("h1", "", paper.title),
      element("div", "", paper.authors.join(", ")),
      element("div", "x5", `Published ${paper.published} · DOI ${paper.doi}`)),
    element("div", "x3",
      element("div", "x4",
        element("h2", "", "Abstract"),
        element("p", "", paper.abstract),
        element("p", "x5", `Keywords: ${paper.keywords.join(", ")}`),
        element("h2", "", "References"),
        element("ol", "x5", ...paper.references.map((text) => element("li", "", text)))),
      element("div", "x4", element("h3", "", "You may also like"), ...paper.related.map(link))),
    element("div", "x6", "© 2025 Open Storage Letters, an invented journal."));
}

showPaper();
