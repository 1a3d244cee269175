"""A Go Text Protocol (version 2) engine, with the analysis that Sabaki and Lizzie show."""
