"""Evidence to signals, and signals to bands, rules and a proposal. Pure: frames in, frames out."""
