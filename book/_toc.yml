# The landing page alone. The chapters are listed in the _toc.yml one folder up.
format: jb-book
root: index
