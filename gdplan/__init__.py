"""What to show and say: a lesson becomes one frozen plan per scene."""
