"""Graders that run inside PrairieLearn and Gradescope, and the bundles that carry them there."""
