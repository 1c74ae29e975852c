"""From a lesson to drawn scenes and an output folder."""
