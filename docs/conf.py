"""Sphinx settings. The source folder is the repository, so every link stays valid."""

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

project = html_title = "smotelab"
author = "the smotelab contributors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "notebooks/*.ipynb", "exercises/**.ipynb"]
exclude_patterns = ["**/.ipynb_checkpoints"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the stored outputs are the verified ones
nb_ipywidgets_js: dict = {}
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"
html_copy_source = False

# Only the site needs a table of contents, so the README itself does not carry one.
SIDEBAR = {
    "Part I: SMOTE explained": ["notebooks/0[0-4]*"],
    "Part II: eight worked examples": ["notebooks/0[5-9]*", "notebooks/1[0-2]*"],
    "Part III: real data": ["notebooks/1[3-9]*"],
    "Guides and reference": ["docs/*", "CONTRIBUTING", "CHANGELOG"],
    "Workbooks": ["exercises/*"],
}


def add_sidebar(app: Sphinx, name: str, source: list[str]) -> None:
    if name == root_doc:
        for caption, pages in SIDEBAR.items():
            options = [":hidden:", ":glob:", f":caption: '{caption}'"]
            source[0] += "\n".join(["\n```{toctree}", *options, *pages, "```\n"])


def keep_solutions_out_of_the_sidebar(app: Sphinx, tree: nodes.document) -> None:
    if app.env.docname.startswith("exercises/solutions/"):
        app.env.metadata[app.env.docname].update(orphan=True, nosearch=True)


def describe_figures(app: Sphinx, tree: nodes.document) -> None:
    """myst-nb ignores a figure's alt metadata, but its plain text says the same."""
    for bundle in tree.findall(nodes.container):
        if bundle.get("nb_element") == "mime_bundle":
            forms = {form["mime_type"]: form for form in bundle.children}
            for image in bundle.findall(nodes.image):
                image["alt"] = forms["text/plain"].astext()


def write_mathml(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so a formula needs no script or network."""
    block = isinstance(node, nodes.math_block)
    writer.body.append(tex2mathml(node.astext(), as_block=block))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_sidebar)
    app.connect("doctree-read", keep_solutions_out_of_the_sidebar)
    app.connect("doctree-read", describe_figures)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
