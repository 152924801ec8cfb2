"""The parts of the window. Each shows some of the state, and knows no other panel."""
