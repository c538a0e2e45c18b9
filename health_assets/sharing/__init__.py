"""What a companion assistant may learn. All of it passes through `gate.gate`."""
