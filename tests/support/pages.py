"""An invented article, to be served whole or in parts."""

TITLE = "Tidal rhythms in the growth of estuarine diatoms"
AUTHORS = ["Maren Oyelaran", "Tobias Lindqvist", "Priya Raman"]
ABSTRACT = (
    "Diatoms on tidal flats divide in step with the tides rather than with daylight. We followed four populations "
    "for two years and found that division peaks three hours after each low water. The rhythm persists for a week "
    "in still water, which suggests that the cells keep a tidal clock of their own."
)
PARAGRAPHS = [
    "Mudflats are among the most productive habitats of the coast, and most of that production is the work of "
    "single cells that live in the top few millimetres of the sediment, where light and water come and go.",
    "We sampled the flats at every low water for two years, counted dividing cells under the microscope, and kept "
    "cores in the laboratory under constant light to see whether the rhythm would last without the tide.",
    "Division followed the tide at all four sites and in every season. In the laboratory the rhythm faded only "
    "after seven days, and a single artificial flood was enough to set it going again at the new phase.",
    "A clock that runs on tidal time lets the cells divide while they are safe below the surface. Models of "
    "coastal production that assume a daily cycle will misjudge the growth of these populations.",
]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)


def content(title=TITLE, authors=None, abstract=ABSTRACT, body=BODY):
    return (
        f'<h1>{title}</h1><p class="authors">{", ".join(AUTHORS) if authors is None else authors}</p>'
        '<p class="published">Published: 14 March 2021</p>'
        f'<section class="abstract"><h2>Abstract</h2><p id="abstract">{abstract}</p></section>'
        f'<div id="text">{body}</div>'
    )


def page(main=None, script="", head="", title=TITLE):
    """A whole page around `main`, which is the article unless given. Its script can call `probe(text)`."""
    scripts = f"<script>const probe = (text) => document.getElementById('probe').append(text); {script}</script>"
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>'
        '<nav><a href="/">Home</a> <a href="/issues">Issues</a> <a href="/about">About</a></nav>'
        f'<article id="main">{content(title) if main is None else main}</article>'
        f'<footer>Letters in Coastal Biology <span id="probe"></span></footer>{scripts if script else ""}</body></html>'
    )
