"""Pretrained models, behind small interfaces that know nothing of the task."""
