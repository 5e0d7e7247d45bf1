"""Build with: sphinx-build -W . _build. The -W lets a failed check stop the build."""

project = "Casino War"
extensions = ["warodds.sphinx", "myst_parser"]  # the second is only for pages in Markdown
exclude_patterns = ["_build"]
html_title = "Game help"
html_theme_options = {"nosidebar": True, "page_width": "720px", "show_powered_by": False}
html_show_copyright = html_show_sourcelink = False
