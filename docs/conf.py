"""Sphinx settings. The site loads nothing from the network."""

from warodds import __version__

project = "warodds"
release = __version__
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
smartquotes = False  # it would turn the dashes of an option into one
html_show_copyright = False
html_show_sourcelink = False
html_theme_options = {
    "description": "Exact odds for Casino War",
    "page_width": "1100px",
    "font_family": "system-ui, sans-serif",
    "font_size": "16px",
    "code_font_size": "0.85em",
    "show_powered_by": False,
}
