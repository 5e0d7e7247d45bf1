# Needs mkdocs-macros-plugin. Build from this folder with: mkdocs build --strict
site_name: Game help
theme:
  name: mkdocs
  highlightjs: false # it would load a script from another site
extra_css: [tables.css]
watch:
  - table.toml # so that "mkdocs serve" rebuilds the page when the rules change
plugins:
  - macros:
      modules: [warodds.docs]
      on_error_fail: true
