# Settings of the landing page, which each edition also starts from (book/_ext/bookkit/editions.py).
title: valuenet
author: ""
copyright: ""
only_build_toc_files: true

# The project's address on GitHub, for Colab. Leave it empty if the workflow publishes the site,
# since that gives its own. After changing it, run `python book/make.py`.
repository:
  url: ""
  branch: main

execute:
  # Jupyter's own cache misses changes in the library. Chapters use valuenet's instead.
  execute_notebooks: force
  timeout: 600

launch_buttons:
  colab_url: ""

html:
  home_page_in_navbar: true

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  recursive_update: true
  local_extensions:
    bookkit.site: book/_ext
  config:
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    # A page has no kernel, so it shows each widget's own HTML, and needs no script from elsewhere.
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    nb_ipywidgets_js: {}
    html_math_renderer: mathml
    html_use_index: false
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []
      article_header_start: [toggle-primary-sidebar.html, switcher.html]
      footer_content_items: []
      use_fullscreen_button: false
