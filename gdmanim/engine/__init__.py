"""Everything that overrides Manim, and the drawing that it rests on."""
