site_name: Combat Lab
site_description: "A living spec of Magic: The Gathering combat and of Manabrew's two combat prompts"
site_url: !ENV [SITE_URL, ""]
copyright: >-
  Unofficial. Magic: The Gathering belongs to Wizards of the Coast.
  The protocol is Manabrew's, specified under CC-BY-4.0.

nav:
  - Home: index.md
  - Playground: playground.md
  - Protocol:
      - chooseBlockers: notebooks/choose-blockers.ipynb
      - "chooseCombat\u200bDamageAssignment": notebooks/choose-combat-damage-assignment.ipynb
      - Envelopes and errors: notebooks/envelopes.ipynb
      - Messages: messages.md
      - Where engines differ: engines.md
      - Schema and test vectors: conformance.md
      - Test a client or a bot: play.md
  - Rules:
      - Restrictions and requirements: notebooks/blocking.ipynb
      - Lethal damage and trample: notebooks/lethal-damage.ipynb
      - The two damage steps: notebooks/damage-steps.ipynb
      - Cards that change a combat: notebooks/card-text.ipynb
      - What engines get wrong: notebooks/gallery.ipynb
      - Every reported case: cases.md
      - Abilities: abilities.md
      - Card text: card-text.md
      - The grammar: grammar.md
      - Rule index: rules.md
  - Tools:
      - Tour: notebooks/tour.ipynb
      - Puzzles: notebooks/puzzles.ipynb
      - Replay a game: notebooks/logs.ipynb
      - Set designer's workbench: notebooks/workbench.ipynb
  - Reference:
      - Scenarios: scenarios.md
      - Widgets: widgets.md
      - Solver: solver.md
      - Game logs: logs.md
      - Card files: cards.md
      - Command line: cli.md
      - "API: rules and protocol": api.md
      - "API: analysis, cards, widgets": api-tools.md
      - Limits: limits.md
      - Speed: speed.md
  - Project:
      - Architecture: architecture.md
      - Building and publishing: publishing.md
      - Credits: credits.md

theme:
  name: material
  font: false # no request to another host
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features: [content.code.copy, content.tabs.link, navigation.footer, navigation.tabs, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }
extra_css: [assets/theme.css, assets/notebook.css]
extra_javascript: [assets/theme.js]

hooks: [docs/hooks.py]
watch: [notebooks, protocol]
exclude_docs: |
  /hooks.py
  /sitebuild/
  __pycache__/

plugins:
  - search:
      separator: '[\s\-,:!=\[\]()"`/]+|\.(?!\d)' # keeps 702.19b in one piece
  - mkdocs-jupyter:
      include: ["*.ipynb", "*.md"] # Markdown only where its front matter names a kernel
      execute: true
      allow_errors: false
  - mkdocstrings:
      custom_templates: docs/sitebuild/templates
      handlers:
        python:
          paths: [.]
          options:
            heading_level: 3
            members_order: source
            filters: ["!^_", "!^on_", "!^draw$", "!^model_config$"]
            separate_signature: true
            show_signature_annotations: true
            show_root_heading: true
            show_root_full_path: false
            show_if_no_docstring: true
            show_bases: false
            show_labels: false
            show_attribute_values: false
            extensions: [griffe_pydantic]
            merge_init_into_class: true
            show_source: false

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
