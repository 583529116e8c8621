"""The problems and runs behind the three scenes on inference. Their pictures are in `timelines`."""
