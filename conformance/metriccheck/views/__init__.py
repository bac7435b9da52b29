"""Views of a report. None of them decides anything."""
