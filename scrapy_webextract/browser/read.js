// Returns what Python needs of a page as one blob: the capture (JSON, so on one line), a line break and the HTML.
// A blob leaves the browser at half the cost of a string. A string is returned only to say why there is no blob.
(capture, limit) => {
  if (document.contentType !== "text/html" && document.getElementsByTagName("parsererror").length) {
    return "it is not well-formed XHTML";
  }
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const html = doctype + (document.documentElement?.outerHTML ?? "");
  if (html.length > limit) return `it grew past the limit of ${limit.toLocaleString("en")} bytes`;
  return new Blob([capture(), "\n", html]);
}
