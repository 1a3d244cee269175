"""What readers see: boards, plots, tables and reports, in their language."""
