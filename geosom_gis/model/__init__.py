"""Frames to scaled layers, and the estimators that train on them."""
