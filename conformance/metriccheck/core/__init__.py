"""The types that every family and the judge share. Nothing here knows any one metric."""
